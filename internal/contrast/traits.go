package contrast

import (
	"maps"
	"slices"
	"strconv"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// The tests that a Trait makes of its field.
const (
	Equals  = "="
	AtLeast = ">="
	Below   = "<"
	Exists  = "exists"
)

const (
	mostElements = 16
	// leastLines is the fewest that could be evidence of anything.
	leastLines = 3
	// In a field with more values than manyValues, such as an id, some value is always bunched in time.
	manyValues, leastShareOfMany = 200, 0.05
)

// column is what the lines hold in one field.
type column struct {
	// values has a trait for each value, in the order in which they were met.
	values  []*Trait
	byValue map[record.Value]*Trait
	present []int
	numbers []measurement
}

type measurement struct {
	line  int
	value float64
}

// FieldTraits are the values that the lines have, ranges of their numbers, and the presence of their fields.
func FieldTraits(lines []Line) []*Trait {
	columns := map[string]*column{}
	for i, line := range lines {
		core := [...]record.Field{
			{Name: record.Domain, Value: record.Text(line.Domain)}, {Name: record.Level, Value: record.Text(line.Level)},
			{Name: record.Host, Value: record.Text(line.Host)}, {Name: record.Table, Value: record.Text(line.Table)},
		}
		for _, field := range append(slices.DeleteFunc(core[:], func(f record.Field) bool { return f.Text == "" }), line.Fields...) {
			if columns[field.Name] == nil {
				columns[field.Name] = &column{byValue: map[record.Value]*Trait{}}
			}
			columns[field.Name].add(i, field)
		}
	}
	var traits []*Trait
	for _, name := range slices.Sorted(maps.Keys(columns)) {
		traits = append(traits, columns[name].traits(name, lines)...)
	}
	return traits
}

func (c *column) add(line int, field record.Field) {
	c.present = append(c.present, line)
	values := []record.Value{field.Value}
	switch field.Kind {
	case record.Array:
		values, _ = syntax.Elements(field.Text, mostElements)
	case record.Number:
		c.numbers = append(c.numbers, measurement{line, field.Number})
	}
	for _, value := range values {
		trait := c.byValue[value]
		if trait == nil {
			trait = &Trait{Field: field.Name, Op: Equals, Value: value}
			c.byValue[value], c.values = trait, append(c.values, trait)
		}
		if len(trait.Lines) == 0 || trait.Lines[len(trait.Lines)-1] != line {
			trait.Lines = append(trait.Lines, line)
		}
	}
}

func (c *column) traits(name string, lines []Line) []*Trait {
	discount, core := map[string]float64{record.Domain: 0, record.Level: 0, record.Host: 0.05, record.Table: 0.05}[name]
	if !core {
		discount = 0.1
	}
	var traits []*Trait
	for _, trait := range c.values {
		if trait.discount = discount; len(c.values) > manyValues {
			trait.leastShare = leastShareOfMany
		}
		if len(trait.Lines) >= leastLines {
			traits = append(traits, trait)
		}
	}
	traits = append(traits, &Trait{Field: name, Op: Exists, Lines: c.present, discount: 0.15})
	for _, cut := range c.cuts(lines) {
		bound := record.Value{Kind: record.Number, Number: cut}
		above, below := &Trait{Field: name, Op: AtLeast, Value: bound, discount: 0.2}, &Trait{Field: name, Op: Below, Value: bound, discount: 0.2}
		for _, n := range c.numbers {
			if n.value >= cut {
				above.Lines = append(above.Lines, n.line)
			} else {
				below.Lines = append(below.Lines, n.line)
			}
		}
		if len(above.Lines) > 0 && len(below.Lines) > 0 {
			traits = append(traits, above, below)
		}
	}
	return traits
}

// cuts are round numbers near some quantiles of either side.
func (c *column) cuts(lines []Line) (cuts []float64) {
	var sides [2][]float64
	for _, n := range c.numbers {
		side := lines[n.line].side()
		sides[side] = append(sides[side], n.value)
	}
	if followsTime(sides[outside]) {
		return nil
	}
	for _, values := range sides {
		slices.Sort(values)
		for _, quantile := range []float64{0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 0.97, 0.99} {
			if len(values) > 0 {
				cut, _ := strconv.ParseFloat(strconv.FormatFloat(values[int(quantile*float64(len(values)))], 'e', 1, 64), 64)
				cuts = append(cuts, cut)
			}
		}
	}
	slices.Sort(cuts)
	return slices.Compact(cuts)
}

// followsTime reports a clock or a counter, whose range would only say when the lines were written.
func followsTime(values []float64) bool {
	const parts = 10
	if len(values) < parts {
		return false
	}
	medians := make([]float64, parts)
	for i := range medians {
		medians[i] = median(slices.Clone(values[i*len(values)/parts : (i+1)*len(values)/parts]))
	}
	return slices.IsSorted(medians) && len(slices.Compact(medians)) == parts
}

// Test is the search for the lines that have a trait of a field.
func (t *Trait) Test() syntax.Node {
	field := syntax.Field{Scope: syntax.Named, Name: t.Field}
	switch t.Op {
	case Exists:
		return syntax.Term{Field: field, Op: syntax.Exists}
	case AtLeast:
		return syntax.Term{Field: field, Op: syntax.Range, Low: &syntax.Bound{Text: t.Value.String(), Inclusive: true}}
	case Below:
		return syntax.Term{Field: field, Op: syntax.Range, High: &syntax.Bound{Text: t.Value.String()}}
	}
	return syntax.Having(t.Field, t.Value)
}
