package patterns

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strings"
)

const (
	// A line with several names in it needs a round for each.
	mergeRounds = 4
	// enough is the evidence at which a place holds a value: four ordinary words seen there, or fewer that look like names.
	enough = 4.0
)

// merge finds the words that are values, from the lines that are the same but for them.
func merge(shapes []*shape) []family {
	families := familiesOf(shapes)
	for range mergeRounds {
		before := len(families)
		if loosenSingleWords(families) {
			families = familiesOf(shapes)
		}
		if loosenNamedValues(families) {
			families = familiesOf(shapes)
		}
		if len(families) == before {
			break
		}
	}
	return families
}

// slot is one place in a line, with all that has been seen there while the rest of the line was the same.
type slot struct {
	fillers []filler
	// hasValue says that a plain value has been seen there too.
	hasValue bool
	evidence float64
}

// filler is the nth word of a family.
type filler struct {
	family, n int
	evidence  float64
	// joined says that the word is part of a longer text, as in op=open or wpad:80.
	joined bool
}

func loosenSingleWords(families []family) (changed bool) {
	taken := make([]bool, len(families))
	for _, s := range slotsOf(families) {
		if s.fillers = slices.DeleteFunc(s.fillers, func(f filler) bool { return taken[f.family] }); s.weigh() < enough {
			continue
		}
		for _, f := range s.fillers {
			families[f.family].loosen(func(n int) bool { return n == f.n })
			taken[f.family], changed = true, true
		}
	}
	return changed
}

func (s *slot) weigh() float64 {
	s.evidence = 0
	most := 0.0
	for _, f := range s.fillers {
		s.evidence, most = s.evidence+f.evidence, max(most, f.evidence)
		if f.joined {
			most = enough
		}
	}
	switch {
	case s.hasValue:
		s.evidence += 2 * most
	case len(s.fillers) < 2:
		s.evidence = 0
	}
	return s.evidence
}

// slotsOf returns the slots that have enough evidence, the surest first.
func slotsOf(families []family) []slot {
	var slots []slot
	byContext := map[[2]uint64]int{}
	at := func(before, after uint64) *slot {
		i, known := byContext[[2]uint64{before, after}]
		if !known {
			i, slots = len(slots), append(slots, slot{})
			byContext[[2]uint64{before, after}] = i
		}
		return &slots[i]
	}
	for i, f := range families {
		first := f[0]
		places := first.wordPlaces()
		before, after := first.contexts(places)
		for n := range len(places) + 1 {
			if slices.ContainsFunc(first.gap(places, n), piece.varies) {
				at(before[n], after[n]).hasValue = true
			}
			if n < len(places) && len(places) > 1 {
				s := at(before[n], after[n+1])
				s.fillers = append(s.fillers, filler{i, n, first.evidence(places, n), first.isJoined(places[n])})
			}
		}
	}
	sure := slots[:0]
	for _, s := range slots {
		if s.weigh() >= enough {
			sure = append(sure, s)
		}
	}
	slices.SortStableFunc(sure, func(a, b slot) int { return cmp.Compare(b.evidence, a.evidence) })
	return sure
}

// contexts are hashes of the key before and after each gap. A collision only lets a word vary that need not.
func (s *shape) contexts(places []int) (before, after []uint64) {
	chain := func(sum uint64, gap []piece, place int) uint64 {
		hash := fnv.New64a()
		hash.Write([]byte(s.pieces[place].text))
		if slices.ContainsFunc(gap, piece.varies) {
			sum++
		}
		return sum*0x9E3779B97F4A7C15 + hash.Sum64()
	}
	before, after = make([]uint64, len(places)+1), make([]uint64, len(places)+1)
	for n := range places {
		back := len(places) - 1 - n
		before[n+1] = chain(before[n], s.gap(places, n), places[n])
		after[back] = chain(after[back+1], s.gap(places, back+1), places[back])
	}
	return before, after
}

// evidence says how much the nth word looks like a value, where an ordinary word counts 1.
func (s *shape) evidence(places []int, n int) float64 {
	place := places[n]
	text, evidence := s.pieces[place].text, 1.0
	switch {
	case isHostName(text):
		return 2
	case tellsOutcome(text), s.textAt(place+1) == "=":
		evidence = 0.25
	case n > 0 && place == places[n-1]+2 && s.pieces[place-1].kind == blank && introducesName(s.pieces[place-2].text):
		evidence = 2
	case strings.ContainsAny(s.textAt(place-1), `"'`) && s.textAt(place-1) == s.textAt(place+1):
		evidence = 2
	}
	if len(places) == 2 || place == 0 {
		evidence /= 2
	}
	return evidence
}

func (s *shape) isJoined(place int) bool {
	before, after := s.textAt(place-1), s.textAt(place+1)
	return before == "=" || before == "(" && after == ")" || (after == "(" || after == ":") && place+2 < len(s.pieces) && s.pieces[place+2].isValue()
}

func (s *shape) textAt(place int) string {
	if place < 0 || place >= len(s.pieces) {
		return ""
	}
	return s.pieces[place].text
}
