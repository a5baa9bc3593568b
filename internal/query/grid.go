package query

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
)

const (
	day = 24 * time.Hour
	// MaxBuckets bounds the length of a time series.
	MaxBuckets = 10_000
)

// Grid divides a range into buckets that start on round times of a zone's clock.
type Grid struct {
	// Edges are each bucket's start, and then the last one's end.
	Edges []time.Time
}

// NewGrid returns the buckets of one length that cover r.
func NewGrid(r catalog.Range, length time.Duration, zone *time.Location) (Grid, error) {
	if (r.To-r.From)/int64(length) >= MaxBuckets {
		return Grid{}, fault.InField("interval", "That interval gives over %d buckets. Choose a longer one, or a shorter range.", MaxBuckets)
	}
	from, to := time.Unix(0, r.From).In(zone), time.Unix(0, r.To)
	// wall is a reading of the zone's clock, held as if it were UTC.
	_, offset := from.Zone()
	wall := from.UTC().Add(time.Duration(offset) * time.Second).Truncate(length)
	edge := wall.Add(-time.Duration(offset) * time.Second).In(zone)
	if length > time.Hour {
		if onClock := record.InstantOf(wall, zone); !onClock.After(from) {
			edge = onClock
		}
	}
	grid := Grid{Edges: []time.Time{edge}}
	for edge.Before(to) || len(grid.Edges) == 1 {
		// Long buckets follow the clock over a change of daylight saving; short ones keep their length.
		next := edge.Add(length)
		if length > time.Hour {
			wall = wall.Add(length)
			next = record.InstantOf(wall, zone)
		}
		if next.After(edge) {
			edge, grid.Edges = next, append(grid.Edges, next)
		}
	}
	return grid, nil
}

// Number is that of the bucket that holds a time.
func (g Grid) Number(nanos int64) int {
	return sort.Search(len(g.Edges), func(i int) bool { return g.Edges[i].UnixNano() > nanos }) - 1
}

// step is the length of each bucket, or 0 if they differ.
func (g Grid) step() time.Duration {
	length := g.Edges[1].Sub(g.Edges[0])
	for i := range len(g.Edges) - 1 {
		if g.Edges[i+1].Sub(g.Edges[i]) != length {
			return 0
		}
	}
	return length
}

// numberSQL is the number of a line's bucket. It is small, so that it packs into one key with a label.
func (g Grid) numberSQL() string { return g.numberOf(eventNanos) }

func (g Grid) numberOf(nanos string) string {
	if length := g.step(); length > 0 {
		return fmt.Sprintf("toUInt16(intDiv(%s - (%d), %d))", nanos, g.Edges[0].UnixNano(), length)
	}
	starts := make([]string, len(g.Edges)-1)
	for i := range starts {
		starts[i] = strconv.FormatInt(g.Edges[i].UnixNano(), 10)
	}
	list := "CAST([" + strings.Join(starts, ", ") + "], 'Array(Int64)')"
	return fmt.Sprintf("toUInt16(transform(roundDown(%s, %s), %[2]s, range(%d), 0))", nanos, list, len(starts))
}

// RoundInterval is the shortest round length that cuts r into at most so many buckets, and its name.
func RoundInterval(r catalog.Range, buckets int) (time.Duration, string) {
	names := strings.Fields("1ms 5ms 10ms 50ms 100ms 500ms 1s 2s 5s 10s 15s 30s 1m 2m 5m 10m 15m 30m 1h 2h 3h 6h 12h 1d 2d 7d 14d 28d 91d 364d 728d")
	at := slices.IndexFunc(names, func(name string) bool {
		length, _ := ParseDuration(name)
		return (r.To-r.From-1)/int64(length) < int64(buckets)
	})
	if at < 0 {
		at = len(names) - 1
	}
	length, _ := ParseDuration(names[at])
	return length, names[at]
}
