package manifest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const withTable = "team: platform\ntables:\n  - name: logs\n    retention_days: 30\n"

// withAlerts has every key of a rule, as Get writes it.
const withAlerts = withTable + `channels:
  - name: hook
    type: webhook
alerts:
  - name: Drop
    table: logs
    kind: change
    compare_to: 7d
    window: 30s
    op: <
    threshold: -50
    lateness: 1h
    paused: true
  - name: Errors
    table: logs
    kind: ratio
    query: level:error
    total_query: path:/pay*
    metric: sum(n)
    by: [host, domain]
    every: 5m
    op: '>='
    threshold: 0.05
    recovery_threshold: 0
    for: 10m
    no_data: keep
    forget_after: 2d
    time: event
    delay: 30s
    severity: critical
    labels:
      tier: '1'
    description: Customers cannot pay.
    runbook: https://example.com/pay
    repeat: 4h
    channels: [hook]
  - name: Quiet
    table: logs
    kind: absence
`

func applyAlerts(test *testing.T) team {
	t := newTeam(test)
	plan := t.apply(strings.Replace(withAlerts, "type: webhook", "type: webhook\n    url: https://example.com/hook", 1), "")
	require.Equal(t, []string{"create table logs", "create channel hook", "create alert Drop", "create alert Errors", "create alert Quiet"}, steps(plan))
	return t
}

func TestRulesComeBackAsTheyWereApplied(test *testing.T) {
	t := applyAlerts(test)
	assert.Equal(t, withAlerts, t.file())
	respelt := strings.NewReplacer("[hook]", "[HOOK, hook]", "kind: absence", "kind: absence\n    window: 5m\n    by: []", "0.05", "5e-2").Replace(withAlerts)
	assert.Empty(t, t.plan(respelt, "prune=true").Changes)

	plan := t.apply(strings.NewReplacer("0.05", "0.1", "    repeat: 4h\n", "", "paused: true", "paused: false").Replace(withAlerts), "")
	require.Equal(t, []string{"update alert Drop", "update alert Errors"}, steps(plan))
	assert.Equal(t, []string{`repeat: "4h" → none`, "threshold: 0.05 → 0.1"}, plan.Changes[1].Details[:2])

	assert.Empty(t, t.plan(withTable, "prune=true").Changes, "a file that does not mention alerts")
	assert.Contains(t, t.plan(withTable+"alerts: []", "").Notes[0], "Drop is not in the file")
	assert.Contains(t, t.plan("{team: platform, tables: [{name: other}]}", "prune=true").Changes[1].Details, "warning: it is read by 3 alert rules")
	assert.Contains(t, t.mistakes(withTable+"channels: []", "prune=true")[0].Message, `"Errors" notifies`)
	assert.Equal(t, []string{"delete alert Drop", "delete alert Errors", "delete alert Quiet", "delete channel hook"},
		steps(t.apply(withTable+"channels: []\nalerts: []", "prune=true")))
}

func TestAFaultyRuleNamesItsKey(test *testing.T) {
	t := applyAlerts(test)
	for rule, key := range map[string]string{
		"table: logs":                                     "threshold",
		"table: logs, threshold: '1,5'":                   "threshold",
		"table: logs, threshold: NaN":                     "threshold",
		"table: logs, threshold: 1, paused: maybe":        "paused",
		"table: logs, threshold: 1, window: 5":            "window",
		"table: logs, threshold: 1, version: 5":           "version",
		"table: logs, threshold: 1, '-': 5":               "-",
		"table: logs, threshold: 1, metric: median":       "metric",
		"table: logs, threshold: 1, channels: [nosuch]":   "channels",
		"table: nosuch, threshold: 1":                     "table",
		"table: fresh, threshold: 1, query: 'a AND (b'":   "query",
		"table: logs, threshold: 1, total_query: 'a OR '": "total_query",
	} {
		mistakes := t.mistakes("{team: platform, tables: [{name: fresh}], alerts: [{name: new, "+rule+"}]}", "")
		if assert.Len(t, mistakes, 1, rule) {
			assert.Equal(t, "alerts[0]."+key, mistakes[0].Key, mistakes[0].Message)
		}
	}
	assert.Contains(t, t.mistakes(withAlerts+"  - {name: QUIET, table: logs, kind: absence}", "")[0].Message, "already on line")
}
