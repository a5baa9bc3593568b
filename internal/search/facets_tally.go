package search

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// leastSightings is how often a sample must hold a value for its count to mean anything.
// An id that was drawn once stands for thousands of lines, but they do not have that id.
const leastSightings = 5

const mostTalliedElements = 100

// fieldTally is what a sample holds of one field.
type fieldTally struct {
	name   string
	lines  float64
	types  []string
	values map[record.Value]*valueTally
}

type valueTally struct {
	value     record.Value
	lines     float64
	sightings int
	// alone counts the lines in which it is no element, as only those enter a metric.
	alone float64
}

// tallyFields counts the wanted fields, those of the most lines first.
func tallyFields(drawn sample, wanted func(name string) bool) []*fieldTally {
	tallies := map[string]*fieldTally{}
	for i, row := range drawn.rows {
		add := func(name string, value record.Value) {
			if tallies[name] == nil {
				tallies[name] = &fieldTally{name: name, values: map[record.Value]*valueTally{}}
			}
			tallies[name].add(value, drawn.weights[i])
		}
		for name, text := range map[string]string{
			record.Table: row.Table, record.Level: row.Level, record.Domain: row.Domain, record.Host: row.Host, record.Message: row.Message,
		} {
			if text != "" {
				add(name, record.Text(text))
			}
		}
		for _, field := range row.Fields {
			add(field.Name, field.Value)
		}
	}
	maps.DeleteFunc(tallies, func(name string, _ *fieldTally) bool { return !wanted(name) })
	return slices.SortedFunc(maps.Values(tallies), func(a, b *fieldTally) int {
		return cmp.Or(cmp.Compare(math.Round(b.lines), math.Round(a.lines)), strings.Compare(a.name, b.name))
	})
}

// add counts a line once for each element, if its value is an array.
func (t *fieldTally) add(value record.Value, weight float64) {
	if t.lines += weight; !slices.Contains(t.types, value.Kind.TypeName()) {
		t.types = append(t.types, value.Kind.TypeName())
	}
	values, alone := []record.Value{value}, weight
	if value.Kind == record.Array {
		values, _ = syntax.Elements(value.Text, mostTalliedElements)
		alone = 0
	}
	for i, value := range values {
		if t.values[value] == nil {
			t.values[value] = &valueTally{value: value}
		}
		if tally := t.values[value]; !slices.Contains(values[:i], value) {
			tally.lines, tally.alone, tally.sightings = tally.lines+weight, tally.alone+alone, tally.sightings+1
		}
	}
}

// ranked lists the values, the most frequent first.
func (t *fieldTally) ranked() []*valueTally {
	return slices.SortedFunc(maps.Values(t.values), func(a, b *valueTally) int {
		x, y := a.value, b.value
		return cmp.Or(cmp.Compare(b.lines, a.lines), cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.Number, y.Number), strings.Compare(x.String(), y.String()))
	})
}

func (t *fieldTally) facet(drawn sample, top int) Facet {
	facet := Facet{Name: t.name, Types: slices.Sorted(slices.Values(t.types)), Count: uint64(math.Round(t.lines)), Top: []FacetValue{}}
	facet.Coverage = float64(facet.Count) / float64(drawn.total)
	if drawn.complete() {
		facet.Distinct = uint64(len(t.values))
	}
	values := t.ranked()
	for _, tally := range values {
		count := uint64(math.Round(tally.lines))
		if len(facet.Top) < top && (tally.sightings >= leastSightings || count == uint64(tally.sightings)) {
			facet.Top = append(facet.Top, newFacetValue(t.name, tally.value, count))
		}
	}
	if slices.Contains(facet.Types, record.Number.TypeName()) {
		facet.Numbers = numbersOf(values)
	}
	return facet
}

// numbersOf takes a percentile as the aggregation does: the least value that, with those below it, makes up that share of the lines.
func numbersOf(values []*valueTally) *Numbers {
	type point struct{ number, lines float64 }
	var points []point
	var total float64
	for _, tally := range values {
		if number, ok := numberIn(tally.value); ok && tally.alone > 0 {
			points, total = append(points, point{number, tally.alone}), total+tally.alone
		}
	}
	slices.SortStableFunc(points, func(a, b point) int { return cmp.Compare(a.number, b.number) })
	highest := points[len(points)-1].number
	percentile := func(level float64) float64 {
		var reached float64
		for _, p := range points {
			if reached += p.lines; reached >= level*total {
				return p.number
			}
		}
		return highest
	}
	return &Numbers{Min: points[0].number, Median: percentile(0.5), P99: percentile(0.99), Max: highest}
}

// numberIn reads a value as metrics do, which cover the strings that hold a number.
func numberIn(value record.Value) (float64, bool) {
	switch value.Kind {
	case record.String:
		// Unlike JSON's, these may have a plus sign and leading zeros.
		digits := strings.TrimLeft(value.Text, "+-")
		length, _ := record.ScanNumber("1" + digits)
		number, err := strconv.ParseFloat(value.Text, 64)
		return number, err == nil && length == len(digits)+1 && digits[0] != '.'
	case record.BigInt:
		return float64(value.Int), true
	default:
		return value.Number, value.Kind == record.Number
	}
}
