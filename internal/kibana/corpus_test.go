package kibana

import (
	"flag"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var exports = flag.String("exports", "", "a pattern of paths to Kibana exports, whose panels are to be counted") //nolint:gochecknoglobals // a test's flag

// TestShareOfPanelsThatConvert logs each change and each skipped panel, and then the counts.
func TestShareOfPanelsThatConvert(t *testing.T) {
	if *exports == "" {
		t.Skip("name some Kibana exports, as in -exports '/tmp/kibana/*.ndjson'")
	}
	paths, err := filepath.Glob(*exports)
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	var boards int
	all, withoutMaps := map[Status]int{}, map[Status]int{}
	for _, path := range paths {
		file, err := os.Open(path)
		require.NoError(t, err)
		drafts, err := convert(file, Request{Table: "logs"}, time.Now(), &Report{})
		assert.NoError(t, err, path)
		require.NoError(t, file.Close())
		for _, d := range drafts {
			boards++
			for _, panel := range d.report.Panels {
				if all[panel.Status]++; !panel.Map {
					withoutMaps[panel.Status]++
				}
				for _, text := range append(panel.Changes, panel.Reason) {
					if text != "" {
						t.Logf("%s\t%s\t%s\t%s", filepath.Base(path), panel.Type, panel.Status, text)
					}
				}
			}
		}
	}
	share := func(label string, counts map[Status]int) float64 {
		converted := counts[Converted] + counts[Changed]
		share := float64(converted) / float64(converted+counts[Skipped])
		t.Logf("%d dashboards, %s: %d of %d panels convert (%.1f%%), %d of them with changes", boards, label, converted, converted+counts[Skipped], 100*share, counts[Changed])
		return share
	}
	share("with maps", all)
	assert.GreaterOrEqual(t, share("without maps", withoutMaps), 0.95)
}
