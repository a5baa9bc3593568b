package query

import (
	"fmt"
	"slices"

	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// maxBars bounds the counts that each level holds, whether it has lines there or not.
const maxBars = 256

func (a Aggregation) isHistogram() bool {
	return a.onlyCounts() && a.Limit == 0 && slices.Equal(a.By, []syntax.Field{{Scope: syntax.Named, Name: record.Level}}) &&
		a.Grid != nil && len(a.Grid.Edges) <= maxBars && a.Grid.step() > 0
}

// histogram groups by level alone, with an array of counts for each. A key of bucket and level takes twice as long.
func (s Selection) histogram(grid Grid) Readable[Group] {
	in := &inputs{branches: s.touched()}
	level := in.add(func(b branch) string { return b.core(record.Level) })
	sql := fmt.Sprintf("SELECT %s AS o0, countResample(%d, %d, %d)(%s)%s GROUP BY o0",
		level, grid.Edges[0].UnixNano(), grid.Edges[len(grid.Edges)-1].UnixNano(), grid.step(), eventNanos, in.from(s))
	return several[Group]{Statement[[]Group]{sql, func(row logdb.Scanner) (groups []Group, err error) {
		var level string
		var counts []uint64
		err = row.Scan(&level, &counts)
		for bucket, lines := range counts {
			if lines > 0 {
				groups = append(groups, LevelCount(bucket, level, lines))
			}
		}
		return groups, err
	}}}
}

// LevelCount is the Group of so many lines of one level in one bucket.
func LevelCount(bucket int, level string, lines uint64) Group {
	group := Group{By: []*record.Value{nil}, Bucket: bucket, Values: []*float64{new(float64(lines))}}
	if level != "" {
		group.By[0] = new(record.Text(level))
	}
	return group
}
