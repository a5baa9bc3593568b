package query_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
)

func TestNothingIsSelectedWithoutAGrant(t *testing.T) {
	_, err := query.Select([]query.Target{{Grant: access.Grant{}, Table: &catalog.Table{}}}, query.Criteria{})
	assert.True(t, fault.Is(err, fault.Forbidden))
}

func FuzzGridCoversItsRange(f *testing.F) {
	f.Add("2024-03-30T12:00:00Z", "2024-04-02", "Europe/Berlin")
	f.Add("2024-10-27T00:30:00Z", "2024-11-01", "Europe/Berlin")
	f.Add("2018-11-03", "2019-02-18", "America/Sao_Paulo") // its midnight was skipped
	f.Add("2011-12-20", "2012-03-01", "Pacific/Apia")      // and a whole day
	f.Add("0", "9999-01-01T00:00:00Z", "Asia/Kathmandu")
	f.Add("now", "now", "UTC")
	f.Fuzz(func(t *testing.T, from, to, zoneName string) {
		zone, err := time.LoadLocation(zoneName)
		if err != nil {
			return
		}
		var r catalog.Range
		var fromOK, toOK bool
		now := time.Unix(1_800_000_000, 0)
		r.From, fromOK = query.ParseInstant(from, zone, now)
		r.To, toOK = query.ParseInstant(to, zone, now)
		if !fromOK || !toOK || r.From > r.To {
			return
		}
		length, _ := query.RoundInterval(r, 100)
		grid, err := query.NewGrid(r, length, zone)
		require.NoError(t, err)
		last := len(grid.Edges) - 1
		require.LessOrEqual(t, grid.Edges[0].UnixNano(), r.From)
		require.GreaterOrEqual(t, grid.Edges[last].UnixNano(), r.To)
		require.Less(t, last, 120)
		require.IsIncreasing(t, grid.Edges)
	})
}
