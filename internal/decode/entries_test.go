package decode_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/decode"
)

func entrySamples() []string {
	return []string{
		"plain",
		"   indented, after a line without a time",
		"Error: disk full",
		"2027-01-04 10:00:00 ERROR failed\njava.lang.IllegalStateException: two\nlines\n\tat a.B.c(B.java:1)\nCaused by: java.io.IOException\n\t... 3 more",
		"java.lang.NullPointerException\n\tat a.B.c(B.java:1)",
		"2027-01-04 10:00:00 ERROR failed\norg.apache.cxf.interceptor.Fault: refused\n\tat a.B.c(B.java:1)",
		`10.0.0.1 - - [04/Jan/2027:10:00:00 +0000] "GET / HTTP/1.1" 200 5`,
		"ERROR:root:failed\nTraceback (most recent call last):\n  File \"a.py\", line 1, in f\n    1/0\nZeroDivisionError: division by zero\n\n" +
			"During handling of the above exception, another exception occurred:\n\nTraceback (most recent call last):\n  File \"a.py\", line 3\nmy.Problem: no",
		"Traceback (most recent call last):\n  File \"b.py\", line 1\n    {ERROR: 1}\nKeyboardInterrupt",
		" INFO right-aligned",
		" WARN right-aligned",
		"panic: boom\n\ngoroutine 1 [running]:\nmain.(*T).run(0x1, {0x2, 0x3})\n\t/a/b.go:5 +0x1d\ncreated by main.main in goroutine 1\n\t/a/b.go:9\nexit status 2",
		"TypeError: x is not a function\n    at f (/a.js:1:2)\n    at /a.js:3:4",
		"2027-01-04T10:00:00Z config: {\n  \"a\": 1\n}",
		`{"message":"json"}`,
		`  {"message":"indented json"}`,
		"last",
	}
}

func rawLines(t *testing.T, body string) (raws []string) {
	t.Helper()
	_, err := decode.Read(strings.NewReader(body), decode.Options{}, func(line *decode.Line) error {
		raws = append(raws, string(line.Raw))
		return nil
	})
	require.NoError(t, err)
	return raws
}

func TestStackTracesAreJoined(t *testing.T) {
	assert.Equal(t, entrySamples(), rawLines(t, strings.Join(entrySamples(), "\n")))
	assert.Equal(t, entrySamples(), rawLines(t, "\n"+strings.Join(entrySamples(), "\n\n")+"\n \n"))
	assert.Equal(t, []string{`1 "a"`, `3 "b\n\tat c.D(e)"`, `5 "f"`}, read(t, decode.Text, "a\r\n\r\nb\r\n\tat c.D(e)\r\nf"))
}

func TestAnEndlessTraceIsCutAndNothingIsLost(t *testing.T) {
	body := "failed" + strings.Repeat("\n\tat a.B.c(B.java:1)", 300_000)
	raws := rawLines(t, body)
	assert.Len(t, raws, len(body)/decode.MaxEntryBytes+1)
	assert.Equal(t, body, strings.Join(raws, "\n"))
}

// FuzzTextCuts holds the splitter to the reader: the pieces of a stream give the entries that the whole gives.
func FuzzTextCuts(f *testing.F) {
	for _, size := range []uint8{0, 6, 200} {
		f.Add(strings.Join(entrySamples(), "\n"), size)
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		const mark = "\ufeff" // so that no piece is taken for another encoding
		stream := strings.ReplaceAll(text, "\r", "")
		splitter := decode.NewSplitter(decode.Text, stream)
		var raws []string
		from := 0
		for at := 0; at < len(stream); at += int(size) + 1 {
			if cut, found := splitter.Scan([]byte(stream[at:min(at+int(size)+1, len(stream))])); found {
				raws, from = append(raws, rawLines(t, mark+stream[from:at+cut])...), at+cut
			}
		}
		assert.Equal(t, rawLines(t, mark+stream), append(raws, rawLines(t, mark+stream[from:])...))
	})
}
