package search

import (
	"math"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// speller finds the real names that are near to unknown ones. Each costs a pass over all names, so it does only the first few.
type speller struct {
	reading *reading
	known   []string
	nearest map[string]string
}

// near is the nearest name, however far that is.
func (s *speller) near(name string) string {
	if s.nearest == nil {
		s.known, s.nearest = s.reading.fieldNames(), map[string]string{}
	}
	if _, done := s.nearest[name]; !done && len(s.nearest) < maxWarnings {
		s.nearest[name] = nearest(name, s.known)
	}
	return s.nearest[name]
}

// meant is the nearest name if the two differ by no more than a slip, and else "".
func (s *speller) meant(name string) string {
	near := s.near(name)
	if near == "" || len(name) > longestTypo || nameDistance(strings.ToLower(name), strings.ToLower(near)) > min((len(name)+3)/5, 3) {
		return ""
	}
	return near
}

// longestTypo bounds the cost of a distance, which grows with both lengths.
const longestTypo = 64

func nearest(name string, known []string) string {
	name = strings.ToLower(name[:min(len(name), longestTypo)])
	best, least := "", math.MaxInt
	for _, candidate := range known {
		lower := strings.ToLower(candidate)
		if max(len(lower)-len(name), len(name)-len(lower)) > least && !strings.HasSuffix(lower, name) {
			continue
		}
		if distance := nameDistance(name, lower); distance < least || distance == least && candidate < best {
			best, least = candidate, distance
		}
	}
	return best
}

// nameDistance counts edits. Swapping two letters is one, and so is leaving out the path, as in status for http.status.
func nameDistance(typed, name string) int {
	if path, ok := strings.CutSuffix(name, typed); ok && strings.HasSuffix(path, ".") {
		return 1
	}
	distance := levenshtein.ComputeDistance(typed, name)
	if distance == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(typed))), slices.Sorted(slices.Values([]rune(name)))) {
		return 1
	}
	return distance
}
