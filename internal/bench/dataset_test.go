package bench

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBodiesCoverTheInputAndSamplesLieInTheirRanges(t *testing.T) {
	for _, name := range []string{"services", "cluster", "wide"} {
		data, err := generateDataset(t.Context(), Options{Dir: t.TempDir(), Shape: name, Lines: linesPerBody + 5, Seed: 3})
		require.NoError(t, err)
		input, err := os.ReadFile(filepath.Join(data.dir, inputFile))
		require.NoError(t, err)

		require.Len(t, data.bodies, 2)
		first, last := data.bodies[0], data.bodies[1]
		assert.Equal(t, []int64{0, first.length, int64(len(input))}, []int64{first.offset, last.offset, last.offset + last.length})
		assert.Equal(t, linesPerBody, bytes.Count(input[:first.length], []byte("\n")))
		assert.Equal(t, byte('\n'), input[first.length-1])

		for _, c := range shapeNamed(name).classes {
			for round := range rounds {
				q := data.question(c, time.Hour, round)
				assert.NotContains(t, q.with(c.query), placeholder)
				assert.True(t, c.sample == "" || occursIn(t, input, q), "%s in round %d", c.name, round)
			}
		}

		_, err = loadDataset(data.dir)
		require.ErrorContains(t, err, "finished its ingest")
		require.NoError(t, data.finish())
		again, err := loadDataset(data.dir)
		require.NoError(t, err)
		data.bodies = nil
		assert.Equal(t, data, again)
	}
}

func occursIn(t *testing.T, input []byte, q question) bool {
	t.Helper()
	for text := range bytes.Lines(input) {
		if bytes.Contains(text, []byte(q.value)) {
			var line struct{ Timestamp time.Time }
			require.NoError(t, json.Unmarshal(text, &line))
			if !line.Timestamp.Before(q.from) && line.Timestamp.Before(q.to) {
				return true
			}
		}
	}
	return false
}
