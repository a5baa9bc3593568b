package patterns

import "slices"

// shape is what messages have in common that differ only in their numbers and other plain values.
type shape struct {
	pieces []piece
	edges  edges
	lines  int
}

// shapesOf returns the distinct shapes, and that of each message. A blank message has a shape with no pieces.
func shapesOf(messages []string) (distinct, each []*shape) {
	known := map[string]*shape{}
	each = make([]*shape, len(messages))
	var pieces []piece
	var key []byte
	for i, message := range messages {
		var around edges
		pieces, around = split(pieces[:0], message)
		key = appendShape(append(key[:0], byte(around&cut)), pieces)
		found := known[string(key)]
		if found == nil {
			found = &shape{pieces: slices.Clone(pieces)}
			known[string(key)], distinct = found, append(distinct, found)
		}
		found.edges |= around
		found.lines++
		each[i] = found
	}
	return distinct, each
}

// Keys are joined with line breaks, which no piece holds.
func appendShape(key []byte, pieces []piece) []byte {
	for _, p := range pieces {
		if key = append(key, '\n', byte(p.kind)); !p.isValue() {
			key = append(key, p.text...)
		}
	}
	return key
}

// key is the same for the shapes of one pattern: their words, and where among those something varies.
// A line with few words has little else to go by, so there the number of its parts counts too.
func (s *shape) key() string {
	var key []byte
	words, parts, varying := 0, 0, false
	for _, p := range s.pieces {
		switch {
		case p.kind == word:
			key, varying = append(append(key, '\n'), p.text...), false
			words++
		case p.varies() && !varying:
			key, varying = append(key, ' '), true
		case p.kind == blank:
			parts++
		}
	}
	switch words {
	case 0:
		return string(appendShape([]byte{'0'}, s.pieces))
	case 1:
		key = append(key, '\n', ' ', byte(parts))
	}
	return string(key)
}

// family is the shapes that have one key.
type family []*shape

func familiesOf(shapes []*shape) []family {
	var families []family
	places := map[string]int{}
	for _, s := range shapes {
		key := s.key()
		at, known := places[key]
		if !known {
			at, families = len(families), append(families, nil)
			places[key] = at
		}
		families[at] = append(families[at], s)
	}
	return families
}

func (f family) lines() (lines int) {
	for _, s := range f {
		lines += s.lines
	}
	return lines
}

// wordPlaces are the indexes of the pieces that are words.
func (s *shape) wordPlaces() []int {
	var places []int
	for i, p := range s.pieces {
		if p.kind == word {
			places = append(places, i)
		}
	}
	return places
}

// gap is the pieces before the nth word, or after the last.
func (s *shape) gap(places []int, n int) []piece {
	start, end := 0, len(s.pieces)
	if n > 0 {
		start = places[n-1] + 1
	}
	if n < len(places) {
		end = places[n]
	}
	return s.pieces[start:end]
}

// loosen lets the words vary for which choose, given their number in the line, is true.
func (f family) loosen(choose func(n int) bool) {
	for _, s := range f {
		for n, place := range s.wordPlaces() {
			if choose(n) {
				s.pieces[place].kind = loose
			}
		}
	}
}
