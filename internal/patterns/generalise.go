package patterns

import "slices"

func (f family) template() template {
	var t template
	places := make([][]int, len(f))
	for i, s := range f {
		places[i] = s.wordPlaces()
		t.edges |= s.edges
	}
	gaps := make([][]piece, len(f))
	for n := range len(places[0]) + 1 {
		for i, s := range f {
			gaps[i] = s.gap(places[i], n)
		}
		// Where words do not hold a template in place, \S+ would overlap many others.
		t.addGap(gaps, n == 0 || len(places[0]) < 2)
		if n < len(places[0]) {
			t.add(part{text: f[0].pieces[places[0][n]].text})
		}
	}
	return t
}

// addGap keeps what the gaps have in common at either end, and puts one wildcard for the rest.
func (t *template) addGap(gaps [][]piece, strict bool) {
	shortest, longest := len(gaps[0]), 0
	for _, gap := range gaps {
		shortest, longest = min(shortest, len(gap)), max(longest, len(gap))
	}
	var head, tail []part
	for len(head) < shortest {
		next, ok := common(gaps, func(gap []piece) piece { return gap[len(head)] }, strict)
		if !ok {
			break
		}
		head = append(head, next)
	}
	for len(head)+len(tail) < shortest {
		next, ok := common(gaps, func(gap []piece) piece { return gap[len(gap)-1-len(tail)] }, strict)
		if !ok {
			break
		}
		tail = append(tail, next)
	}
	if len(head)+len(tail) < longest {
		middle := maybeText
		for _, gap := range gaps {
			if slices.ContainsFunc(gap[len(head):len(gap)-len(tail)], func(p piece) bool { return p.kind == blank }) {
				middle = anyText
			}
		}
		head = append(head, part{wildcard: middle})
	}
	slices.Reverse(tail)
	for _, p := range append(head, tail...) {
		t.add(p)
	}
}

// common is the part that matches one piece of each gap, if those are of a kind.
func common(gaps [][]piece, of func([]piece) piece, strict bool) (part, bool) {
	first := of(gaps[0])
	same, allNumbers := !first.isValue() && len(first.text) <= maxWordBytes, true
	for _, gap := range gaps {
		p := of(gap)
		if (p.kind == blank) != (first.kind == blank) || (p.kind == mark || first.kind == mark) && p != first {
			return part{}, false
		}
		same, allNumbers = same && p == first, allNumbers && p.kind == number
	}
	switch {
	case same:
		return part{text: first.text}, true
	case first.kind == blank:
		return part{wildcard: someSpace}, true
	case allNumbers && strict:
		return part{wildcard: someNumber}, true
	}
	return part{wildcard: someText}, true
}

func (t *template) add(p part) {
	if last := len(t.parts) - 1; last >= 0 && p.wildcard == "" && t.parts[last].wildcard == "" {
		t.parts[last].text += p.text
		return
	}
	t.parts = append(t.parts, p)
}
