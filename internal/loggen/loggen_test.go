package loggen_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/loggen"
)

// Published figures name a seed, so the bytes that a seed gives must never change.
func TestShapesAreValidAndNeverChange(t *testing.T) {
	options := loggen.Options{Lines: 20_000, Seed: 7, Span: 24 * time.Hour, End: time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)}
	for name, tc := range map[string]struct {
		write  func(io.Writer, loggen.Options) error
		sha256 string
	}{
		"services": {loggen.Services, "7ecdca8a1feef6ce31ab5da9936a89bc70bd373272e1b60e8bebac8024c555ba"},
		"cluster":  {loggen.Cluster, "24c38f466f1424594ab5a1b58a04cfa194d6a92e165d67f5716dee608b337b49"},
		"wide":     {loggen.Wide, "c9d5c5bc6f65747725902447c216bbc48d8cb87d3b85dcc8b5a71d25f0bf114a"},
	} {
		t.Run(name, func(t *testing.T) {
			var out bytes.Buffer
			require.NoError(t, tc.write(&out, options))

			count, previous := 0, options.End.Add(-options.Span)
			for text := range bytes.Lines(out.Bytes()) {
				var line struct {
					Timestamp time.Time
					Message   string
				}
				require.NoError(t, json.Unmarshal(text, &line))
				require.WithinRange(t, line.Timestamp, previous, options.End)
				require.NotEmpty(t, line.Message)
				require.NotContains(t, line.Message, "{")
				count, previous = count+1, line.Timestamp
			}
			require.Equal(t, options.Lines, count)
			require.Equal(t, tc.sha256, fmt.Sprintf("%x", sha256.Sum256(out.Bytes())))
		})
	}
}
