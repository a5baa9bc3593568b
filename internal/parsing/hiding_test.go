package parsing_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/logbay/logbay/internal/app/apptest"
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
}
