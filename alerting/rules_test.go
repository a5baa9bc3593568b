package alerting_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/alerting"
)

func TestGroupsFireAndResolveOnTheirOwn(t *testing.T) {
	w := newWorld(t)
	w.rule(object{"by": []string{"host"}, "threshold": 1})
	w.minute("", from("a", "b")...)
	w.minute("firing b 3, firing a 2", from("a", "a", "b", "b", "b", "c")...)
	w.minute("resolved a 0", from("b", "b")...)
	w.minute("firing a 2, resolved b 1", from("a", "a", "b")...)
}

func TestMessageHoldsTheCause(t *testing.T) {
	w := newWorld(t)
	w.rule(object{
		"query": "checkout", "metric": "max(took)", "by": []string{"http.status"}, "threshold": 100,
		"severity": "critical", "labels": object{"tier": "web"}, "runbook": "https://wiki.example.com/slow",
	})
	w.send(
		`{"msg":"checkout slowest\u001b[31m\nof all","took":900,"http":{"status":500}}`, `{"msg":"checkout second","took":800,"http":{"status":"500"}}`,
		`{"msg":"checkout third","took":700,"http":{"status":500}}`, `{"msg":"checkout quick","took":1,"http":{"status":500}}`,
		`{"msg":"checkout of another group","took":5,"http":{"status":200}}`, `{"msg":"no match","took":999,"http":{"status":500}}`,
	)
	w.pass(time.Minute)
	messages := w.messages()
	require.Len(t, messages, 1)
	require.Len(t, messages[0].Alerts, 1)
	alert := messages[0].Alerts[0]
	assert.Equal(t, map[string]string{"alertname": "rule", "team": "platform", "severity": "critical", "tier": "web", "http_status": "500"}, alert.Labels)
	assert.Equal(t, "900", alert.Annotations["value"])
	assert.Equal(t, "The max(took) of “checkout” in logs over 1m is 900. It fires above 100.", alert.Annotations["summary"])
	assert.Regexp(t, `^\S+ took=900 checkout slowest ?of all\n\S+ took=800 checkout second\n\S+ took=700 checkout third$`, alert.Annotations["samples"])
	assert.Contains(t, fmt.Sprint(alert.Annotations), "/silences/new?alert=")
	assert.Contains(t, fmt.Sprint(alert.Annotations), "https://wiki.example.com/slow")
}

func TestForAndRecoveryThreshold(t *testing.T) {
	w := newWorld(t)
	path := w.rule(object{"threshold": 3, "recovery_threshold": 1, "for": "2m"})
	w.minute("", times(4, "x")...)
	assert.Equal(t, "pending", w.get(path).State)
	w.minute("", times(3, "x")...)
	assert.Equal(t, "ok", w.get(path).State, "a dip starts the wait again")
	w.minute("", times(4, "x")...)
	w.minute("", times(4, "x")...)
	w.minute("firing 5", times(5, "x")...)
	w.minute("", times(2, "x")...)
	w.minute("resolved 1", "x")
}

func TestNoDataMeansWhatTheRuleSays(t *testing.T) {
	for meaning, want := range map[string][3]string{
		"resolve": {"resolved", "", ""},
		"keep":    {"", "resolved 1", ""},
		"fire":    {"", "resolved 1", "firing"},
	} {
		t.Run(meaning, func(t *testing.T) {
			w := newWorld(t)
			w.send(`{"took":1}`)
			w.rule(object{"metric": "p99(took)", "threshold": 10, "no_data": meaning})
			w.minute("firing 20", `{"took":20}`)
			w.minute(want[0], `{"other":20}`)
			w.minute(want[1], `{"took":1}`)
			w.minute(want[2])
		})
	}
}

func TestAbsenceIsPerGroup(t *testing.T) {
	w := newWorld(t)
	w.rule(object{"kind": "absence", "by": []string{"host"}, "forget_after": "3m"})
	w.minute("", from("a", "b", "c")...)
	w.minute("firing b 0, firing c 0", from("a")...)
	w.minute("resolved b 1", from("a", "b")...)
	w.minute("", from("a", "b")...)
	w.minute("resolved c 0", from("a", "b")...)
	w.minute("", from("a", "b")...)
}

func TestRatio(t *testing.T) {
	w := newWorld(t)
	w.rule(object{"query": "level:error", "total_query": "*", "by": []string{"host"}, "threshold": 0.2})
	w.minute("firing a 0.25", slices.Concat(times(3, from("a")[0]), times(9, from("b")[0]), []string{`{"host":"a","level":"error"}`, `{"host":"b","level":"error"}`})...)
	w.minute("resolved a 0", from("a")...)
}

func TestChange(t *testing.T) {
	w := newWorld(t)
	w.rule(object{"compare_to": "2m", "op": "<=", "threshold": -50, "by": []string{"host"}})
	w.minute("", from("a", "a", "a", "a", "b")...)
	w.minute("", from("a", "b")...)
	w.minute("firing b -100, firing a -75", from("a")...)
	w.minute("resolved b 0, resolved a 100", from("a", "a", "b")...)
}

func TestChangeIsNotFromAWindowInWhichTheTableWasMade(t *testing.T) {
	w := newWorld(t)
	w.send("steady")
	w.rule(object{"window": "3m", "compare_to": "4m", "threshold": 20})
	for range 9 {
		w.minute("", "steady")
	}
	w.minute("firing 100", times(4, "more")...)
}

func TestPatchRefusesAKeyThatWouldBeDropped(t *testing.T) {
	w := newWorld(t)
	path := w.rule(nil)
	for key, value := range map[string]string{"total_query": "*", "compare_to": "1h", "delay": "2m"} {
		assert.Contains(t, w.call(http.StatusBadRequest, http.MethodPatch, path, object{key: value}).Body, "does not use "+key)
	}
	w.call(http.StatusOK, http.MethodPatch, path, object{"kind": "ratio", "total_query": "*", "time": "event", "delay": "2m"})
	w.call(http.StatusBadRequest, http.MethodPatch, path, object{"lateness": "1h"})
	w.call(http.StatusOK, http.MethodPatch, path, object{"kind": "threshold", "time": "arrival"})
}

func TestLateLinesCountButABackfillDoesNot(t *testing.T) {
	w := newWorld(t)
	w.rule(object{"window": "1h", "op": ">=", "threshold": 2})
	aged := func(age time.Duration) string {
		return fmt.Sprintf(`{"ts":%q}`, w.now().Add(-age).Format(time.RFC3339))
	}
	w.minute("", times(5, aged(16*time.Minute))...)
	w.minute("firing 2", aged(14*time.Minute), aged(-8*time.Hour))
}

func TestEventTimeWaitsForItsDelay(t *testing.T) {
	w := newWorld(t)
	w.rule(object{"time": "event", "delay": "2m"})
	stamped := fmt.Sprintf(`{"ts":%q}`, w.now().Format(time.RFC3339))
	w.minute("", stamped)
	w.minute("", stamped)
	w.minute("firing 3", stamped)
	w.minute("resolved 0", stamped)
}

func TestGroupsAreCappedVisibly(t *testing.T) {
	w := newWorld(t)
	path := w.rule(object{"by": []string{"host"}})
	lines := from("worst", "worst")
	for i := range alerting.MaxGroups + 5 {
		lines = append(lines, from(fmt.Sprint("h", i))...)
	}
	w.send(lines...)
	w.pass(time.Minute)
	messages := w.messages()
	require.Len(t, messages, 1)
	assert.Len(t, messages[0].Alerts, alerting.MaxAlerts)
	assert.Equal(t, "worst", messages[0].Alerts[0].Labels["host"])
	assert.Contains(t, fmt.Sprint(messages[0].Alerts[0].Annotations), "too many groups")
	assert.True(t, w.get(path).Capped)

	w.pass(time.Minute)
	assert.Equal(t, alerting.MaxAlerts, strings.Count(w.told(), "resolved"))
	assert.False(t, w.get(path).Capped)
}

func TestEditsLeaveNoIncidentOpen(t *testing.T) {
	w := newWorld(t)
	path := w.rule(object{"labels": object{"a": "1"}})
	w.minute("firing 1", "x")

	w.call(http.StatusOK, http.MethodPatch, path, object{"name": "renamed", "threshold": 1, "labels": object{"b": "2"}, "channels": []string{}})
	assert.Equal(t, map[string]string{"b": "2"}, w.get(path).Labels)
	w.minute("", "x", "x")
	w.pass(time.Minute)
	resolved := w.messages()[0].Alerts[0]
	assert.Equal(t, []string{"resolved", "rule", "1"}, []string{resolved.Status, resolved.Labels["alertname"], resolved.Labels["a"]})

	w.minute("", "x", "x")
	w.call(http.StatusOK, http.MethodPatch, path, object{"channels": []string{"HOOK"}})
	w.minute("firing 3", "x", "x", "x")
	w.call(http.StatusOK, http.MethodPatch, path, object{"paused": true})
	w.minute("resolved 3", "x", "x")
	w.call(http.StatusOK, http.MethodPatch, path, object{"paused": false})
	w.minute("firing 2", "x", "x")
	w.call(http.StatusConflict, http.MethodPatch, path, object{"version": 1})
	w.call(http.StatusConflict, http.MethodDelete, "/teams/platform/channels/hook", nil)
	w.call(http.StatusNoContent, http.MethodDelete, path, nil)
	w.minute("resolved 2", "x", "x")
}

func TestMistakesAreNamed(t *testing.T) {
	w := newWorld(t)
	w.send(`{"status":200}`)
	w.rule(object{"name": "Taken"})
	for want, changes := range map[string]object{
		"Give the rule a name":        {"name": " "},
		"already has a rule":          {"name": "taken"},
		"has no table":                {"table": "other"},
		"has no channel":              {"channels": []string{"nobody"}},
		"is not a metric":             {"metric": "median"},
		"The op must be":              {"op": "=="},
		"as its threshold":            {"threshold": nil},
		`"field":"threshold"`:         {"threshold": "5"},
		"Make forget_after longer":    {"kind": "absence", "by": []string{"host"}, "for": "2d"},
		"must be at most the":         {"recovery_threshold": 1},
		"Give every as":               {"every": "500ms"},
		"Give window as":              {"window": "soon"},
		"The runbook must be":         {"runbook": "javascript:alert(1)"},
		"cannot name a label":         {"labels": object{"a b": "c"}},
		"would both be the label a_b": {"by": []string{"a.b", "a_b"}},
		`"field":"total_query"`:       {"total_query": "(a"},
		"is not a time":               {"query": "timestamp>never"},
	} {
		answer := w.Admin.Call(t, http.MethodPost, "/alerts", spec(changes))
		assert.Contains(t, answer.Body, want)
		assert.Contains(t, []int{400, 404, 409, 422}, answer.Status, want)
	}
	var rule alerting.Rule
	w.call(http.StatusCreated, http.MethodPost, "/alerts", spec(object{"query": "staus>=500", "every": "5m"})).Decode(t, &rule)
	require.Len(t, rule.Warnings, 2)
	assert.Contains(t, rule.Warnings[0], `The nearest name is "status"`)
	assert.Contains(t, rule.Warnings[1], "misses the lines in between")
}

func TestBacktestChartsHistoryThatWasLoadedLater(t *testing.T) {
	w := newWorld(t)
	var lines []string
	for minute := range 600 {
		for host := range 400 { // more values than one answer holds
			lines = append(lines, fmt.Sprintf(`{"ts":%d,"host":"h%d"}`, w.now().Truncate(time.Minute).Unix()-int64(minute*60+30), host))
		}
	}
	w.send(append(lines, times(3, lines[100*400+7])...)...)
	var result alerting.Backtest
	w.call(http.StatusOK, http.MethodPost, "/alerts/backtest", spec(object{"by": []string{"host"}, "window": "2m", "threshold": 2})).Decode(t, &result)
	assert.Equal(t, []int{600, 400, 1}, []int{result.Windows, result.Groups, result.Fired})
	assert.Equal(t, "host=h7", result.Firings[0].Group)
	assert.Equal(t, 2*time.Minute, result.Firings[0].EndsAt.Sub(result.Firings[0].StartsAt))
	assert.Equal(t, "host=h7", result.Series[0].Group)
	assert.Contains(t, result.Series[0].Values, new(5.0))
	assert.Contains(t, w.call(http.StatusOK, http.MethodGet, result.Firings[0].URL, nil).Body, `"total":5`)
}
