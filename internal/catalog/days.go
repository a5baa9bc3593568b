package catalog

import (
	"math"
	"time"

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

type dayKey struct{ generation, day int64 }

// Days sums up the times of a batch's lines.
type Days map[int64]*models.GenerationDay

// Add counts a line.
func (d Days) Add(nanos int64) {
	number := nanos / int64(24*time.Hour)
	day := d[number]
	if day == nil {
		day = &models.GenerationDay{Day: number, Oldest: nanos, Newest: nanos}
		d[number] = day
	}
	day.Oldest, day.Newest, day.Lines = min(day.Oldest, nanos), max(day.Newest, nanos), day.Lines+1
}

func (c *Contents) addDay(day models.GenerationDay) {
	key := dayKey{day.GenerationID, day.Day}
	if known, ok := c.days[key]; ok {
		day.Oldest, day.Newest, day.Lines = min(day.Oldest, known.Oldest), max(day.Newest, known.Newest), day.Lines+known.Lines
	}
	c.days[key] = day
}

// Extent is what a table holds within some range.
type Extent struct {
	// Range holds all of those lines, and is Empty if there are none.
	Range Range
	// Lines is an estimate, as if each day's lines were evenly spread.
	Lines float64
	// Generations are those that may hold any.
	Generations []*Generation
}

// Extent says what the table holds within r.
func (t *Table) Extent(r Range) Extent {
	t.Contents.mu.RLock()
	defer t.Contents.mu.RUnlock()
	extent := Extent{Range: Range{From: r.To, To: r.From}}
	if r.Empty() {
		return Extent{Range: r}
	}
	touched := map[int64]bool{}
	for _, day := range t.Contents.days {
		span := Range{day.Oldest, day.Newest + 1}
		if shared := span.Within(r); !shared.Empty() {
			touched[day.GenerationID] = true
			extent.Range = Range{min(extent.Range.From, shared.From), max(extent.Range.To, shared.To)}
			extent.Lines += float64(day.Lines) * float64(shared.To-shared.From) / float64(span.To-span.From)
		}
	}
	for _, generation := range t.Generations {
		if touched[generation.ID] {
			extent.Generations = append(extent.Generations, generation)
		}
	}
	return extent
}
