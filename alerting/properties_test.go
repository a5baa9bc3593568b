package alerting_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/alerting"
	"github.com/logbay/logbay/alerting/alertingtest"
)

var seed = flag.Uint64("seed", 1, "seed of the generated rules and lines") //nolint:gochecknoglobals // go test parses flags first

type generator struct{ *rand.Rand }

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) line(now time.Time) string {
	line := object{
		"msg": pick(g, "disk full", "timeout on pay", "all is well"), "level": pick(g, "info", "warn", "error"), "host": pick(g, "a", "b", `c "d" OR e*`, ""),
		"ts":   now.Add(-pick(g, 0, 0, 0, 7*time.Second, 25*time.Second, 20*time.Minute, -time.Hour)).Format(time.RFC3339Nano),
		"code": pick[any](g, 7, "7", "007", 7.5, true, "", nil, []any{7, "x"}), "took": pick[any](g, g.IntN(100), g.IntN(100), float64(g.IntN(400))/4, "12", "slow", nil),
	}
	text, _ := json.Marshal(line)
	return string(text)
}

func (g generator) rule(name string) object {
	rule := object{
		"name": name, "query": pick(g, "", "disk", "level>=warn", "timeout OR took>50", "-level:info"), "by": pick(g, nil, []string{"host"}, []string{"code"}, []string{"level", "code"}),
		"window": pick(g, "10s", "25s", "1m"), "every": pick(g, "5s", "10s"), "op": pick(g, ">", ">=", "<", "<="), "for": pick(g, "", "", "10s"),
		"metric": pick(g, "count", "count", "uniq(host)"), "threshold": 1 + g.IntN(3), "no_data": pick(g, "resolve", "keep", "fire"),
	}
	if g.IntN(2) == 0 {
		rule["metric"], rule["threshold"] = pick(g, "sum", "avg", "min", "max", "p50", "p99")+"(took)", 30+g.IntN(50)
	}
	if g.IntN(3) == 0 {
		rule["time"], rule["delay"] = "event", pick(g, "0s", "10s")
	}
	switch g.IntN(8) {
	case 0:
		rule["kind"] = "absence"
	case 1:
		rule["total_query"], rule["threshold"] = "*", 0.4
	case 2:
		rule["compare_to"], rule["threshold"] = "20s", 10
	}
	return rule
}

func TestProperties(t *testing.T) {
	w, g := newWorld(t), generator{rand.New(rand.NewPCG(*seed, 0))}
	w.pass(time.Minute) // so that no window predates the table
	started, rules := w.now(), map[string]alerting.Rule{}
	for i := range 24 {
		var rule alerting.Rule
		w.call(http.StatusCreated, http.MethodPost, "/alerts", spec(g.rule(fmt.Sprint("rule ", i)))).Decode(t, &rule)
		rules[rule.Name] = rule
	}
	for step := range 16 {
		if step == 8 { // a second generation, in which the fields are columns
			w.call(http.StatusOK, http.MethodPatch, "/tables/logs", object{"columns": []object{{"name": "took", "type": "float"}, {"name": "code", "type": "label"}}})
		}
		var lines []string
		for range pick(g, 0, 4, 12, 30) {
			lines = append(lines, g.line(w.now()))
		}
		w.send(lines...)
		w.pass(time.Duration(pick(g, 4, 5, 10, 10)) * time.Second)
	}

	compared := 0
	for _, message := range w.messages() {
		for _, alert := range message.Alerts[:min(2, len(message.Alerts))] {
			if rule := rules[alert.Labels["alertname"]]; rule.Kind == alerting.Threshold && alert.Annotations["value"] != "" {
				w.checkLink(rule, alert)
				compared++
			}
		}
	}
	assert.Greater(t, compared, 30)

	fired := 0
	for _, rule := range rules {
		var live, backtest struct{ Firings []alerting.Firing }
		delay, _ := time.ParseDuration(rule.Delay)
		period := "?from=" + started.Add(-delay).Format(time.RFC3339)
		w.call(http.StatusOK, http.MethodGet, alerting.RulePath(rule.ID)+"/history"+period, nil).Decode(t, &live)
		w.call(http.StatusOK, http.MethodGet, alerting.RulePath(rule.ID)+"/backtest"+period, nil).Decode(t, &backtest)
		assert.ElementsMatch(t, withoutLinks(live.Firings), withoutLinks(backtest.Firings), "%s, seed %d", rule.Condition, *seed)
		assert.Empty(t, w.get(alerting.RulePath(rule.ID)).Error, rule.Condition)
		fired += len(live.Firings)
	}
	assert.Greater(t, fired, 30)
}

// withoutLinks leaves out what depends on when it is made: a link reaches only as far as the table's newest line.
func withoutLinks(firings []alerting.Firing) []alerting.Firing {
	for i := range firings {
		firings[i].URL = ""
	}
	return firings
}

// checkLink asks the API for the metric of the lines that an alert's link shows.
func (w *world) checkLink(rule alerting.Rule, alert alertingtest.Alert) {
	link, err := url.Parse(alert.GeneratorURL)
	require.NoError(w.t, err)
	var answer struct{ Groups []struct{ Values []*float64 } }
	w.call(http.StatusOK, http.MethodGet, strings.Replace(link.RequestURI(), "/search", "/aggregate", 1), nil).Decode(w.t, &answer)
	value, err := strconv.ParseFloat(alert.Annotations["value"], 64)
	require.NoError(w.t, err)
	assert.Equal(w.t, &value, answer.Groups[0].Values[0], "%s %v %s", rule.Condition, alert.Labels, link)
}
