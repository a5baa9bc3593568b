package advisor_test

import (
	"flag"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/advisor"
	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/engine/enginetest"
	"github.com/logbay/logbay/internal/loggen"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

type object = map[string]any

func adviceOn(t testing.TB, bay *apptest.Bay) (advice advisor.Advice) {
	require.NoError(t, bay.QueryLog.Flush(t.Context()))
	bay.Admin.Call(t, http.MethodGet, "/tables/logs/advice", nil).Want(t, http.StatusOK).Decode(t, &advice)
	return advice
}

// comparison is what the same searches cost on the same lines, before and after the first proposal was followed.
type comparison struct {
	proposal advisor.Proposal
	elapsed  [2]time.Duration
	rowsRead [2]int
}

// follow gives a table that is sorted by trace_id a day of lines, and the next day the same lines in the proposed layout.
func follow(t testing.TB, lines, rounds int) (bay *apptest.Bay, c comparison) {
	const day = 24 * time.Hour
	bay = apptest.New(t, apptest.LogQueries)
	bay.Admin.CreateTable(t, "logs", object{"columns": []object{{"name": "trace_id", "type": "string"}}, "order_by": []string{"trace_id"}})
	var totals [2][]int
	for i := range 2 {
		end := time.Now().Truncate(day).Add(time.Duration(i-1) * day)
		bay.Load(t, "logs", loggen.Options{Lines: lines, Seed: 1, Span: day, End: end})
		for _, search := range []struct {
			text string
			back time.Duration
		}{
			{"host=payment-03", day}, {"host:payment-05 level:error", day}, {"host=payment-01 duration_ms>500", 6 * time.Hour}, {"host=payment-02 timeout", time.Hour},
			{`host=payment-04 message~"\d{4}"`, day}, {"host=payment-06 trace_id=*ab*", day},
		} {
			var times []time.Duration
			var page apptest.Page
			for range rounds {
				start := time.Now()
				page = bay.Admin.Search(t, "logs", search.text, "from", fmt.Sprint(end.Add(-search.back).Unix()), "to", fmt.Sprint(end.Unix()), "cache", "false")
				times = append(times, time.Since(start))
			}
			slices.Sort(times)
			c.elapsed[i], c.rowsRead[i], totals[i] = c.elapsed[i]+times[rounds/2], c.rowsRead[i]+page.Stats.RowsRead, append(totals[i], page.Total)
			t.Logf("day %d: %-32s %v, %d rows read", i+1, search.text, times[rounds/2], page.Stats.RowsRead)
		}
		if i == 0 {
			advice := adviceOn(t, bay)
			require.NotEmpty(t, advice.Proposals)
			c.proposal = advice.Proposals[0]
			bay.Admin.Call(t, http.MethodPatch, "/tables/logs", c.proposal.Change).Want(t, http.StatusOK)
		}
	}
	require.Equal(t, totals[0], totals[1])
	require.Positive(t, totals[0][0])
	return bay, c
}

func TestAPoorOrderIsReplaced(t *testing.T) {
	bay, c := follow(t, 80_000, 1)
	assert.Equal(t, []string{"host", "timestamp"}, c.proposal.Change.OrderBy)
	assert.Len(t, c.proposal.Gains, 6)
	assert.Less(t, 3*c.rowsRead[1], c.rowsRead[0])
	assert.Empty(t, adviceOn(t, bay).Proposals)
}

var benchLines = flag.Int("lines", 150_000, "the lines of each of the benchmark's two days") //nolint:gochecknoglobals // a flag

func BenchmarkFollowingTheAdvisor(b *testing.B) {
	for b.Loop() {
		_, c := follow(b, *benchLines, 15)
		b.Log(c.proposal.Title)
		b.ReportMetric(float64(c.elapsed[0])/float64(c.elapsed[1]), "times-faster")
	}
}

func TestIndexesAndColumnsFollowTheQueries(t *testing.T) {
	bay := apptest.New(t, apptest.LogQueries)
	admin := bay.Admin
	admin.CreateTable(t, "logs", object{
		"columns": []object{{"name": "order", "type": "int"}, {"name": "region", "type": "label"}},
		"indexes": []object{{"column": "region", "type": "set"}, {"column": "message", "type": "tokenbf"}},
	})
	assert.Zero(t, adviceOn(t, bay).Queries)
	lines := make([]string, 40_000)
	for i := range lines {
		if lines[i] = fmt.Sprintf(`{"order":%d}`, i); i%100 == 0 {
			lines[i] = `{"coupon":"spring"}`
		}
	}
	admin.Ingest(t, "logs", lines...)
	for i := range 100 {
		admin.Search(t, "logs", fmt.Sprintf("order=%d NOT coupon=topsecret NOT word", i/10), "histogram", "false")
	}
	titles := func() (titles []string) {
		for _, p := range adviceOn(t, bay).Proposals {
			titles = append(titles, p.Title)
			assert.NotContains(t, fmt.Sprint(p), "topsecret")
			admin.Call(t, http.MethodPost, "/tables/logs/preview", p.Change).Want(t, http.StatusOK)
		}
		return titles
	}
	young := []string{"Order by order, timestamp", "Add a bloom index on order", "Give coupon a column"}
	assert.ElementsMatch(t, young, titles())
	bay.Advance(25 * time.Hour)
	assert.ElementsMatch(t, append(young, "Drop the set index on region"), titles())
}
