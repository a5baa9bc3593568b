package kibana

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/fault"
)

// FuzzConvert holds that any file, and any ES|QL, gives boards or a clear refusal.
func FuzzConvert(f *testing.F) {
	f.Add(`{"type":"visualization","attributes":{"visState":{"type":"pie","aggs":[{"type":"count","schema":"metric"},{"type":"terms","params":{"field":"a","include":"x.*"}}]}}}`)
	f.Add(`{"type":"dashboard","attributes":{"sections":[{"gridData":{"i":"s"}}],"panelsJSON":[{"type":"links","gridData":{"sectionId":"s"},"embeddableConfig":{"links":[{}]}}]}}`)
	f.Add(`FROM a | WHERE b NOT IN (1, "x") OR c > NOW() - 1 day | EVAL d = CASE(b LIKE "x*", "y", "z") | STATS e = SUM(f) / 2 WHERE g IS NULL BY d, BUCKET(@timestamp, 1 hour) | SORT e DESC`)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := convert(strings.NewReader(text), Request{Table: "logs"}, time.Now(), &Report{}); err != nil {
			require.NotEqual(t, fault.Internal, fault.From(err).Code, err)
		}
		c := (&export{}).newConversion(time.Now())
		_, _ = c.timelion(text, "", chart{})
		if ch, err := c.esql(text, nil); err == nil {
			_, _ = c.finish(ch)
		}
	})
}
