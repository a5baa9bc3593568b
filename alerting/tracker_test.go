package alerting

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/models"
)

func TestGroupMissingFromACappedWindowResolvesOnlyIfItMustHave(t *testing.T) {
	for op, tc := range map[string]struct {
		firesAt, worstLeftOut float64
		resolved              int
	}{">": {9, 1, 1}, ">=": {9, 5, 0}, "<": {1, 9, 0}} {
		p, err := compile(models.AlertRule{Definition: Complete(models.AlertDefinition{Table: "logs", By: []string{"host"}, Op: op, Threshold: new(5.0)})})
		require.NoError(t, err)
		groups, by := newTracker(p, nil), []string{"a"}
		require.Len(t, groups.step(observation{end: 60, readings: []reading{{p.fingerprint(by), by, &tc.firesAt}}, otherwise: new(0.0)}, doubt{}), 1)
		assert.Len(t, groups.step(observation{end: 120, otherwise: new(0.0), capped: true, worstLeftOut: &tc.worstLeftOut}, doubt{}), tc.resolved, op)
	}
}
