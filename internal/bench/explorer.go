package bench

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"time"
)

// explorerCall is a request that the search page makes beside its search. The peer has nothing like most of them.
type explorerCall struct {
	name, path string
	query      url.Values
}

func explorerCalls(s shape) []explorerCall {
	asking := func(query string) url.Values { return url.Values{"q": {query}} }
	return []explorerCall{
		{"the page, with rows and histogram", "/tables/" + tableName + "/search", asking("")},
		{"completion of a name", tablePath + "/complete", asking("ho")},
		{"completion of a value", tablePath + "/complete", asking("level=error host=")},
		{"completion of a value that no line has", tablePath + "/complete", asking("host=nowhere")},
		{"context", tablePath + "/context", url.Values{"id": {placeholder}}},
		{"side bar", tablePath + "/facets", asking("")},
		{"side bar of a word", tablePath + "/facets", asking(s.commonWord)},
		{"patterns", tablePath + "/patterns", asking("")},
		{"patterns of errors", tablePath + "/patterns", asking("level=error")},
		{"what changed", tablePath + "/changes", asking("")},
		{"hints for a word that no line has", tablePath + "/hints", asking("nowhere")},
	}
}

// measureExplorer times the calls over 24 hours, then an export and a tail.
func (r *run) measureExplorer(ctx context.Context) error {
	l, data, rows := r.ours, r.data, []row{cells("measure", "Logbay")}
	add := func(name, value string) {
		r.progress.Printf("%s: %s", name, value)
		rows = append(rows, cells(name, value))
	}
	for _, call := range explorerCalls(shapeNamed(data.Shape)) {
		took, err := medianOfRounds(func(round int) (time.Duration, error) { return l.timeCall(ctx, call, data, round) })
		if err != nil {
			return fmt.Errorf("%s: %w", call.name, err)
		}
		add(call.name, milliseconds(took.Seconds())+" ms")
	}
	for _, format := range []string{"ndjson", "csv"} {
		rate, err := l.exportRate(ctx, data, format)
		if err != nil {
			return fmt.Errorf("export as %s: %w", format, err)
		}
		add("export as "+format, rate)
	}
	memory, _ := l.peakMemory()
	add("peak resident memory of the server by then", mebibytes(memory))
	took, err := medianOfRounds(func(int) (time.Duration, error) { return l.tailDelay(ctx) })
	if err != nil {
		return fmt.Errorf("tail: %w", err)
	}
	add("from sending a line to seeing it in a tail", milliseconds(took.Seconds())+" ms")
	r.writeTable("The explorer over 24 h", rows)
	return nil
}

// medianOfRounds leaves out the first round, which warms up.
func medianOfRounds(measure func(round int) (time.Duration, error)) (time.Duration, error) {
	times := make([]time.Duration, rounds)
	for round := range times {
		var err error
		if times[round], err = measure(round); err != nil {
			return 0, err
		}
	}
	return median(times[1:]), nil
}

func (l *logbay) timeCall(ctx context.Context, call explorerCall, data dataset, round int) (time.Duration, error) {
	query := data.question(class{}, day, round).parameters()
	if call.query.Has("id") {
		id, err := l.lastLineBefore(ctx, data.End.Add(-day*time.Duration(round)/rounds))
		if err != nil {
			return 0, err
		}
		query = url.Values{"id": {id}}
	} else {
		maps.Copy(query, call.query)
	}
	started := time.Now()
	_, err := l.do(ctx, request{method: http.MethodGet, path: call.path, token: l.session, query: query})
	return time.Since(started), err
}

func (l *logbay) lastLineBefore(ctx context.Context, end time.Time) (id string, err error) {
	query := window{end.Add(-time.Hour), end}.parameters()
	query.Set("limit", "1")
	var reply struct {
		Rows []struct {
			ID string `json:"_id"`
		}
	}
	if _, err := l.decode(ctx, request{method: http.MethodGet, path: tablePath + "/search", token: l.session, query: query}, &reply); err != nil {
		return "", err
	}
	if len(reply.Rows) == 0 {
		return "", fmt.Errorf("%w: Logbay has no line in the hour before %s", errVoid, end)
	}
	return reply.Rows[0].ID, nil
}
