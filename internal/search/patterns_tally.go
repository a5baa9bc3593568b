package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/patterns"
)

// blockLines is the number of lines that the engine reads or skips as one.
const blockLines = 8192

// estimate is a number of lines, summed from the weights of a sample's rows.
type estimate struct{ lines, squares float64 }

func (e *estimate) add(weight float64) { e.lines, e.squares = e.lines+weight, e.squares+weight*weight }

// unit is the number of lines that one observation stands for.
func (e estimate) unit() float64 { return max(1, e.squares/max(1, e.lines)) }

// observations is the number of rows of equal weight that would tell as much.
func (e estimate) observations() float64 { return e.lines / e.unit() }

type patternTally struct {
	estimate
	number  int
	example string
	levels  map[string]float64
	points  [sparkPoints]float64
	before  *uint64
	trend   string
}

// tallyPatterns returns the patterns that have lines, the most frequent first.
func tallyPatterns(drawn sample, numbers []int, count int, span catalog.Range) []*patternTally {
	tallies := make([]*patternTally, count)
	for i, row := range drawn.rows {
		number, weight := numbers[i], drawn.weights[i]
		if number == patterns.None {
			continue
		}
		if tallies[number] == nil {
			tallies[number] = &patternTally{number: number, example: row.Message, levels: map[string]float64{}}
		}
		tally := tallies[number]
		tally.add(weight)
		tally.levels[cmp.Or(row.Level, "none")] += weight
		progress := (float64(row.Time) - float64(span.From)) / (float64(span.To) - float64(span.From))
		tally.points[min(max(int(progress*sparkPoints), 0), sparkPoints-1)] += weight
	}
	tallies = slices.DeleteFunc(tallies, func(tally *patternTally) bool { return tally == nil })
	slices.SortStableFunc(tallies, func(a, b *patternTally) int { return cmp.Compare(b.lines, a.lines) })
	return tallies
}

// isLocal reports that most blocks of the stored lines lack the pattern. Errors have blocks of their own.
func (t *patternTally) isLocal(stored float64) bool {
	return stored > blockLines && (t.trend == TrendNew || t.lines-t.levels["error"]-t.levels["fatal"] < stored/blockLines)
}

func (t *patternTally) pattern(text, filter, search string) Pattern {
	pattern := Pattern{
		Pattern: text, Count: wholeLines(t.lines), Query: narrowedBy(search, filter), Filter: filter, Example: exampleOf(t.example),
		Levels: map[string]uint64{}, Before: t.before, Trend: t.trend,
	}
	for level, lines := range t.levels {
		pattern.Levels[level] = wholeLines(lines)
	}
	for _, lines := range t.points {
		pattern.Sparkline = append(pattern.Sparkline, wholeLines(lines))
	}
	return pattern
}

func wholeLines(lines float64) uint64 { return uint64(math.Round(lines)) }
