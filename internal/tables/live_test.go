package tables_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/tables"
)

const (
	senders      = 2
	requestLines = 40
)

// traffic sends the same lines to two tables, without a break, until it is stopped.
type traffic struct {
	requests atomic.Int64
	stopped  atomic.Bool
	sending  errgroup.Group
}

func startTraffic(t *testing.T, admin apptest.Client, names ...string) *traffic {
	flow, start := &traffic{}, time.Now().Truncate(time.Second)
	for sender := range senders {
		flow.sending.Go(func() error {
			defer flow.stopped.Store(true)
			random := rand.New(rand.NewPCG(1, uint64(sender)))
			for request := 0; !flow.stopped.Load(); request++ {
				body := someLines(random, sender, request, start)
				for _, name := range names {
					answer, err := admin.Try(t.Context(), http.MethodPost, "/tables/"+name+"/ingest", strings.NewReader(body))
					if err != nil || !strings.Contains(answer.Body, fmt.Sprintf(`"accepted":%d`, requestLines)) {
						return fmt.Errorf("%s answered %d %s: %w", name, answer.Status, answer.Body, err)
					}
				}
				flow.requests.Add(1)
			}
			return nil
		})
	}
	return flow
}

// someLines has late lines, some by a day, and many that share a timestamp. Only one sender's do,
// since ties go by arrival, and senders need not reach two tables in the same order.
func someLines(random *rand.Rand, sender, request int, start time.Time) string {
	var body strings.Builder
	for i := range requestLines {
		at := start.Add(time.Duration(request)*time.Second + time.Duration(sender))
		if random.IntN(3) == 0 {
			at = at.Add(-time.Duration(random.IntN(request+1))*time.Second - time.Duration(random.IntN(2))*day)
		}
		line := object{
			"ts": at.Format(time.RFC3339Nano), "msg": fmt.Sprintf("request %d of sender%d step %d", request, sender, i),
			"domain": []string{"web", "api", "audit"}[random.IntN(3)], "host": fmt.Sprint("host-", random.IntN(2)),
			"level": []string{"info", "info", "error"}[random.IntN(3)], "path": fmt.Sprint("/items/", random.IntN(5)),
			"status": []any{200, 200, 503, 1.5, "timeout", "200", nil}[random.IntN(7)], "client": []string{"10.0.0.1", "::1", "unknown"}[random.IntN(3)],
		}
		_ = json.NewEncoder(&body).Encode(line)
	}
	return body.String()
}

func (flow *traffic) awaitMore(t *testing.T) {
	t.Helper()
	goal := flow.requests.Load() + 2*senders
	require.Eventually(t, func() bool { return flow.requests.Load() >= goal || flow.stopped.Load() }, time.Minute, time.Millisecond)
}

func (flow *traffic) stop(t *testing.T) (lines int) {
	t.Helper()
	flow.stopped.Store(true)
	require.NoError(t, flow.sending.Wait())
	return int(flow.requests.Load()) * requestLines
}

func TestChangesDuringIngestLeaveEveryAnswerAsItWas(t *testing.T) {
	admin := apptest.New(t).Admin
	column := func(name, kind string) map[string]string { return map[string]string{"name": name, "type": kind} }
	for name, changes := range map[string][]object{
		"order": {{"order_by": []string{"domain", "host"}}, {"order_by": []string{"level", "message", "timestamp"}}},
		"columns": {
			{"columns": list{column("status", "int"), column("path", "string")}, "indexes": list{{"column": "path", "type": "tokenbf"}}},
			{"columns": list{column("status", "label"), column("client", "ip")}, "indexes": list{{"column": "status", "type": "set"}}},
			{"columns": list{column("status", "float")}, "indexes": list{}, "order_by": []string{"status"}},
			{"columns": list{}, "order_by": []string{}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			steady := name + "-steady"
			admin.CreateTable(t, name, nil)
			admin.CreateTable(t, steady, nil)
			flow := startTraffic(t, admin, name, steady)
			for _, change := range changes {
				flow.awaitMore(t)
				admin.Call(t, http.MethodPatch, "/tables/"+name, change).Want(t, http.StatusOK)
				acknowledged := int(flow.requests.Load()) * requestLines
				assert.GreaterOrEqual(t, admin.Search(t, name, "").Total, acknowledged)
			}
			flow.awaitMore(t)
			require.Equal(t, flow.stop(t), admin.Search(t, name, "").Total)

			list := generations(t, admin, name)
			require.Len(t, list, len(changes)+1)
			for _, generation := range list {
				assert.True(t, generation.Oldest.Before(*list[len(list)-1].Newest), "late lines make generation %d overlap the first", generation.Number)
			}
			assert.Equal(t, answers(t, admin, steady), answers(t, admin, name))
		})
	}
}

// answers has what each kind of read says of a table, but for the _ids.
func answers(t *testing.T, admin apptest.Client, table string) map[string]any {
	all := map[string]any{}
	withoutIDs := func(rows []map[string]any) []map[string]any {
		for _, row := range rows {
			delete(row, "_id")
		}
		return rows
	}
	for _, query := range []string{"", "level:error sender1", "status=200", "status>=500", "status:timeout", "NOT status:*", "path:items client=10.0.0.1", "*:unknown"} {
		page := admin.Search(t, table, query, "limit", "20")
		assert.NotZero(t, page.Total, query)
		all["total "+query], all["first page "+query] = page.Total, withoutIDs(page.Rows)
	}
	all["pages, newest first"] = withoutIDs(admin.AllRows(t, table, "", "limit", "197"))
	rows := admin.AllRows(t, table, "", "limit", "211", "order", "asc")
	for at := 0; at < len(rows); at += len(rows) / 3 {
		var around apptest.Page
		admin.Get(t, table, "context", "id", rows[at]["_id"].(string), "before", "30", "after", "30").Want(t, http.StatusOK).Decode(t, &around)
		all[fmt.Sprint("context ", at)] = withoutIDs(around.Rows)
	}
	all["pages, oldest first"] = withoutIDs(rows)
	var aggregate struct{ Groups []any }
	admin.Get(t, table, "aggregate", "by", "status", "by", "client", "metric", "count", "metric", "sum(status)").Want(t, http.StatusOK).Decode(t, &aggregate)
	all["groups"], all["export"] = aggregate.Groups, admin.Get(t, table, "export").Want(t, http.StatusOK).Body
	return all
}

func generations(t *testing.T, as apptest.Client, table string) []tables.Generation {
	t.Helper()
	var answer struct{ Generations []tables.Generation }
	as.Call(t, http.MethodGet, "/tables/"+table+"/generations", nil).Want(t, http.StatusOK).Decode(t, &answer)
	return answer.Generations
}

func TestAGenerationGoesWithItsLastLine(t *testing.T) {
	bay := apptest.New(t)
	admin := bay.Admin
	admin.CreateTable(t, "aging", object{"retention_days": 2})
	admin.Ingest(t, "aging", "first")
	for _, order := range []string{"host", "level"} {
		admin.Call(t, http.MethodPatch, "/tables/aging", object{"order_by": []string{order}}).Want(t, http.StatusOK)
	}
	after := func(wait time.Duration, numbers ...int) {
		t.Helper()
		bay.Advance(wait)
		require.NoError(t, bay.RunJobs(t.Context()))
		var left []int
		for _, generation := range generations(t, admin, "aging") {
			left = append(left, generation.Number)
		}
		assert.Equal(t, numbers, left)
		assert.Equal(t, len(numbers), apptest.Ask[int](t, bay.Engine(t), "SELECT count() FROM system.tables WHERE startsWith(name, 'logs_aging_')"))
	}
	after(0, 3, 2, 1) // a writer may still be about to use the second
	after(time.Hour, 3, 1)
	assert.Equal(t, []string{"ORDER BY: timestamp → level, timestamp"}, generations(t, admin, "aging")[0].Changes)
	assert.Equal(t, 1, admin.Search(t, "aging", "first").Total)
	after(4*day, 3)
}
