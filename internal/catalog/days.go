package catalog

import (
	"cmp"
	"math"
	"slices"

	"github.com/logbay/logbay/models"
)

// Range is the time from From up to, but not including, To, in nanoseconds since 1970.
type Range struct{ From, To int64 }

// AllTime holds every line.
func AllTime() Range { return Range{0, math.MaxInt64} }

// Empty reports whether r holds no time at all.
func (r Range) Empty() bool { return r.From >= r.To }

// Within is the part of r that lies in other.
func (r Range) Within(other Range) Range { return Range{max(r.From, other.From), min(r.To, other.To)} }

// With is the shortest range that holds both.
func (r Range) With(other Range) Range {
	switch {
	case r.Empty():
		return other
	case other.Empty():
		return r
	}
	return Range{min(r.From, other.From), max(r.To, other.To)}
}

// Days sums up the times of a batch's lines.
type Days map[int64]*models.GenerationDay

// Add counts a line.
func (d Days) Add(nanos int64) {
	number := nanos / dayLength
	day := d[number]
	if day == nil {
		day = &models.GenerationDay{Day: number, Oldest: nanos, Newest: nanos}
		d[number] = day
	}
	day.Oldest, day.Newest, day.Lines = min(day.Oldest, nanos), max(day.Newest, nanos), day.Lines+1
}

func (c *Contents) addDay(day models.GenerationDay) {
	days := c.days[day.GenerationID]
	at, found := slices.BinarySearchFunc(days, day.Day, func(known models.GenerationDay, day int64) int { return cmp.Compare(known.Day, day) })
	if !found {
		c.days[day.GenerationID] = slices.Insert(days, at, day)
		return
	}
	known := &days[at]
	known.Oldest, known.Newest, known.Lines = min(day.Oldest, known.Oldest), max(day.Newest, known.Newest), day.Lines+known.Lines
}

func (c *Contents) removeDay(day models.GenerationDay) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.days[day.GenerationID] = slices.DeleteFunc(c.days[day.GenerationID], func(known models.GenerationDay) bool { return known.Day == day.Day })
}

// Extent is what a table holds within some range.
type Extent struct {
	// Range holds all of those lines, and is Empty if there are none.
	Range Range
	// Lines is an estimate, as if each day's lines were evenly spread.
	Lines float64
}

// With is the extent of both.
func (e Extent) With(other Extent) Extent {
	return Extent{e.Range.With(other.Range), e.Lines + other.Lines}
}

// Extent says what the table holds within r.
func (t *Table) Extent(r Range) (extent Extent) {
	for _, generation := range t.Generations {
		extent = extent.With(t.GenerationExtent(generation, r))
	}
	return extent
}

// GenerationExtent says what one of the table's generations holds within r.
func (t *Table) GenerationExtent(g *Generation, r Range) (extent Extent) {
	t.Contents.mu.RLock()
	defer t.Contents.mu.RUnlock()
	for _, day := range t.Contents.days[g.ID] {
		span := Range{day.Oldest, day.Newest + 1}
		if shared := span.Within(r); !shared.Empty() {
			extent = extent.With(Extent{shared, float64(day.Lines) * float64(shared.To-shared.From) / float64(span.To-span.From)})
		}
	}
	return extent
}
