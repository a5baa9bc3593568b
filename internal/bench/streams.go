package bench

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

const (
	// exportSpan holds a quarter of the lines: enough that memory would show if it grew with them.
	exportSpan = 6 * time.Hour
	tailWait   = time.Minute
)

func (l *logbay) exportRate(ctx context.Context, data dataset, format string) (string, error) {
	span := window{data.End.Add(-exportSpan), data.End}
	want, err := l.searchable(ctx, span)
	if err != nil {
		return "", err
	}
	query := span.parameters()
	query.Set("format", format)
	started := time.Now()
	body, err := l.open(ctx, request{method: http.MethodGet, path: tablePath + "/export", token: l.session, query: query})
	if err != nil {
		return "", err
	}
	defer body.Close()
	// A row starts with its time, and the further lines of a stack trace in a CSV cell do not.
	rows, lines := 0, bufio.NewScanner(body)
	lines.Buffer(make([]byte, 1<<20), 1<<20)
	for lines.Scan() {
		if line := lines.Bytes(); bytes.HasPrefix(line, []byte("{")) || bytes.HasPrefix(line, []byte("20")) {
			rows++
		}
	}
	if err := lines.Err(); err != nil {
		return "", err
	}
	if rows != want {
		return "", fmt.Errorf("%w: Logbay exported %d rows of %d", errVoid, rows, want)
	}
	rate := int64(float64(rows) / time.Since(started).Seconds())
	return fmt.Sprintf("%s rows a second, over %s rows", humanize.Comma(rate), humanize.Comma(int64(rows))), nil
}

// tailDelay sends a line to an open tail. The line is stamped after the data's end, so no search counts it.
func (l *logbay) tailDelay(ctx context.Context) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, tailWait)
	defer cancel()
	events, err := l.open(ctx, request{method: http.MethodGet, path: tablePath + "/tail", token: l.session})
	if err != nil {
		return 0, err
	}
	defer events.Close()
	mark, started := rand.Text(), time.Now()
	if _, err := l.do(ctx, request{method: http.MethodPost, path: tablePath + "/ingest", token: l.session, contentType: "text/plain", body: strings.NewReader(mark)}); err != nil {
		return 0, err
	}
	lines := bufio.NewScanner(events)
	for lines.Scan() {
		if strings.Contains(lines.Text(), mark) {
			return time.Since(started), nil
		}
	}
	return 0, cmp.Or(lines.Err(), io.ErrUnexpectedEOF)
}
