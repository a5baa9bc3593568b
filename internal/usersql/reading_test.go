package usersql_test

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/usersql"
)

func TestOnlyNamedFieldsAreRead(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT count() FROM web":                                         "",
		"SELECT user.id FROM web w WHERE w.status > 1":                    "status user.id",
		"WITH e AS (SELECT * FROM web) SELECT path FROM e":                "path",
		"SELECT * FROM (SELECT * FROM web) WHERE status > 1":              "timestamp message status",
		"SELECT count() FROM (SELECT DISTINCT * FROM web)":                "timestamp message",
		"SELECT count() FROM web WHERE search('a') AND NOT search('b:c')": "",
	} {
		_, parts, err := rewrite(usersql.NewParser(), sql, time.Now())
		require.NoError(t, err)
		assert.Equal(t, want, strings.Join(parts[0].Columns, " "), sql)
		assert.Empty(t, parts[0].Tests, sql)
	}
}

func TestTimeConditions(t *testing.T) {
	bay := apptest.New(t)
	sendInEveryLayout(t, bay.Admin, "web", webLines(rand.New(rand.NewPCG(1, 0)), 2880))
	now, _ := time.Parse(time.RFC3339, "2026-03-31T10:20:30.5Z")
	narrowed := func(sql string) usersql.Times {
		_, parts, err := rewrite(usersql.NewParser(), sql, now)
		require.NoError(t, err)
		return parts[0].Times
	}

	t.Run("are worked out as the engine does", func(t *testing.T) {
		for _, limit := range []string{
			"'2026-03-05'", "'2026-03-05 01:02:03.25'", "'2026-03-05T01:02:03+05:30'", "toDateTime('2026-03-05 01:02:03', 'UTC')", "toDateTime64('2026-03-05 01:02:03.456', 1)",
			"now() - 60", "now64() - INTERVAL 5 MINUTES", "today() - 3", "yesterday() + INTERVAL 2 HOUR - 1", "now() - INTERVAL 1 MONTH", "subtractDays(now(), 2)",
			"toStartOfHour(now()) - toIntervalWeek(1)", "DATE '2026-03-05' + 1", "toStartOfDay(now()) + 1", "parseDateTimeBestEffort('2026-03-05T01:02:03Z')",
		} {
			sql, _, err := rewrite(usersql.NewParser(), "SELECT toUnixTimestamp64Nano(CAST("+limit+" AS DateTime64(9, 'UTC')))", now)
			require.NoError(t, err)
			want := apptest.Ask[int64](t, bay.Engine(t), sql+" SETTINGS session_timezone = 'UTC', cast_string_to_date_time_mode = 'best_effort'")
			assert.Equal(t, usersql.Times{From: want, To: want + 1}, narrowed("SELECT 1 FROM web WHERE timestamp = "+limit), limit)
		}
	})

	t.Run("narrow nothing where they may mean something else", func(t *testing.T) {
		for _, sql := range []string{
			"SELECT 1 FROM web WHERE timestamp > now() OR level = 'error'", "SELECT 1 FROM web WHERE NOT timestamp > now()", "SELECT 1 FROM web WHERE now() <> timestamp",
			"SELECT addDays(web.timestamp, 1) AS timestamp FROM web WHERE timestamp > now()", "SELECT 1 FROM web a RIGHT JOIN jobs b USING (host) WHERE a.timestamp < now()",
			"SELECT 1 FROM (SELECT * FROM web LIMIT 5) WHERE timestamp > now()", "SELECT 1 FROM web WHERE timestamp > toDateTime('2026-03-05 00:00:00', 'Asia/Tokyo')",
			"SELECT 1 FROM web w WHERE EXISTS (SELECT 1 FROM jobs WHERE w.timestamp > now())",
		} {
			assert.Equal(t, usersql.AnyTime(), narrowed(sql), sql)
		}
	})

	t.Run("skip partitions and generations, and lose no line", func(t *testing.T) {
		for _, condition := range []string{
			"timestamp >= '2026-03-05 02:45:00'", "timestamp <= '2026-03-04 22:00:00'", "'2026-03-04 22:00:00' > timestamp", "toDate(timestamp) = '2026-03-04'",
			"timestamp BETWEEN '2026-03-05 00:00:00' AND '2026-03-05 01:00:00'", "toStartOfHour(timestamp) <= '2026-03-04 22:00:00'",
		} {
			got, want := ask(t, bay.Admin, "SELECT sum(length(message)) FROM web WHERE "+condition), ask(t, bay.Admin, "SELECT sumIf(length(message), "+condition+") FROM web")
			assert.Equal(t, want.Rows, got.Rows, condition)
			assert.LessOrEqual(t, got.Stats.RowsRead, want.Stats.RowsRead/2, condition)
		}
		// With the older generation gone from the engine, only a statement that leaves it out can run.
		var older string
		require.NoError(t, bay.Records(t).Read(t.Context()).Raw(
			"SELECT g.name FROM generations g JOIN tables t ON t.id = g.table_id WHERE t.name = 'web' ORDER BY g.id LIMIT 1").Scan(&older).Error)
		_, err := bay.Engine(t).ExecContext(t.Context(), "DROP TABLE "+older)
		require.NoError(t, err)
		assert.NotEqual(t, http.StatusOK, post(t, bay.Admin, "SELECT count() FROM web").Status)
		assert.Equal(t, "[[120]]", jsonOf(ask(t, bay.Admin, "SELECT count() FROM web WHERE timestamp >= '2026-03-05 02:45:00'").Rows))
	})

	t.Run("are warned of if they reach outside the range", func(t *testing.T) {
		const sql = "SELECT count() FROM web WHERE timestamp > now() - INTERVAL "
		assert.Empty(t, ask(t, bay.Admin, sql+"1 HOUR", object{"from": "", "to": ""}).Warnings)
		assert.Contains(t, jsonOf(ask(t, bay.Admin, sql+"2 HOUR", object{"from": "", "to": ""}).Warnings), "outside the range")
	})
}

func TestAnswers(t *testing.T) {
	bay := apptest.New(t)
	admin := bay.Admin
	admin.CreateTable(t, "my-app.prod", object{"retention_days": 0, "columns": []object{{"name": "port", "type": "int"}, {"name": "at", "type": "time"}}})
	admin.Ingest(t, "my-app.prod",
		`{"time":"2026-03-05T00:00:00Z","msg":"disk full","level":"error","domain":"a","v":1.5,"big":9007199254740993,"port":80,"at":"2026-01-02T03:04:05Z","list":["x",2],"odd name":true}`,
		`{"time":"2026-03-05T00:00:01Z","msg":"=1+1","level":"info","domain":"b","v":"high","big":7,"port":"none"}`)
	const from = " FROM `my-app.prod` "

	t.Run("give each field and each value its type", func(t *testing.T) {
		for sql, want := range map[string]string{
			"SELECT v, num.v, str.v, bool.v" + from + "ORDER BY timestamp":                                                                       `[["1.5",1.5,null,null],["high",null,"high",null]]`,
			"SELECT big, port, str.port, at, list, `odd name`" + from + "ORDER BY timestamp":                                                     `[[9007199254740993,80,null,"2026-01-02T03:04:05Z",["x","2"],true],[7,null,"none",null,[],null]]`,
			"SELECT *" + from + "WHERE search('disk OR x') OR num.v > 9":                                                                         `[["2026-03-05T00:00:00Z","a","error","","disk full","2026-01-02T03:04:05Z",9007199254740993,["x","2"],true,80,"1.5"]]`,
			"SELECT search('level:error') AS bad, count()" + from + "GROUP BY search('level:error') ORDER BY bad":                                `[[0,1],[1,1]]`,
			"SELECT NULL, [], [NULL, 1], 0 / 0, toFloat32(0.1), toDecimal32(1.25, 2), toInt128(-1), toDate('2026-03-05'), (1, 'a'), map(1, [2])": `[[null,[],[null,1],null,0.1,1.25,-1,"2026-03-05",[1,"a"],{"1":[2]}]]`,
			"SELECT toIPv4('10.0.0.1'), toUUID('00000000-0000-0000-0000-000000000001'), toDateTime(0, 'Asia/Tokyo'), if(1 = 1, 1, 'a')":          `[["10.0.0.1","00000000-0000-0000-0000-000000000001","1970-01-01T09:00:00+09:00",1]]`,
		} {
			assert.Equal(t, want, jsonOf(ask(t, admin, sql).Rows), sql)
		}
		got := ask(t, admin, "SELECT _id, count(), 1 + port"+from+"GROUP BY ALL")
		assert.Equal(t, `[{"name":"_id","type":"UInt64"},{"name":"count()","type":"UInt64"},{"name":"1 + port","type":"Nullable(Int64)"}]`, jsonOf(got.Columns))
		assert.IsType(t, "", got.Rows[0][0])
		assert.Contains(t, jsonOf(got.Warnings), "str.port")
		ids := ask(t, admin, "WITH one AS (SELECT _id"+from+") SELECT a._id, b._id FROM one a JOIN one b ON a._id = b._id").Rows[0]
		assert.Equal(t, ids[0], ids[1], "both are text")
		for _, odd := range []string{"map([1], 2)", "INTERVAL 1 DAY", "tuple()", "[(1, map('a', NULL))]", "map()", "toFixedString('a', 2)", "approx_top_k(2)(1)"} {
			assert.Less(t, post(t, admin, "SELECT "+odd).Status, 500, odd)
		}
	})

	t.Run("are never cut short unasked", func(t *testing.T) {
		const many = "SELECT arrayJoin(range(100001))"
		assert.Contains(t, post(t, admin, many).Want(t, http.StatusUnprocessableEntity).Body, "more than 100,000 rows")
		got := ask(t, admin, many+" UNION ALL "+many, object{"limit": 3})
		assert.True(t, got.Truncated)
		assert.Len(t, got.Rows, 3)
	})

	t.Run("are exported", func(t *testing.T) {
		sql := "SELECT message, big, list, message" + from + "ORDER BY timestamp"
		assert.Equal(t, "message,big,list,message\ndisk full,9007199254740993,\"[\"\"x\"\",\"\"2\"\"]\",disk full\n'=1+1,7,[],'=1+1\n", post(t, admin, sql, object{"format": "csv"}).Body)
		assert.Contains(t, post(t, admin, sql, object{"format": "ndjson"}).Body, `{"message":"=1+1","big":7,"list":[],"message.2":"=1+1"}`+"\n")
	})

	t.Run("take the request's search and domains", func(t *testing.T) {
		assert.Equal(t, `[["b"]]`, jsonOf(ask(t, admin, "SELECT domain"+from, object{"domain": []string{"b"}, "from": 1772668800}).Rows))
		assert.Equal(t, `[["a"]]`, jsonOf(ask(t, admin, "SELECT domain"+from, object{"q": "disk"}).Rows))
	})

	t.Run("keep to the limits of their tables", func(t *testing.T) {
		sendPlainly(t, admin, "limited", webLines(rand.New(rand.NewPCG(1, 0)), 50))
		require.Less(t, admin.Call(t, http.MethodPut, "/query-limits/table/limited", object{"rows_scanned": 20}).Status, 300)
		assert.Contains(t, post(t, admin, "SELECT max(message) FROM limited").Want(t, http.StatusUnprocessableEntity).Body, "over 20 rows")
	})

	t.Run("are cached until a line arrives, unless they read the clock or chance", func(t *testing.T) {
		for sql, cached := range map[string]bool{"SELECT count()": true, "SELECT count(), now()": false, "SELECT max(rand())": false} {
			ask(t, admin, sql+from)
			assert.Equal(t, cached, ask(t, admin, sql+from).Stats.Cached, sql)
		}
		admin.Ingest(t, "my-app.prod", `{"time":"2026-03-05T00:00:02Z"}`)
		assert.Equal(t, "[[3]]", jsonOf(ask(t, admin, "SELECT count()"+from).Rows))
	})
}

func TestEveryAllowedFunctionExists(t *testing.T) {
	known := apptest.Ask[[]string](t, apptest.New(t).Engine(t), "SELECT groupArray(lower(name)) FROM system.functions")
	// The parser of ClickHouse itself rewrites these.
	known = append(known, "search", "exists", "grouping", "dateadd", "date_add", "datesub", "date_sub", "timestampadd", "timestampsub", "countif", "sumif", "avgif", "uniqif", "summap", "minmap", "maxmap")
	for _, function := range usersql.NewParser().Functions() {
		assert.True(t, slices.Contains(known, strings.ToLower(function.Name)), function.Name)
	}
}
