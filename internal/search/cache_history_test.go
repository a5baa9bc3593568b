package search_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/search"
)

//nolint:gochecknoglobals // a test flag
var steps = flag.Int("steps", 20, "generated changes after which cached answers are checked")

type object = map[string]any

// stoppedBay is a Logbay whose clock moves only when it is told to, so that two requests can mean the same "now".
type stoppedBay struct {
	*apptest.Bay
	nanos *atomic.Int64
}

func newStoppedBay(t *testing.T) stoppedBay {
	bay := stoppedBay{nanos: &atomic.Int64{}}
	bay.nanos.Store(time.Date(2027, 3, 10, 9, 0, 3, 0, time.UTC).UnixNano())
	bay.Bay = apptest.New(t, func(cfg *app.Config) { cfg.Now = bay.now })
	return bay
}

func (b stoppedBay) now() time.Time        { return time.Unix(0, b.nanos.Load()).UTC() }
func (b stoppedBay) pass(by time.Duration) { b.nanos.Add(int64(by)) }

// outsider signs in the one member of a new team.
func (b stoppedBay) outsider(t *testing.T, team string) apptest.Client {
	b.Admin.Call(t, http.MethodPost, "/teams", object{"name": team}).Want(t, http.StatusCreated)
	return b.Member(t, team+"@example.com", team, "viewer")
}

// ask returns the answer to a read of the table "shop" apart from its stats.
func ask(t *testing.T, client apptest.Client, call string) (answer object, stats search.Stats) {
	t.Helper()
	response := client.Call(t, http.MethodGet, "/tables/shop/"+strings.ReplaceAll(call, " ", "+"), nil)
	require.Contains(t, []int{http.StatusOK, http.StatusNotFound}, response.Status, "%s: %s", call, response.Body)
	response.Decode(t, &answer)
	response.Decode(t, &struct{ Stats *search.Stats }{&stats})
	delete(answer, "stats")
	return answer, stats
}

// history changes a table in every way that can change an answer.
type history struct {
	stoppedBay
	generator
	t     *testing.T
	sent  int
	calls []string
}

func (h *history) send(count int, newest, oldest time.Duration) {
	lines := make([]string, count)
	for i := range lines {
		h.sent++
		age := newest + time.Duration(h.Int64N(int64(oldest-newest)))
		line := object{
			"ts": h.now().Add(-age).Truncate(pick(h.generator, 1, time.Second)), "n": h.sent, "ms": h.IntN(400), "user": fmt.Sprint("u", h.IntN(30)),
			"msg": pick(h.generator, "paid", "paid", "found", "found", "timeout"), "level": pick(h.generator, "info", "info", "error", ""),
			"service": pick(h.generator, "pay", "web", "brief"), "code": pick[any](h.generator, 200, 200, 500, "200", nil, true, []any{"a", 200}),
		}
		if h.IntN(100) == 0 {
			line["msg"] = "deadlock"
		}
		if age > 23*time.Hour {
			line["service"] = "web"
		}
		lines[i] = jsonOf(line)
	}
	h.Admin.Ingest(h.t, "shop", lines...)
}

func (h *history) share() {
	terms := pick(h.generator, object{}, object{"domains": []string{"pay"}}, object{"filter": "level=error"},
		object{"hidden_fields": []string{"user", "ms"}}, object{"domains": []string{"web", "brief"}, "hidden_fields": []string{"code"}})
	require.Less(h.t, h.Admin.Call(h.t, http.MethodPut, "/tables/shop/grants/support", terms).Status, 300)
}

// erase returns once the lines are gone, which is mostly before the job has seen it and raised the revision.
func (h *history) erase() {
	request := object{"query": fmt.Sprint("user=u", h.IntN(30))}
	var preview struct{ Confirmation string }
	h.Admin.Call(h.t, http.MethodPost, "/tables/shop/erasure-preview", request).Want(h.t, http.StatusOK).Decode(h.t, &preview)
	request["confirmation"] = preview.Confirmation
	h.Admin.Call(h.t, http.MethodPost, "/tables/shop/erasures", request)
	require.NoError(h.t, h.RunJobs(h.t.Context()))
	require.EventuallyWithT(h.t, func(c *assert.CollectT) {
		assert.Zero(c, h.Admin.Search(c, "shop", request["query"].(string), "cache", "false").Total)
	}, time.Minute, 20*time.Millisecond)
}

func (h *history) change() string {
	patch := func(settings object) {
		h.Admin.Call(h.t, http.MethodPatch, "/tables/shop", settings).Want(h.t, http.StatusOK)
	}
	changes := []struct {
		name   string
		weight int
		make   func()
	}{
		{"fresh lines", 6, func() { h.send(1+h.IntN(12), -time.Second, 5*time.Second) }},
		{"a late line", 5, func() { h.send(1, 0, pick(h.generator, time.Hour, 24*time.Hour, 47*time.Hour)) }},
		{"seconds", 3, func() { h.pass(time.Duration(h.IntN(20_000)) * time.Millisecond) }},
		{"minutes", 3, func() { h.pass(time.Duration(1+h.IntN(4)) * time.Minute) }},
		{"a late line that the ledger has forgotten", 1, func() {
			h.send(3, time.Hour, 20*time.Hour)
			h.pass(11 * time.Minute)
			require.NoError(h.t, h.RunJobs(h.t.Context()))
		}},
		{"other rights", 2, h.share},
		{"no rights", 1, func() { h.Admin.Call(h.t, http.MethodDelete, "/tables/shop/grants/support", nil) }},
		{"an erasure", 1, h.erase},
		{"another retention", 1, func() { patch(object{"domain_retention_days": object{"brief": 1, "pay": 1 + h.IntN(2)}}) }},
		{"a generation", 1, func() {
			patch(object{"columns": []object{{"name": pick(h.generator, "ms", "code"), "type": pick(h.generator, "int", "float")}}})
		}},
	}
	var lots []int
	for i, change := range changes {
		lots = append(lots, slices.Repeat([]int{i}, change.weight)...)
	}
	change := changes[pick(h.generator, lots...)]
	change.make()
	return change.name
}

func (h *history) newCall() string {
	call := pick(h.generator, "search?limit=5", "search?limit=30", "search?limit=5&order=asc", "search?limit=3&histogram=false", "search?tz=Asia/Kathmandu",
		"aggregate?metric=count&metric=p90(ms)&metric=uniq(user)&by=domain", "aggregate?metric=avg(ms)&metric=min(ms)&metric=sum(ms)",
		"aggregate?by=code&by=level&limit=4", "aggregate?by=nothing", "aggregate?by=code&by=level&interval=1h&limit=25",
		"series?by=user&limit=3", "series?metric=p50(ms)&metric=uniq(code)&by=level", "values?field=user", "facets?field=ms")
	fixed := fmt.Sprintf("from=%d&to=%d", h.now().Add(-6*time.Hour).Unix(), h.now().Add(5*time.Minute).Unix())
	return call + "&" + pick(h.generator, "from=now-24h", "from=now-24h", "from=now-1h", "from=now-3d", "from=now-30h&to=now-2h", fixed) +
		"&q=" + pick(h.generator, "", "", "deadlock", "level=error", "ms>200 -timeout")
}

func TestCachedAnswersEqualUncachedOnes(t *testing.T) {
	h := &history{stoppedBay: newStoppedBay(t), generator: generator{rand.New(rand.NewPCG(*seed, 8))}, t: t}
	h.Admin.CreateTable(t, "shop", object{"retention_days": 2, "domain_retention_days": object{"brief": 1}})
	reader := h.outsider(t, "support")
	h.share()
	h.send(150, 0, time.Hour)
	h.send(600, 0, 47*time.Hour)
	h.send(100, 22*time.Hour+50*time.Minute, 23*time.Hour)
	h.send(100, 46*time.Hour+50*time.Minute, 47*time.Hour)
	h.pass(59 * time.Minute) // from here on, lines expire with each minute
	h.send(150, 0, time.Hour)
	for range 7 {
		h.calls = append(h.calls, h.newCall())
	}
	reused := 0
	for step := range *steps {
		change := h.change()
		h.calls[h.IntN(len(h.calls))] = h.newCall()
		for i, call := range h.calls {
			for _, client := range []apptest.Client{h.Admin, reader}[:1+i/5] {
				cached, stats := ask(t, client, call)
				afresh, own := ask(t, client, call+"&cache=false")
				require.Equal(t, afresh, cached, "seed %d, step %d, after %s: %s", *seed, step, change, call)
				require.False(t, own.Cached)
				if stats.Cached {
					reused++
				}
			}
		}
	}
	assert.Greater(t, reused, *steps, "the answers must have come from the cache")
}
