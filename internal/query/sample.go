package query

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/logdb"
)

// Sampled keeps a share, from 0 to 1, of the lines in each bucket of a grid that covers the selection.
// It keeps the same lines each time, and does not read the buckets whose share is 0.
func (s Selection) Sampled(grid Grid, shares []float64) Selection {
	thresholds := make([]string, len(shares))
	var runs []string
	start := -1
	for i, share := range shares {
		thresholds[i] = strconv.FormatUint(uint64(math.Ceil(share*(1<<32))), 10)
		if share > 0 && start < 0 {
			start = i
		}
		if share > 0 && (i == len(shares)-1 || shares[i+1] == 0) {
			from, to := logdb.Time(grid.Edges[start].UnixNano()), logdb.Time(grid.Edges[i+1].UnixNano())
			runs, start = append(runs, fmt.Sprintf("timestamp >= %s AND timestamp < %s", from, to)), -1
		}
	}
	drawn := fmt.Sprintf("intHash32(_id) < CAST('[%s]', 'Array(UInt64)')[%s + 1]", strings.Join(thresholds, ","), grid.numberSQL())
	return s.narrowed(and("indexHint("+or(runs...)+")", drawn))
}
