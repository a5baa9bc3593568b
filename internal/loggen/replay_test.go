package loggen_test

import (
	"bytes"
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/loggen"
)

func TestReplayRepeatsLinesWithNewTimesAndIds(t *testing.T) {
	options := loggen.Options{Lines: 3000, Seed: 7, Span: 70 * time.Second, End: time.Date(2027, 1, 4, 0, 0, 30, 0, time.UTC)}
	replay, err := loggen.NewReplay(loggen.Services, options, 1000)
	require.NoError(t, err)
	all := replay.Append(nil, 0, options.Lines)
	assert.Equal(t, all, replay.Append(replay.Append(nil, 0, 1234), 1234, options.Lines), "wherever it is cut")

	type line struct {
		Timestamp time.Time
		Host      string
		Trace     string `json:"trace_id"`
	}
	var lines []line
	for text := range bytes.Lines(all) {
		var l line
		require.NoError(t, json.Unmarshal(text, &l))
		require.Equal(t, options.TimeOf(len(lines)).Truncate(time.Millisecond), l.Timestamp)
		lines = append(lines, l)
	}
	require.Len(t, lines, options.Lines)
	for i := range 999 {
		require.Equal(t, lines[i].Host, lines[i+1000].Host)
		require.NotEqual(t, lines[i].Trace, lines[i+1000].Trace)
		require.Equal(t, lines[i].Trace == lines[i+1].Trace, lines[i+2000].Trace == lines[i+2001].Trace)
	}
}

func BenchmarkReplay(b *testing.B) {
	replay, err := loggen.NewReplay(loggen.Services, loggen.Options{Lines: 100_000_000, Span: 7 * 24 * time.Hour, End: time.Now()}, 100_000)
	require.NoError(b, err)
	var body []byte
	for n := 0; b.Loop(); n += 1000 {
		body = replay.Append(body[:0], n, n+1000)
	}
}
