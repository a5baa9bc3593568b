package ingest_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/engine/enginetest"
	"github.com/logbay/logbay/internal/ingest"
	"github.com/logbay/logbay/internal/search"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

const ingestPath = "/tables/logs/ingest"

func newTable(t *testing.T, settings map[string]any, adjust ...func(*app.Config)) *apptest.Bay {
	bay := apptest.New(t, adjust...)
	bay.Admin.CreateTable(t, "logs", settings)
	return bay
}

func numbered(count int, format string) []string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = fmt.Sprintf(format, i)
	}
	return lines
}

func storage(t *testing.T, client apptest.Client) map[string]string {
	var answer struct{ Fields []search.FieldInfo }
	client.Get(t, "logs", "fields").Want(t, http.StatusOK).Decode(t, &answer)
	byName := map[string]string{}
	for _, field := range answer.Fields {
		byName[field.Name] = field.Storage
	}
	return byName
}

func TestAValueThatDoesNotFitItsColumnKeepsItsOwnType(t *testing.T) {
	admin := newTable(t, map[string]any{"time_zone": "Asia/Shanghai", "columns": []map[string]string{
		{"name": "status", "type": "int"}, {"name": "ok", "type": "bool"}, {"name": "ip", "type": "ip"}, {"name": "due", "type": "time"},
	}}).Admin
	admin.Ingest(t, "logs",
		`{"status":200,"ok":true,"ip":"10.0.0.1","due":"2027-01-04 08:00:00"}`,
		`{"status":"200","ok":"true","ip":"::FFFF:10.0.0.1","due":"soon"}`,
		`{"status":1.5,"ok":1,"ip":"2001:db8::1","due":false}`)
	admin.Call(t, http.MethodPost, ingestPath, "status,ok,ip\n200,TRUE,::1\nn/a,yes,x\n", "Content-Type", "text/csv").Want(t, http.StatusOK)

	var got []string
	for _, row := range admin.Search(t, "logs", "", "order", "asc").Rows {
		values, err := json.Marshal([]any{row["status"], row["ok"], row["ip"], row["due"]})
		require.NoError(t, err)
		got = append(got, string(values))
	}
	assert.Equal(t, []string{
		`[200,true,"10.0.0.1","2027-01-04T00:00:00Z"]`, `["200","true","::FFFF:10.0.0.1","soon"]`, `[1.5,1,"2001:db8::1",false]`,
		`[200,true,"::1",null]`, `["n/a","yes","x",null]`,
	}, got)
	for query, total := range map[string]int{"status=200": 3, "num.status=200": 2, "status<2": 1, "due<2027-01-05": 1, "due:soon": 1, "ip=10.0.0.1": 1} {
		assert.Equal(t, total, admin.Search(t, "logs", query).Total, query)
	}
}

func TestFrequentFieldsGetColumns(t *testing.T) {
	bay := newTable(t, nil)
	var lines []string
	for i := range 1000 {
		rare := map[bool]string{true: `,"rare":1`}[i%100 == 0]
		lines = append(lines, fmt.Sprintf(`{"request":"r%d","method":"M%d","took":%[1]d%[3]s}`, i/4, i%3, rare))
	}
	bay.Admin.Ingest(t, "logs", lines...)

	assert.Subset(t, storage(t, bay.Admin), map[string]string{"request": "promoted", "method": "promoted", "took": "promoted", "rare": "map"})
	engine, table := bay.Engine(t), bay.Physical(t, "logs")
	assert.Equal(t, 10, apptest.Ask[int](t, engine, "SELECT sum(length(_strings) + length(_numbers)) FROM "+table), "the first batch already uses them")
	typeOf := func(field string) string {
		return apptest.Ask[string](t, engine, "SELECT type FROM system.columns WHERE table = ? AND startsWith(name, ?)", table, "f_"+field)
	}
	assert.Equal(t, "Nullable(String)", typeOf("request"))
	assert.Equal(t, "LowCardinality(Nullable(String))", typeOf("method"))
}

func TestAHundredThousandFieldNames(t *testing.T) {
	bay := newTable(t, nil)
	var lines []string
	for line := range 100 {
		lines = append(lines, fmt.Sprintf(`{"error":{%s}}`, strings.Join(numbered(1000, fmt.Sprintf(`"k%d_%%[1]d":"v%%[1]d"`, line)), ",")))
	}
	bay.Admin.Ingest(t, "logs", lines...)
	bay.Restart(t)

	assert.Len(t, storage(t, bay.Admin), 100_005)
	for query, total := range map[string]int{"error.k7_999=v999": 1, "v999": 100, "*:v12": 100, "error.k7_1000:*": 0} {
		assert.Equal(t, total, bay.Admin.Search(t, "logs", query, "limit", "1").Total, query)
	}
}

func TestALinePastALimitIsRejectedAlone(t *testing.T) {
	admin := newTable(t, map[string]any{"retention_days": 7}).Admin
	old := time.Now().Add(-10 * 24 * time.Hour).Format(time.RFC3339)
	var result ingest.Result
	admin.Call(t, http.MethodPost, ingestPath, strings.Join([]string{
		strings.Repeat("x", 4<<20), strings.Repeat("x", 4<<20+1), `{"time":"` + old + `"}`, "bad \xff byte",
	}, "\n")).Want(t, http.StatusOK).Decode(t, &result)

	assert.Equal(t, []int{2, 2, 1, 11}, []int{result.Accepted, result.Rejected, result.Expired, result.RetentionNeeded})
	require.Len(t, result.Errors, 2)
	assert.Equal(t, []int{2, 3}, []int{result.Errors[0].Line, result.Errors[1].Line})
	assert.Contains(t, result.Errors[1].Reason, "retention of 7 days")
	rows := admin.Search(t, "logs", "").Rows
	assert.Equal(t, "bad \uFFFD byte", rows[0]["message"])
	assert.Len(t, rows[1]["message"], 4<<20)
}

func TestManySmallSendersShareInserts(t *testing.T) {
	bay := newTable(t, nil)
	const senders, each = 200, 10
	var sending sync.WaitGroup
	for sender := range senders {
		sending.Go(func() {
			for i := range each {
				answer, err := bay.Admin.Try(t.Context(), http.MethodPost, ingestPath, strings.NewReader(fmt.Sprintf("sender %d line %d", sender, i)))
				assert.NoError(t, err)
				assert.Equal(t, http.StatusOK, answer.Status, answer.Body)
			}
		})
	}
	sending.Wait()

	engine, table := bay.Engine(t), bay.Physical(t, "logs")
	assert.Equal(t, senders*each, apptest.Ask[int](t, engine, "SELECT least(uniqExact(_id), uniqExact(message)) FROM "+table))
	assert.Equal(t, senders*each, bay.Admin.Search(t, "logs", "").Total)
	assert.Less(t, apptest.Ask[int](t, engine, "SELECT max(max_block_number) FROM system.parts WHERE table = ?", table), senders*each/4)
}

func TestPastTheMemoryBoundLargeSendersWaitAndSmallOnesDoNot(t *testing.T) {
	admin := newTable(t, nil, func(cfg *app.Config) { cfg.IngestMemory = ingest.MinMemory }).Admin
	large := strings.Repeat(strings.Repeat("x", 999)+"\n", 9000) // over one chunk, so its start is stored while it is held open
	stream, held := io.Pipe()
	var sending sync.WaitGroup
	sending.Go(func() {
		answer, err := admin.Try(t.Context(), http.MethodPost, ingestPath, stream)
		assert.NoError(t, err)
		assert.Equal(t, http.StatusOK, answer.Status, answer.Body)
	})
	_, err := io.WriteString(held, large)
	require.NoError(t, err)
	require.Eventually(t, func() bool { return admin.Search(t, "logs", "", "limit", "1").Total > 0 }, time.Minute, 20*time.Millisecond)

	refused := admin.Call(t, http.MethodPost, ingestPath, strings.ReplaceAll(large, "x", "y")).Want(t, http.StatusServiceUnavailable)
	assert.NotEmpty(t, refused.Header.Get("Retry-After"))
	admin.Ingest(t, "logs", "small")
	require.NoError(t, held.Close())
	sending.Wait()
	assert.Equal(t, 9001, admin.Search(t, "logs", "", "limit", "1").Total)
}
