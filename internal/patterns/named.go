package patterns

import (
	"slices"
	"strings"
)

// loosenNamedValues merges families that differ in several places at once, if each of those is set apart as values are.
func loosenNamedValues(families []family) (changed bool) {
	type member struct {
		family family
		apart  []bool
	}
	groups := map[string][]member{}
	for _, f := range families {
		masked := &shape{pieces: slices.Clone(f[0].pieces)}
		apart := masked.setApart()
		family{masked}.loosen(func(n int) bool { return apart[n] })
		if len(masked.wordPlaces()) >= 2 {
			groups[masked.key()] = append(groups[masked.key()], member{f, apart})
		}
	}
	for _, group := range groups {
		if len(group) < enough {
			continue
		}
		for _, m := range group {
			m.family.loosen(func(n int) bool { return m.apart[n] })
		}
		changed = true
	}
	return changed
}

// setApart says of each word whether it follows an equals sign, stands in quotes or is a host's name.
// In JSON the names are in quotes too, and are told by the colon after them.
func (s *shape) setApart() []bool {
	var apart []bool
	closing := -1
	for i, p := range s.pieces {
		switch {
		case p.kind == mark && i > closing && (p.text == `"` || p.text == "'" && (i == 0 || s.pieces[i-1].kind != word)):
			if length := slices.Index(s.pieces[i+1:], p); length >= 0 {
				closing = i + 1 + length
			}
		case p.kind == word:
			quoted := i < closing && s.textAt(closing+1) != ":"
			assigned := s.textAt(i-1) == "=" && !tellsOutcome(p.text)
			apart = append(apart, quoted || assigned || isHostName(p.text) && strings.Count(p.text, ".") > 1)
		}
	}
	return apart
}
