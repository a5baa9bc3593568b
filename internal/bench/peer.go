package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// peer is VictoriaLogs.
type peer struct{ *server }

func startPeer(ctx context.Context, executable string, data dataset) (*peer, error) {
	l := launch{
		name: "peer", executable: executable, readyPath: "/health",
		args: func(dataDir, address string) []string {
			return []string{"-storageDataPath=" + dataDir, "-httpListenAddr=" + address, "-retentionPeriod=30d", "-search.maxQueryDuration=5m", "-search.maxQueueDuration=5m"}
		},
	}
	if _, err := os.Stat(filepath.Join(data.dir, l.name)); err != nil && data.bodies == nil {
		return nil, fmt.Errorf("the run in %s had no peer; leave out --peer or --reuse", data.dir)
	}
	s, err := l.start(ctx, data.dir)
	return &peer{s}, err
}

// peerVersion is empty for a plain go build, which is not stamped with one.
func peerVersion(ctx context.Context, executable string) string {
	said, _ := exec.CommandContext(ctx, executable, "-version").Output()
	return strings.TrimSpace(string(said))
}

func (*peer) prepare(context.Context) error { return nil }

func (p *peer) send(ctx context.Context, lines io.Reader) error {
	_, err := p.do(ctx, request{
		method: http.MethodPost, path: "/insert/jsonline", contentType: "application/stream+json", body: lines,
		query: peerFields(),
	})
	return err
}

// peerFields tells the peer which keys of a JSON line are its time, its message and its stream.
func peerFields() url.Values {
	return url.Values{"_time_field": {"timestamp"}, "_msg_field": {"message"}, "_stream_fields": {"service"}}
}

// searchable flushes first, so that the peer is not charged for waiting on its timer.
func (p *peer) searchable(ctx context.Context, w window) (int, error) {
	if _, err := p.do(ctx, request{method: http.MethodPost, path: "/internal/force_flush"}); err != nil {
		return 0, err
	}
	a, err := p.ask(ctx, question{class: class{metric: "count"}, window: w}, form{text: "* | stats count() v"}, "")
	return int(a.total), err
}

// form is one way to put a question to the peer.
type form struct {
	text string
	// sorted takes the newest rows with a sort pipe, instead of the limit parameter.
	sorted bool
}

func (f form) String() string {
	if f.sorted {
		return fmt.Sprintf("%s | sort by (_time desc) limit %d", f.text, pageRows)
	}
	return f.text
}

func peerForms(c class) []form {
	var forms []form
	for _, text := range c.forms {
		forms = append(forms, form{text: text})
		if c.metric == "" {
			forms = append(forms, form{text: text, sorted: true})
		}
	}
	return forms
}

// ask gets a page by two requests sent together, or an aggregation by one. The histogram
// has the given step, and is spared the split by level that Logbay's has.
func (p *peer) ask(ctx context.Context, q question, f form, step string) (answer, error) {
	get := func(path, query string) request {
		return request{method: http.MethodGet, path: "/select/logsql/" + path, query: url.Values{
			"query": {q.with(query)},
			"start": {q.from.Format(time.RFC3339Nano)},
			"end":   {q.to.Add(-time.Nanosecond).Format(time.RFC3339Nano)}, // its end is inclusive
		}}
	}
	rowsRequest, hitsRequest := get("query", f.String()), get("hits", f.text)
	hitsRequest.query.Set("step", step)
	isPage := q.metric == ""
	if isPage && !f.sorted {
		rowsRequest.query.Set("limit", fmt.Sprint(pageRows))
	}

	var rows, hits []byte
	var requests errgroup.Group
	started := time.Now()
	requests.Go(func() (err error) { rows, err = p.do(ctx, rowsRequest); return err })
	if isPage {
		requests.Go(func() (err error) { hits, err = p.do(ctx, hitsRequest); return err })
	}
	if err := requests.Wait(); err != nil {
		return answer{}, err
	}
	took := time.Since(started)
	a, err := readPeerAnswer(rows, hits)
	a.took = took
	return a, err
}

// readPeerAnswer takes an aggregation's rows, or a page's rows and hits.
func readPeerAnswer(rows, hits []byte) (answer, error) {
	var a answer
	for line := range bytes.Lines(rows) {
		var row struct {
			Time  time.Time `json:"_time"`
			Value float64   `json:"v,string"`
		}
		if err := json.Unmarshal(line, &row); err != nil {
			return a, fmt.Errorf("read the peer's row %.200q: %w", line, err)
		}
		a.rows++
		if hits == nil {
			a.total += row.Value
		} else {
			a.times = append(a.times, row.Time.UnixNano())
		}
	}
	if hits == nil {
		return a, nil
	}
	var histogram struct{ Hits []struct{ Total float64 } }
	err := json.Unmarshal(hits, &histogram)
	for _, series := range histogram.Hits {
		a.total += series.Total
	}
	return a, err
}
