package usersql_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/logbay/logbay/internal/app/apptest"
)

// refusal has a part of the reason, and the text at which the mistake is placed.
type refusal struct{ sql, reason, at string }

func refusals() []refusal {
	return []refusal{
		{" -- nothing", "Write a statement", ""},
		{"DROP TABLE web", "Only SELECT", "DROP"},
		{"INSERT INTO web SELECT 1", "Only SELECT", "INSERT"},
		{"EXPLAIN SELECT * FROM web", "Only SELECT", "EXPLAIN"},
		{"SELECT 1; SELECT 2", "one statement", "; SELECT"},
		{"SELECT 1 SETTINGS readonly = DEFAULT", "SETTINGS is not allowed", "SETTINGS"},
		{"SELECT (SELECT 1 SETTINGS max_threads = 1)", "SETTINGS is not allowed", "SETTINGS"},
		{"SELECT 1 FORMAT CSV", "FORMAT is not allowed", "FORMAT"},
		{"SELECT 1 INTO OUTFILE 'answer.csv'", "INTO OUTFILE is not allowed", "INTO"},
		{"SELECT * FROM numbers(10)", "Table functions", "numbers"},
		{"SELECT 1 FROM web WHERE 1 IN (SELECT 1 FROM merge('.*'))", "Table functions", "merge"},
		{"SELECT * FROM system.tables", "System tables", "system"},
		{"SELECT 1 IN system.one", "no field or column system.one", "system"},
		{"SELECT file('missing.txt')", "function file is unknown, or is not allowed", "file"},
		{"SELECT `hostName`()", "function hostName", "`hostName"},
		{"SELECT dictGet('a', 'b', 1)", "function dictGet", "dictGet"},
		{"SELECT sumState(1)", "function sumState", "sumState"},
		{"SELECT arrayReduce('sumState', [1])", "allowed aggregate", "'sumState"},
		{"SELECT * APPLY(sleep) FROM web", "APPLY is not supported", "APPLY"},
		{"SELECT COLUMNS('.*') FROM web", "function COLUMNS", "COLUMNS"},
		{"SELECT CAST('' AS AggregateFunction(sum, Int8))", "type AggregateFunction", "Aggregate"},
		{"SELECT JSONExtract('1', 'Dyn' || 'amic')", "name of a type", "'Dyn"},
		{"SELECT toStartOfHuor(timestamp) FROM web", "Did you mean toStartOfHour?", "toStart"},
		{"SELECT 'é', levle FROM web", "no field or column levle here. Did you mean level?", "levle"},
		{"SELECT w.nothing FROM web w", "nothing", "w.nothing"},
		{`SELECT 1 FROM web WHERE level = "error"`, "Text goes in single quotes", `"error`},
		{"SELECT _strings FROM web", "no field or column _strings", "_strings"},
		{"SELECT host, count() FROM web", "host' is not under aggregate function", "host"},
		{"SELECT avg(mixed) FROM web", "num.mixed has those that are", ""},
		{"SELECT toInt8(message) FROM web", "Cannot parse string 'hello' as Int8", ""},
		{"SELECT match(message, '(') FROM web", "regular expression", ""},
		{"SELECT 1 FROM web WHERE search('a AND (')", "In search(): ", "'a AND"},
		{"SELECT 1 FROM web WHERE search('timestamp>soon')", "is not a time", "web"},
		{"SELECT 1 FROM web WHERE search(message)", "single quotes", "search"},
		{"SELECT 1 FROM (SELECT * FROM web) WHERE search('a')", "Move it into the subquery", "search"},
		{"SELECT 1 FROM web a, web b WHERE search('a')", "search(a, ", "search"},
		{"SELECT 1 FROM web WHERE level:error", "goes inside search()", ":error"},
		{"SELECT 1 FROM my-table", "backticks", "-table"},
		{"SELECT 1 FROM web FINAL", "FINAL", "web"},
		{"SELECT 1 UNION SELECT 2", "UNION ALL or UNION DISTINCT", "SELECT 2"},
		{"SELECT count() FROM web GROUP BY host WITH TOTALS", "WITH ROLLUP", "SELECT"},
		{"SELECT {x:String}", "parameters", "{x"},
		{"SELECT 'open", "never closed", "'open"},
		{"SELECT 1 FROM web WHERE", "ends too soon", ""},
		{"SELECT " + strings.Repeat("(", 300) + "1" + strings.Repeat(")", 300), "nested more than 200", ""},
		{"SELECT 1" + strings.Repeat("+1", 300), "nested more than 200", ""},
		{"SELECT '" + strings.Repeat("a", 256<<10) + "'", "over 256 KiB", ""},
	}
}

func TestRefusals(t *testing.T) {
	bay := apptest.New(t)
	sendPlainly(t, bay.Admin, "web", []object{{"timestamp": firstTime, "message": "hello", "mixed": 1}, {"timestamp": firstTime, "message": "hello", "mixed": "-"}})
	for _, tc := range refusals() {
		var problem struct {
			Detail   string
			Position int
		}
		got, name := post(t, bay.Admin, tc.sql), tc.sql[:min(len(tc.sql), 80)]
		got.Decode(t, &problem)
		assert.Equal(t, http.StatusBadRequest, got.Status, name)
		assert.Contains(t, problem.Detail, tc.reason, name)
		assert.NotRegexp(t, `logs_web|__table|ǂ`, problem.Detail, name)
		if before, _, _ := strings.Cut(tc.sql, tc.at); tc.at != "" {
			assert.Equal(t, len([]rune(before))+1, problem.Position, name)
		}
	}
	physical := bay.Physical(t, "web")
	assert.Contains(t, post(t, bay.Admin, "SELECT * FROM "+physical).Want(t, http.StatusNotFound).Body, "There is no table")
	post(t, bay.Admin, "SELECT 1 IN "+physical).Want(t, http.StatusBadRequest)
}
