package cli_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := io.WriteString(w, text)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return out.String()
}

func TestSendBringsTextBackLineForLine(t *testing.T) {
	b := newBay(t)
	lines := []string{"  first ", "", `{"msg":"stays text"}`, "\x1b[31mred"}
	for i := range 6000 { // more than one batch, and more than one page
		lines = append(lines, fmt.Sprintf("%d %s", i, strings.Repeat("word ", 150)))
	}
	got := b.run("", "send", "--format", "none", b.file("app.csv.gz", gzipped(t, strings.Join(lines, "\r\n"))))
	require.NoError(t, got.err)
	assert.Contains(t, got.stdout, "Sent 6,004 lines to "+b.table)
	assert.Empty(t, got.stderr)

	rows := b.rows()
	require.Equal(t, lines, messages(rows))
	host, err := os.Hostname()
	require.NoError(t, err)
	assert.Equal(t, []string{"app.csv", host}, []string{rows[0].Domain, rows[0].Host})
}

func TestSendTellsWhatAnInputIs(t *testing.T) {
	b := newBay(t)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("level\tmsg\r\ninfo\té\r\n")
	require.NoError(t, err)
	for _, stdin := range []string{"plain\n{\"msg\":\"line\"}", "{\n  \"msg\": \"pretty\"\n}\n", `[{"msg":"array"}]`, gzipped(t, "level;msg\ninfo;row\n"), wide, ""} {
		require.NoError(t, b.run(stdin, "send").err, stdin)
	}
	require.NoError(t, b.run("event,n\nforced,1\n", "send", "--format", "csv", "--domain", "shop").err)
	rows := b.rows()
	require.Equal(t, []string{"plain", "line", "pretty", "array", "row", "é", "forced"}, messages(rows))
	assert.Equal(t, "shop", rows[6].Domain)
}

func TestSendUsesTheMachinesZoneAndLinksToTheLines(t *testing.T) {
	b := newBay(t)
	t.Setenv("TZ", "Asia/Kathmandu")
	at := time.Now().Add(-3 * time.Hour).Truncate(time.Second).UTC()
	got := b.run(fmt.Sprintf(`{"time":%q}`, at.Add(5*time.Hour+45*time.Minute).Format(time.DateTime)), "send")
	require.NoError(t, got.err)
	assert.Equal(t, at, b.rows()[0].When())
	span := url.Values{"from": {at.Format(time.RFC3339)}, "to": {at.Add(time.Second).Format(time.RFC3339)}}
	assert.Contains(t, got.stdout, b.url+"/tables/"+b.table+"/search?"+span.Encode()+"\n")
}

func TestSendNamesTheFilesOwnLines(t *testing.T) {
	b := newBay(t)
	row := ",\"two\n" + strings.Repeat("lines ", 1000) + "\"\n"
	table := "Export\ntime,msg\n" + strings.Repeat(row, 800) + "soon,odd\n2001-01-01,old\n,last\n"
	long := `{"msg":"` + strings.Repeat("x", 9<<20) + `"}`
	got := b.run("", "send", b.file("a.csv", table), b.file("b.jsonl", "{\"msg\":\"first\"}\n"+long+"\n{broken\n{\"msg\":\"end\"}"))
	require.ErrorContains(t, got.err, "rejected 3 lines")
	assert.ErrorContains(t, got.err, "retention is too short for 1 line")
	for _, want := range []string{
		`a.csv: warning: Line 1: "Export"`, `a.csv: warning: Line 1603: the time "soon"`, "a.csv: line 1604: ",
		"b.jsonl: line 2: The line is longer", "b.jsonl: line 3: The JSON is not valid",
	} {
		assert.Contains(t, got.stderr, want)
	}
	assert.Equal(t, []string{"odd", "last", "first", "end"}, messages(b.rows())[800:])
}

func TestSendKeepsALargeArrayWhole(t *testing.T) {
	b := newBay(t)
	element := "  {\n    \"msg\": \"" + strings.Repeat("word ", 2000) + "\"\n  },\n"
	require.NoError(t, b.run("[\n"+strings.Repeat(element, 900)+"  {\"msg\": \"last\"}\n]\n", "send").err)
	got := messages(b.rows())
	require.Len(t, got, 901)
	assert.Equal(t, "last", got[900])
}

func TestSendFlushesASlowPipeAndStopsOnInterrupt(t *testing.T) {
	b := newBay(t)
	stdin, pipe := io.Pipe()
	defer pipe.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	done := make(chan outcome)
	go func() { done <- execute(ctx, stdin, nil, b.args("send")...) }()

	_, err := io.WriteString(pipe, "level,msg\ninfo,a\ninfo,\"b\n")
	require.NoError(t, err)
	require.Eventually(t, func() bool { return len(b.rows()) == 1 }, 20*time.Second, 200*time.Millisecond)
	// A write returns once it is read, so after the third the first has reached the batch.
	for _, text := range []string{"c\"\n", "info,", "unfinished"} {
		_, err = io.WriteString(pipe, text)
		require.NoError(t, err)
	}
	interrupt()
	require.ErrorContains(t, (<-done).err, "interrupted")
	assert.Equal(t, []string{"a", "b\nc"}, messages(b.rows()))
}

func TestSendLosesNothingBehindStrayBracketsAndQuotes(t *testing.T) {
	b := newBay(t)
	for _, tc := range []struct {
		format, text string
		// flushed counts the lines that are stored before the interrupt.
		flushed int
		want    []string
	}{
		{"json", "\x1b[31mstarting\n{\"msg\":\"a\"}\n", 1, []string{"a"}},
		{"csv", "level,msg\ninfo,\"stray\ninfo,b\n", 1, []string{"b"}},
		{"none", "c\rd\r", 2, []string{"c", "d"}},
		{"json", "[\n{\"msg\":\"e\"},\n{\"msg\":\"f\"},\n{\"msg\":[\"cu", 0, []string{"e", "f"}},
	} {
		before := len(b.rows())
		stdin, pipe := io.Pipe()
		ctx, interrupt := context.WithCancel(t.Context())
		done := make(chan outcome)
		go func() { done <- execute(ctx, stdin, nil, b.args("send", "--format", tc.format)...) }()
		for _, text := range []string{tc.text, " ", " "} {
			_, err := io.WriteString(pipe, text)
			require.NoError(t, err)
		}
		require.Eventually(t, func() bool { return len(b.rows()) == before+tc.flushed }, 20*time.Second, 100*time.Millisecond, tc.text)
		interrupt()
		require.ErrorContains(t, (<-done).err, "interrupted")
		assert.Equal(t, tc.want, messages(b.rows())[before:])
		pipe.Close()
	}
}

func TestSendRetriesWithoutDuplicating(t *testing.T) {
	b := newBay(t)
	var calls atomic.Int32
	front := b.proxy(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		switch calls.Add(1) {
		case 1:
			w.Header().Set("Retry-After", "1")
			http.Error(w, `{"detail":"Busy.\u001b[2J"}`, http.StatusServiceUnavailable)
		case 2: // the lines are stored, and the answer is lost
			server.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		default:
			server.ServeHTTP(w, r)
		}
	})
	got := b.run("a\nb\n", "send", "--url", front)
	require.NoError(t, got.err)
	assert.EqualValues(t, 3, calls.Load())
	assert.Contains(t, got.stderr, `Busy.\x1b[2J Waiting 1`)
	assert.Contains(t, got.stdout, "Sent 2 lines")
	assert.Equal(t, []string{"a", "b"}, messages(b.rows()))
}

func TestSendFailures(t *testing.T) {
	b := newBay(t)
	busy := b.proxy(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.WriteHeader(http.StatusTooManyRequests)
	})
	moved := b.proxy(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		http.Redirect(w, r, b.url+r.URL.Path, http.StatusTemporaryRedirect)
	})
	good := b.file("good.log", "a\n")
	for want, args := range map[string][]string{
		"no such file": {good, good + ".missing"}, "is a folder": {t.TempDir()}, "Mars": {"--tz", "Mars", good},
		"nginz": {"--format", "nginz", good}, "absent": {"--table", "absent", good}, "logbay login": {"--token", "wrong", good},
		"zip archive": {b.file("a.log", "PK\x03\x04\x14\x00")},
		"429":         {"--url", busy, "--retry-for", "300ms", good}, "redirects to": {"--url", moved, good},
	} {
		assert.ErrorContains(t, b.run("", "send", args...).err, want)
	}
	assert.Empty(t, b.rows())

	packed := gzipped(t, "whole\ncut")
	require.ErrorContains(t, b.run(packed[:len(packed)-4], "send").err, "stdin: The data is cut off")
	assert.Equal(t, []string{"whole"}, messages(b.rows()))
}
