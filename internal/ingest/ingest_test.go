package ingest_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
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

func TestFieldsInUseGetColumnsAfterWideFiles(t *testing.T) {
	bay := newTable(t, nil)
	send := func(prefix string, fields, lines int) {
		line := "{" + strings.Join(numbered(fields, `"`+prefix+`%d":1`), ",") + "}"
		bay.Admin.Ingest(t, "logs", slices.Repeat([]string{line}, lines)...)
	}
	promoted := func(prefix string) (count int) {
		for name, how := range storage(t, bay.Admin) {
			if how == "promoted" && strings.HasPrefix(name, prefix) {
				count++
			}
		}
		return count
	}
	send("a", 100, 200)
	send("a", 100, 10)
	assert.Equal(t, 64, promoted("a"))
	send("b", 64, 450)
	assert.Equal(t, 64, promoted("b"))

	send("c", 3, 1000)
	assert.Zero(t, promoted("c"), "the generation is full, and too young to renew")
	bay.Advance(25 * time.Hour)
	send("c", 3, 10)
	assert.Equal(t, []int{0, 3}, []int{promoted("a"), promoted("c")})
	for query, total := range map[string]int{"a0=1": 210, "b63=1": 450, "c2=1": 1010} {
		assert.Equal(t, total, bay.Admin.Search(t, "logs", query, "limit", "1").Total, query)
	}
}

func TestLinesAheadOfTheClockGetAWarning(t *testing.T) {
	admin := newTable(t, nil).Admin
	for ahead, warnings := range map[time.Duration]int{0: 0, 10 * time.Minute: 1} {
		var result ingest.Result
		admin.Call(t, http.MethodPost, ingestPath, fmt.Sprintf(`{"time":%d}`, time.Now().Add(ahead).Unix())).Want(t, http.StatusOK).Decode(t, &result)
		assert.Equal(t, 1, result.Accepted)
		assert.Len(t, result.Warnings, warnings)
	}
}

func TestABackfillInAnyOrderGoesInInsertsOfAHundredDays(t *testing.T) {
	bay := newTable(t, map[string]any{"retention_days": 0})
	const days = 210
	var lines []string
	for i := range 2 * days {
		lines = append(lines, fmt.Sprintf(`{"time":%d,"msg":"m%d","n":%[2]d}`, time.Now().Unix()-int64(i*11%days)*86400, i))
	}
	for range 2 {
		assert.Contains(t, sendKeyed(t, bay.Admin, "k", strings.Join(lines, "\n")).Want(t, http.StatusOK).Body, `"accepted":420`)
	}
	var batches []int
	require.NoError(t, bay.Records(t).Read(t.Context()).Raw("SELECT lines FROM batches ORDER BY id").Scan(&batches).Error)
	assert.Equal(t, []int{200, 200, 20}, batches)
	rows := bay.Admin.AllRows(t, "logs", "", "limit", "1000")
	require.Len(t, rows, 2*days)
	for _, row := range rows {
		assert.Equal(t, fmt.Sprint("m", row["n"]), row["message"])
	}
}
