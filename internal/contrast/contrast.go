// Package contrast finds what sets some lines apart from others: the span of time that stands out, and the
// traits that are more or less common inside it. It works on weighted samples, and reads nothing itself.
package contrast

import (
	"cmp"
	"slices"

	"github.com/logbay/logbay/internal/record"
)

const (
	// Odds must change by these factors to be worth telling, however sure the change is.
	// A burst anywhere else in the range makes a mild fall of every quiet span.
	leastOddsUp, leastOddsDown = 1.4, 4.0
	// A fall is mostly the other side of a rise, so the rise goes first.
	fallWorth   = 0.4
	mostRelated = 8
)

// Line is a row that stands for Weight lines.
type Line struct {
	*record.Row
	Weight float64
	Inside bool
}

// Trait is something that some lines have.
type Trait struct {
	Field string
	// Op is =, >=, < or exists.
	Op    string
	Value record.Value
	// Lines are the indexes of those that have it.
	Lines []int

	// discount is taken off the score, so that of two traits that say the same, the plainer is shown.
	discount float64
	// leastShare is what it must reach on one side.
	leastShare float64
}

// Finding is a trait whose share differs between the inside and the outside.
type Finding struct {
	*Trait
	// Among is the level of the lines that the shares are of, or empty for all lines.
	Among           string
	Inside, Outside float64
	// Score is the information, in nats for each line inside, that the difference holds.
	Score float64
	// Related are the findings that vanish once this one's lines are left out.
	Related []Finding
}

// Compare ranks the traits that set the lines inside apart, and returns up to limit. The lines are in order of time.
//
// Shares are taken of all lines and, if byLevel is set, of each level from warn up: a service that fails writes no more
// lines than before, but most of the errors. The divergence of the whole is the sum of such parts, so one score ranks them all.
func Compare(lines []Line, traits []*Trait, byLevel bool, limit int) []Finding {
	c := newComparison(lines, traits, byLevel)
	candidates := c.candidates()
	var findings []Finding
	for len(candidates) > 0 && len(findings) < limit {
		best := candidates[0].Finding
		c.cover(best)
		candidates = slices.DeleteFunc(candidates[1:], func(other candidate) bool {
			explained := other.Trait == best.Trait || c.explains(other)
			if explained {
				best.relate(other.Finding)
			}
			return explained
		})
		findings = append(findings, best)
	}
	return findings
}

// Rose reports that the share is larger inside.
func (f Finding) Rose() bool { return f.Inside > f.Outside }

// relate keeps the best of each field, if it at least doubled or halved as f did.
func (f *Finding) relate(other Finding) {
	sameField := func(known Finding) bool { return known.Field == other.Field && known.Field != record.Message }
	marked := max(other.Inside, other.Outside) >= 2*min(other.Inside, other.Outside)
	if len(f.Related) < mostRelated && marked && other.Rose() == f.Rose() && !sameField(*f) && !slices.ContainsFunc(f.Related, sameField) {
		f.Related = append(f.Related, other)
	}
}

type candidate struct {
	Finding
	group *group
	rank  float64
}

// candidates are the differences that chance does not explain, the largest first.
func (c *comparison) candidates() []candidate {
	var candidates []candidate
	for _, g := range c.groups {
		for _, trait := range c.traits {
			finding, evidence := c.measure(trait, g)
			if evidence < c.needed || max(finding.Inside, finding.Outside) < trait.leastShare {
				continue
			}
			rank := finding.Score * (1 - trait.discount)
			if !finding.Rose() {
				rank *= fallWorth
			}
			candidates = append(candidates, candidate{finding, g, rank})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.rank, a.rank) })
	return candidates
}

// explains reports that little is left of a difference among the lines that no finding has covered.
// That a level rose is always worth its own place.
func (c *comparison) explains(other candidate) bool {
	if other.Field == record.Level && other.Op == Equals && other.Rose() {
		return false
	}
	left, evidence := c.measure(other.Trait, other.group)
	return evidence < c.needed || left.Rose() != other.Rose() || left.Score < other.Score/10
}
