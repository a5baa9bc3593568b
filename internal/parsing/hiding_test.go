package parsing_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/models"
)

func TestWhatAHiddenFieldCameFromIsHidden(t *testing.T) {
	bay := apptest.New(t)
	admin := bay.Admin
	admin.Call(t, http.MethodPost, "/teams", map[string]any{"name": "others"}).Want(t, http.StatusCreated)
	outsider := bay.Member(t, "outsider@example.com", "others", "viewer")
	var manyKeys strings.Builder
	for i := range 2100 {
		fmt.Fprintf(&manyKeys, "{\"msg\":\"k%d=1\",\"n\":\"shown\"}\n", i)
	}

	for i, tc := range []struct{ name, steps, line, hidden string }{
		{"a preset", "", strings.Replace(accessLine(0), "- -", "- secret", 1) + "\n" + `{"n":"shown"}`, "user"},
		{"logfmt by itself", "", "who=secret n=shown", "who"},
		{"a core column", "", "host=secret n=shown", "host"},
		{"the kept line", `{"type":"grok","pattern":"%{WORD:who} %{WORD:n} %{WORD:message}"}`, "secret shown rest", "WHO"},
		{"a capture around it", `{"type":"regex","pattern":"(?<all>(?<who>\\w+)!) (?<n>.*)"}`, "secret! shown", "who"},
		{"another step's capture", `{"type":"regex","pattern":"(?<n>\\w+) (?<rest>.*)"},{"type":"logfmt"}`, "shown a who=secret", "who"},
		{"escapes, then a capture", `{"type":"logfmt"},{"type":"regex","pattern":"(?<n>\\w+) (?<rest>.*)"}`, `shown who="a\"secret" b=1`, "who"},
		{"a capture, then escapes", `{"type":"regex","pattern":"(?<n>\\w+) (?<rest>.*)"},{"type":"logfmt"}`, `shown who="a\"secret"`, "who"},
		{"escapes within a hidden capture", `{"type":"regex","pattern":"who=(?<raw>\\S+)"},{"type":"logfmt"}`, `who="a\"secret" n=shown`, "raw"},
		{"a preset's escapes", `{"type":"regex","if":"n:*","pattern":"who=.(?<raw>\\S+)"}`, `who="a\"secret" n=shown`, "who"},
		{"a part of a copy", `{"type":"logfmt"},{"type":"regex","field":"a","pattern":"(?<who>s\\w+)"},{"type":"regex","pattern":"(?<raw>sec\\w+)"}`, `a="\"secret" n=shown`, "who"},
		{"an array", `{"type":"regex","field":"a","pattern":"(?<raw>sec\\w+)"},{"type":"json","field":"a"}`, `{"a":"{\"who\":[\"secret\"],\"n\":\"shown\"}"}`, "who"},
		{"a capture after a removal", `{"type":"logfmt"},{"type":"remove","field":"who"},{"type":"regex","pattern":"(?<raw>who\\S+)"}`, "who=secret n=shown", "who"},
		{"a capture after a redaction", `{"type":"regex","pattern":"(?<who>sec\\w+)"},{"type":"redact"},{"type":"regex","pattern":"(?<raw>.*!)"}`, `{"msg":"secret! a@example.com","n":"shown"}`, "who"},
		{"a part of a field that is renamed later", `{"type":"logfmt","field":"a"},{"type":"rename","field":"a","to":"b"}`, `{"a":"who=secret","n":"shown"}`, "b"},
		{"a level's source", "", "lvl=secret n=shown", "lvl"},
		{"a value set under a condition", `{"type":"set","if":"status>=500","field":"class","value":"secret"}`, `{"status":503,"n":"shown"}`, "status"},
		{"a chain", `{"type":"json","field":"data"},{"type":"logfmt","field":"inner"}`, `{"data":"{\"inner\":\"who=secret\"}","n":"shown"}`, "wh*"},
		{"a renamed source", `{"type":"logfmt","field":"a"},{"type":"rename","field":"a","to":"b"}`, `{"a":"who=secret","n":"shown"}`, "who"},
		{"a renamed field", `{"type":"rename","field":"user","to":"u"}`, `{"user":{"name":"secret"},"n":"shown"}`, "user.name"},
		{"a removed field", `{"type":"logfmt"},{"type":"remove","field":"who"}`, "who=secret n=shown", "who"},
		{"a part of a hidden field", `{"type":"regex","field":"a","pattern":"(?<part>\\w+)"}`, `{"a":"secret!","n":"shown"}`, "a"},
		{"a source that fills a column", `{"type":"regex","field":"service","pattern":"(?<who>\\w+)"}`, `{"service":"secret!","n":"shown"}`, "who"},
		{"more names than are listed", `{"type":"logfmt"}`, manyKeys.String() + "who=secret", "who"},
	} {
		table := fmt.Sprint("t", i)
		admin.CreateTable(t, table, nil)
		admin.Call(t, http.MethodPut, "/tables/"+table+"/grants/others", map[string]any{"hidden_fields": []string{tc.hidden}}).Want(t, http.StatusCreated)
		setSteps(t, admin, table, tc.steps)
		send(t, admin, table, tc.line)
		setSteps(t, admin, table, "") // the stored lines are still what the steps made them
		assert.Contains(t, admin.Get(t, table, "search").Body, "secret", tc.name)
		seen := outsider.Get(t, table, "search").Want(t, http.StatusOK).Body
		assert.NotContains(t, seen, "secret", tc.name)
		assert.Contains(t, seen, "shown", tc.name)
		assert.Zero(t, outsider.Search(t, table, "secret OR *:secret").Total, tc.name)
	}

	admin.Call(t, http.MethodPut, "/tables/t1/grants/others", map[string]any{"hidden_fields": []string{"unrelated"}}).Want(t, http.StatusOK)
	assert.Equal(t, 1, outsider.Search(t, "t1", "secret").Total, "a field that was never extracted hides no message")

	admin.Call(t, http.MethodPut, "/tables/t0/grants/others", map[string]any{"hidden_fields": []string{"status"}}).Want(t, http.StatusOK)
	assert.Zero(t, outsider.Search(t, "t0", "level:info").Total, "an access line's level tells its status")
}

func TestAnErasureForgetsTheNamesThatItsLinesBrought(t *testing.T) {
	bay := apptest.New(t)
	admin := bay.Admin
	admin.CreateTable(t, "logs", nil)
	send(t, admin, "logs", "leakedname=1 who=a\nwho=b n=1")
	records := bay.Records(t)
	extracted := func() string {
		var table models.Table
		assert.NoError(t, records.Read(t.Context()).Take(&table, "name = ?", "logs").Error)
		return fmt.Sprint(table.Extractions)
	}
	require.Contains(t, extracted(), "leakedname")

	var preview struct{ Confirmation string }
	admin.Call(t, http.MethodPost, "/tables/logs/erasure-preview", map[string]any{"query": "who=a"}).Want(t, http.StatusOK).Decode(t, &preview)
	require.Less(t, admin.Call(t, http.MethodPost, "/tables/logs/erasures", map[string]any{"query": "who=a", "confirmation": preview.Confirmation}).Status, 300)
	require.Eventually(t, func() bool {
		return bay.RunJobs(t.Context()) == nil && !strings.Contains(extracted(), "leakedname")
	}, time.Minute, 50*time.Millisecond)
	assert.Contains(t, extracted(), "who", "a stored line still has it in its message")
}
