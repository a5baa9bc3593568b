package sample_test

import (
	"bytes"
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/sample"
)

func TestTheLastHourHoldsAnIncident(t *testing.T) {
	now := time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)
	levels, services := map[string]int{}, map[string]int{}
	total, errorsInIncident := 0, 0
	previous := now.Add(-time.Hour)
	for text := range bytes.Lines(sample.Lines(now)) {
		var line struct {
			Time           time.Time
			Level, Service string
		}
		require.NoError(t, json.Unmarshal(text, &line))
		require.WithinRange(t, line.Time, previous, now)
		previous = line.Time
		total++
		levels[line.Level]++
		services[line.Service]++
		if age := now.Sub(line.Time); line.Level == "error" && age > 13*time.Minute && age < 23*time.Minute {
			errorsInIncident++
		}
	}
	assert.InDelta(t, 5000, total, 2000)
	assert.Len(t, levels, 5)
	assert.Len(t, services, 7)
	assert.Greater(t, errorsInIncident, levels["error"]*9/10, "the incident must stand out")
}

func TestLinesRepeat(t *testing.T) {
	now := time.Now()
	first, second := sample.Lines(now), sample.Lines(now)
	assert.True(t, bytes.Equal(first, second), "a repeated request is matched to the first by line number")
}
