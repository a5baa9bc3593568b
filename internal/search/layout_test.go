package search_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
)

func tell(t *testing.T, bay *apptest.Bay, table, statement string) {
	t.Helper()
	_, err := bay.Engine(t).ExecContext(t.Context(), fmt.Sprintf(statement, bay.Physical(t, table)))
	require.NoError(t, err)
}

// barsOf is a histogram's counts, by the start of the bar and the level.
func barsOf(page apptest.Page) map[string]int {
	bars := map[string]int{}
	for _, bucket := range page.Histogram.Buckets {
		for level, lines := range bucket.Levels {
			bars[bucket.Start+" "+level] = lines
		}
	}
	return bars
}

func TestCountsByMinuteEqualThoseOfTheLines(t *testing.T) {
	type line struct {
		at            time.Time
		domain, level string
	}
	bay := apptest.New(t)
	bay.Admin.CreateTable(t, "busy", nil)
	g := generator{rand.New(rand.NewPCG(*seed, 0))}
	start := time.Now().UTC().Truncate(24 * time.Hour).Add(-25 * time.Hour) // across a midnight
	lines, texts := make([]line, 560_000), make([]string, 560_000)
	for i := range lines {
		lines[i] = line{start.Add(time.Duration(i) * 12500 * time.Microsecond), pick(g, "pay", "web", "gone", ""), pick(g, "info", "warn", "error", "none")}
		level := `,"level":"` + lines[i].level + `"`
		if lines[i].level == "none" {
			level = ""
		}
		texts[i] = fmt.Sprintf(`{"ts":%d,"app":%q%s}`, lines[i].at.UnixMicro(), lines[i].domain, level)
	}
	bay.Admin.Ingest(t, "busy", texts[1000:]...)
	tell(t, bay, "busy", "OPTIMIZE TABLE %s FINAL")
	tell(t, bay, "busy", "ALTER TABLE %s MODIFY SETTING materialize_projections_on_insert = 0")
	bay.Admin.Ingest(t, "busy", texts[:1000]...) // a part with no counts, as an older table has
	bay.Admin.Call(t, http.MethodPost, "/teams", map[string]any{"name": "other"}).Want(t, http.StatusCreated)
	outsider := bay.Member(t, "outsider@example.com", "other", "viewer")
	require.Less(t, bay.Admin.Call(t, http.MethodPut, "/tables/busy/grants/other", map[string]any{"domains": []string{"web"}}).Status, 300)

	check := func(as apptest.Client, query string, from, to time.Time, matches func(line) bool) (read int) {
		t.Helper()
		within := []string{"from", from.Format(time.RFC3339Nano), "to", to.Format(time.RFC3339Nano), "cache", "false"}
		page := as.Search(t, "busy", query, append(within, "limit", "1")...)
		interval, err := time.ParseDuration(page.Histogram.Interval)
		require.NoError(t, err)
		bars, byDomain := map[string]int{}, map[string]int{}
		for _, l := range lines {
			if matches(l) && !l.at.Before(from) && l.at.Before(to) {
				bars[l.at.Truncate(interval).Format(time.RFC3339)+" "+l.level]++
				byDomain[l.domain]++
			}
		}
		assert.Equal(t, bars, barsOf(page), query)
		var answer struct {
			Groups []struct {
				By     map[string]string
				Values []int
			}
			Stats struct {
				RowsRead int `json:"rows_read"`
			}
		}
		as.Get(t, "busy", "aggregate", append(within, "q", query, "by", "domain")...).Want(t, http.StatusOK).Decode(t, &answer)
		got := map[string]int{}
		for _, group := range answer.Groups {
			got[group.By["domain"]] = group.Values[0]
		}
		assert.Equal(t, byDomain, got, query)
		return answer.Stats.RowsRead
	}
	all := func(line) bool { return true }
	from, to := start.Add(1234567*time.Microsecond), start.Add(115*time.Minute+7*time.Second)
	assert.Less(t, check(bay.Admin, "", from, to, all), 100_000, "lines read")
	check(bay.Admin, "", start.Add(-time.Hour), start.Add(114*time.Minute), all)
	check(bay.Admin, "domain=pay OR level=warn", from, to, func(l line) bool { return l.domain == "pay" || l.level == "warn" })
	check(bay.Admin, "-domain:* -level:info", from, to, func(l line) bool { return l.domain == "" && l.level != "info" })
	check(outsider, "", from, to, func(l line) bool { return l.domain == "web" })

	tell(t, bay, "busy", "ALTER TABLE %s DELETE WHERE domain = 'gone' SETTINGS mutations_sync = 1") // as an erasure does
	assert.Less(t, check(bay.Admin, "", from, to, func(l line) bool { return l.domain != "gone" }), 100_000, "lines read")
}

func TestAnOlderTableTakesOnTodaysLayout(t *testing.T) {
	bay := apptest.New(t)
	bay.Admin.CreateTable(t, "old", nil)
	tell(t, bay, "old", "ALTER TABLE %s RESET SETTING string_serialization_version, materialize_projections_on_merge")
	send := func(first int) {
		var lines []string
		for n := range 20_000 {
			lines = append(lines, fmt.Sprintf(`{"ts":%d,"msg":"job %d done","n":%[2]d}`, time.Now().Truncate(24*time.Hour).Add(-time.Hour).UnixMilli()+int64(first+n), first+n))
		}
		bay.Admin.Ingest(t, "old", lines...)
	}
	send(0)
	engine := bay.Engine(t)
	index := apptest.Ask[string](t, engine, "SELECT name FROM system.data_skipping_indices WHERE table = ? AND endsWith(name, '_extremes')", bay.Physical(t, "old"))
	tell(t, bay, "old", "ALTER TABLE %s DROP PROJECTION minutes, DROP INDEX "+index+" SETTINGS alter_sync = 1, mutations_sync = 1")
	before := bay.Admin.Search(t, "old", "n>=19998 done")

	require.NoError(t, bay.RunJobs(t.Context()))
	assert.Equal(t, before.Rows, bay.Admin.Search(t, "old", "n>=19998 done", "cache", "false").Rows)
	tell(t, bay, "old", "OPTIMIZE TABLE %s FINAL")
	send(20_000)
	tell(t, bay, "old", "OPTIMIZE TABLE %s FINAL")
	after := bay.Admin.Search(t, "old", "n:[19998 TO 19999]", "histogram", "false")
	assert.Len(t, after.Rows, 2)
	assert.Equal(t, before.Rows, after.Rows)
	assert.Less(t, after.Stats.RowsRead, 40_000, "lines read")
	assert.EqualValues(t, 1, apptest.Ask[uint64](t, engine, "SELECT count() FROM system.projection_parts WHERE active AND table = ?", bay.Physical(t, "old")))
}

func TestASearchForAnIDHasTheSameHistogramWhetherItFillsThePageOrNot(t *testing.T) {
	admin := apptest.New(t).Admin
	admin.CreateTable(t, "ids", nil)
	start := time.Now().Add(-time.Hour).Truncate(time.Minute)
	var lines []string
	for n := range 30 {
		level := []string{"", "info", "error"}[n%3]
		lines = append(lines, jsonOf(map[string]any{"ts": start.Add(time.Duration(n) * 20 * time.Second), "msg": "order 4821337" + strconv.Itoa(n%2), "level": level}))
	}
	admin.Ingest(t, "ids", lines...)
	within := []string{"from", start.Format(time.RFC3339), "to", start.Add(time.Hour).Format(time.RFC3339), "cache", "false"}
	whole, cut := admin.Search(t, "ids", "48213370", within...), admin.Search(t, "ids", "48213370", slices.Concat(within, []string{"limit", "14"})...)
	assert.Equal(t, []int{15, 15, 15, 14}, []int{whole.Total, cut.Total, len(whole.Rows), len(cut.Rows)})
	assert.Equal(t, cut.Histogram, whole.Histogram)
}

func TestAnIDInARareFieldIsFoundWithoutReadingEveryLine(t *testing.T) {
	admin := apptest.New(t).Admin
	admin.CreateTable(t, "rare", nil)
	at := time.Now().Truncate(24 * time.Hour).Add(-time.Hour).UnixMilli()
	lines := make([]string, 50_000)
	for n := range lines {
		lines[n] = fmt.Sprintf(`{"ts":%d,"ref%d":"r%d"}`, at+int64(n), n%50, n)
	}
	admin.Ingest(t, "rare", lines...)
	page := admin.Search(t, "rare", "ref7=r20007")
	assert.Equal(t, 1, page.Total)
	assert.Less(t, page.Stats.RowsRead, 50_000)
}

func TestPartsAreMergedForReadersThoughTheEngineFindsNoTime(t *testing.T) {
	bay := apptest.New(t)
	bay.Admin.CreateTable(t, "crowded", nil)
	tell(t, bay, "crowded", "ALTER TABLE %s MODIFY SETTING merge_selector_base = 1000")
	at := time.Now().Add(-time.Hour).Unix()
	for n := range 20 {
		bay.Admin.Ingest(t, "crowded", fmt.Sprintf(`{"ts":%d,"msg":"line %d"}`, at, n))
	}
	engine, name := bay.Engine(t), bay.Physical(t, "crowded")
	parts := func() uint64 {
		return apptest.Ask[uint64](t, engine, "SELECT count() FROM system.parts WHERE active AND table = ?", name)
	}
	require.NoError(t, bay.RunJobs(t.Context()))
	require.EqualValues(t, 20, parts(), "nobody reads")

	// The job's own timer may get there first, and still be merging when RunJobs returns.
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		bay.Admin.Search(c, "crowded", "line", "cache", "false")
		assert.NoError(c, bay.RunJobs(t.Context()))
		assert.Less(c, parts(), uint64(5))
	}, time.Minute, 50*time.Millisecond)
	assert.Equal(t, 20, bay.Admin.Search(t, "crowded", "line", "cache", "false").Total)
}
