package bench

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

const (
	adminEmail = "bench@example.com"
	tableName  = "bench"
	tablePath  = "/api/v1/tables/" + tableName
)

// logbay is the system under test, reached only through its public API.
type logbay struct {
	*server
	session, ingestToken string
}

func startLogbay(ctx context.Context, executable string, data dataset, flags ...string) (*logbay, error) {
	s, err := launch{
		name: "logbay", executable: executable, readyPath: "/readyz",
		args: func(dataDir, address string) []string {
			return append([]string{"serve", "--data", dataDir, "--listen", address, "--allow-destination", "127.0.0.1/32"}, flags...)
		},
		env: []string{"LOGBAY_ADMIN_EMAIL=" + adminEmail, "LOGBAY_ADMIN_PASSWORD=" + data.Password},
	}.start(ctx, data.dir)
	if err != nil {
		return nil, err
	}
	l := &logbay{server: s}
	if err := l.signIn(ctx, adminEmail, data.Password); err != nil {
		s.stop()
		return nil, err
	}
	return l, nil
}

func (l *logbay) signIn(ctx context.Context, email, password string) (err error) {
	l.session, err = l.post(ctx, "/api/v1/login", map[string]string{"email": email, "password": password})
	return err
}

// post returns the token in the answer, if it has one.
func (l *logbay) post(ctx context.Context, path string, fields any) (string, error) {
	var reply struct{ Token string }
	err := l.exchange(ctx, http.MethodPost, path, fields, &reply)
	return reply.Token, err
}

func (l *logbay) exchange(ctx context.Context, method, path string, fields, reply any) error {
	body, err := json.Marshal(fields)
	if err == nil {
		_, err = l.decode(ctx, request{method: method, path: path, token: l.session, contentType: "application/json", body: bytes.NewReader(body)}, reply)
	}
	return err
}

// prepare makes the table as a newcomer would, with only a name and a team.
func (l *logbay) prepare(ctx context.Context) error {
	if _, err := l.post(ctx, "/api/v1/teams", map[string]string{"name": tableName}); err != nil {
		return err
	}
	if _, err := l.post(ctx, "/api/v1/tables", map[string]string{"name": tableName, "team": tableName}); err != nil {
		return err
	}
	return l.makeToken(ctx)
}

func (l *logbay) makeToken(ctx context.Context) (err error) {
	l.ingestToken, err = l.post(ctx, tablePath+"/tokens", map[string]string{"name": rand.Text()})
	return err
}

func (l *logbay) send(ctx context.Context, lines io.Reader) error {
	var reply struct {
		Rejected int
		Errors   json.RawMessage
	}
	_, err := l.decode(ctx, request{method: http.MethodPost, path: tablePath + "/ingest", token: l.ingestToken, contentType: "application/x-ndjson", body: lines}, &reply)
	if err == nil && reply.Rejected > 0 {
		return fmt.Errorf("%d lines were rejected: %.500s", reply.Rejected, reply.Errors)
	}
	return err
}

func (l *logbay) searchable(ctx context.Context, w window) (int, error) {
	a, err := l.ask(ctx, question{class: class{metric: "count"}, window: w})
	return int(a.total), err
}

func (l *logbay) ask(ctx context.Context, q question) (answer, error) {
	r := request{method: http.MethodGet, token: l.session, query: q.parameters()}
	r.query.Set("q", q.with(q.query))
	if q.metric == "" {
		r.path = tablePath + "/search"
		r.query.Set("limit", strconv.Itoa(pageRows))
	} else {
		r.path = tablePath + "/aggregate"
		r.query.Set("metric", q.metric)
		if q.by != "" {
			r.query.Set("by", q.by)
			r.query.Set("limit", strconv.Itoa(q.limit))
		}
	}
	var reply struct {
		Rows      []struct{ Timestamp time.Time }
		Total     float64
		Histogram struct{ Interval string }
		Groups    []struct{ Values []float64 }
		Stats     struct{ Cached, Sampled bool }
	}
	took, err := l.decode(ctx, r, &reply)
	if err != nil {
		return answer{}, err
	}
	if reply.Stats.Cached || reply.Stats.Sampled {
		return answer{}, fmt.Errorf("%w: Logbay's answer was cached or sampled", errVoid)
	}
	a := answer{took: took, total: reply.Total, rows: len(reply.Rows) + len(reply.Groups), interval: reply.Histogram.Interval}
	for _, row := range reply.Rows {
		a.times = append(a.times, row.Timestamp.UnixNano())
	}
	for _, group := range reply.Groups {
		for _, value := range group.Values {
			a.total += value
		}
	}
	return a, nil
}
