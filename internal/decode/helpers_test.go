package decode_test

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/record"
)

func now() time.Time { return time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC) }

// describe writes a line as `3 @time level= domain= host= "message" name=json`, without what is empty.
func describe(line *decode.Line) string {
	if line.Rejected != "" {
		return fmt.Sprintf("%d rejected: %s", line.Number, line.Rejected)
	}
	rec := line.Record
	out := fmt.Sprint(line.Number)
	if rec.Time != 0 {
		out += " @" + record.Row{Record: rec}.When().Format(time.RFC3339Nano)
	}
	for _, core := range [][2]string{{"level", rec.Level}, {"domain", rec.Domain}, {"host", rec.Host}} {
		if core[1] != "" {
			out += " " + core[0] + "=" + core[1]
		}
	}
	out += fmt.Sprintf(" %q", rec.Message)
	for _, field := range rec.Fields {
		if field.Kind == record.String {
			out += fmt.Sprintf(" %s=%q", field.Name, field.Text)
		} else {
			out += fmt.Sprintf(" %s=%s", field.Name, field.String())
		}
	}
	return out
}

func readAll(body io.Reader, opts decode.Options) (lines, warnings []string, err error) {
	opts.Now = now()
	warnings, err = decode.Read(body, opts, func(line *decode.Line) error {
		lines = append(lines, describe(line))
		return nil
	})
	return lines, warnings, err
}

func read(t *testing.T, contentType, body string) []string {
	t.Helper()
	lines, _, err := readAll(strings.NewReader(body), decode.Options{ContentType: contentType})
	require.NoError(t, err)
	return lines
}

func quote(text string) string {
	out, _ := json.Marshal(text)
	return string(out)
}
