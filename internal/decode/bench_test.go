package decode_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/decode"
)

// bodies returns that many typical lines in each kind of body.
func bodies(lines int) map[string]string {
	var jsonBody, csvBody, textBody strings.Builder
	csvBody.WriteString("timestamp,level,service,host,message,trace_id,duration_ms\n")
	for i := range lines {
		message := fmt.Sprintf("order %d reserved in %dms via /api/v2/orders/%d", 10_000_000+i*7919, i%300, i%5000)
		fmt.Fprintf(&jsonBody, `{"timestamp":"2027-01-04T10:%02d:00.%03dZ","level":"INFO","service":"hotel","host":"hotel-%02d","message":%q,`+
			`"trace_id":"%032x","user_id":"u%d","duration_ms":%d.5,"logger":"com.example.hotel.roomHandler","thread":"worker-%d",`+
			`"hotel":{"shard":%d,"cached":true}}`+"\n", i%60, i%1000, i%8, message, i, i%9973, i%300, i%32, i%16)
		fmt.Fprintf(&csvBody, "2027-01-04 10:%02d:00,INFO,hotel,hotel-%02d,%q,%032x,%d.5\n", i%60, i%8, message, i, i%300)
		fmt.Fprintf(&textBody, "2027-01-04 10:%02d:00 INFO %s\n", i%60, message)
	}
	return map[string]string{decode.JSON: jsonBody.String(), decode.CSV: csvBody.String(), decode.Text: textBody.String()}
}

func discard(tb testing.TB, contentType, body string) {
	tb.Helper()
	_, err := decode.Read(strings.NewReader(body), decode.Options{ContentType: contentType, Now: now()}, func(*decode.Line) error { return nil })
	require.NoError(tb, err)
}

func BenchmarkRead(b *testing.B) {
	const lines = 20_000
	for contentType, body := range bodies(lines) {
		b.Run(contentType, func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(body)))
			for b.Loop() {
				discard(b, contentType, body)
			}
			b.ReportMetric(float64(b.N*lines)/b.Elapsed().Seconds(), "lines/s")
		})
	}
}

func TestLinesDoNotAllocate(t *testing.T) {
	const lines = 5000
	for contentType, body := range bodies(lines) {
		assert.Less(t, testing.AllocsPerRun(1, func() { discard(t, contentType, body) }), float64(lines/10), contentType)
	}
}
