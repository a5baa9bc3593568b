package manifest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const withBoard = withTable + `dashboards:
  - name: Shop
    table: logs
    from: now-24h
    variables: [{field: host, default: [a]}]
    panels:
      - {kind: hits, query: 'level:error'}
      - kind: ranges
        metrics: [{metric: sum(bytes), transform: rate, scale: 8}]
        splits: [{field: ms, ranges: [{to: 0}, {from: 0, to: 0.5}]}]
      - {kind: markdown, markdown: "# On call\n\n- one"}
`

func TestBoardsComeBackAsTheyWereApplied(test *testing.T) {
	t := newTeam(test)
	require.Equal(t, []string{"create table logs", "create dashboard Shop"}, steps(t.apply(withBoard, "")))
	assert.Empty(t, t.plan(withBoard, "prune=true").Changes)
	assert.Empty(t, t.plan(t.file(), "prune=true").Changes)

	plan := t.apply(strings.NewReplacer("now-24h", "now-7d", "level:error", "timeout").Replace(withBoard), "")
	assert.Equal(t, []string{`from: "now-24h" → "now-7d"`, `panel p1 (Lines · timeout): query: "level:error" → "timeout"`}, plan.Changes[0].Details)

	assert.Equal(t, 13, t.mistakes(strings.Replace(withBoard, "sum(bytes)", "total", 1), "")[0].Line)
	assert.Contains(t, t.mistakes(strings.Replace(withBoard, "table: logs", "table: absent", 1), "")[0].Message, `"absent"`)
	assert.Empty(t, t.plan(withTable, "prune=true").Changes, "a file that does not mention boards")
	assert.Equal(t, []string{"delete dashboard Shop"}, steps(t.apply(withTable+"dashboards: []", "prune=true")))
}
