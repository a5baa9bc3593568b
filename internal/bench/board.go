package bench

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	coldBoard, warmBoard = 1500 * time.Millisecond, 100 * time.Millisecond
	// panelsAtOnce is as many as a board's page asks for together.
	panelsAtOnce = 4
)

// boardPanels has every kind that reads lines but SQL, as a team would watch its services.
func boardPanels() []string {
	return []string{
		`"title":"lines","kind":"hits"`,
		`"title":"errors and timeouts","kind":"hits","query":"level:error","splits":[{"queries":[{"query":""},{"query":"timeout"}]}]`,
		`"title":"users","kind":"uniq","metrics":[{"metric":"uniq(user_id)"}]`,
		`"title":"percentiles","kind":"percentiles","metrics":[{"metric":"p50(duration_ms)"},{"metric":"p95(duration_ms)"},{"metric":"p99(duration_ms)"}]`,
		`"title":"mean and longest","kind":"stats","metrics":[{"metric":"avg(duration_ms)"},{"metric":"max(duration_ms)"}]`,
		`"title":"lines by level over time","kind":"histogram","splits":[{"field":"level"}]`,
		`"title":"errors by domain over time","kind":"histogram","query":"level:error","splits":[{"field":"domain","size":5}]`,
		`"title":"mean duration over time","kind":"histogram","display":"lines","metrics":[{"metric":"avg(duration_ms)"}]`,
		`"title":"top paths","kind":"terms","splits":[{"field":"path"}]`,
		`"title":"hosts of each domain","kind":"terms","display":"table","splits":[{"field":"domain","size":5},{"field":"host","size":3}]`,
		`"title":"status ranges","kind":"ranges","display":"pie","splits":[{"field":"status","ranges":[{"to":400},{"from":400,"to":500},{"from":500}]}]`,
		`"title":"newest errors","kind":"table","query":"level:error"`,
	}
}

// measureBoard opens a board as its page does: the page, and then each panel as HTML. Cold is without the cache.
// Warm is the same view again, and moved on is a minute later, when the cache has to mend each answer.
func (r *run) measureBoard(ctx context.Context) error {
	panels := boardPanels()
	body := fmt.Sprintf(`{"name":"bench %d","team":%q,"table":%[2]q,"from":"now-24h","panels":[{%s}]}`, time.Now().UnixNano(), tableName, strings.Join(panels, "},{"))
	var board struct {
		ID     int64
		Panels []struct{ ID, Title string }
	}
	if _, err := r.ours.decode(ctx, request{method: http.MethodPost, path: "/api/v1/dashboards", token: r.ours.session, body: strings.NewReader(body)}, &board); err != nil {
		return err
	}
	get := func(ctx context.Context, panel string, minutesAgo int, cached bool) error {
		at := r.data.End.Add(-time.Duration(minutesAgo+1) * time.Minute)
		query := url.Values{"at": {at.Format(time.RFC3339)}, "cache": {fmt.Sprint(cached)}}
		if panel != "" {
			query["part"], query["panel"] = []string{"panel"}, []string{panel}
		}
		page, err := r.ours.do(ctx, request{method: http.MethodGet, path: fmt.Sprint("/boards/", board.ID), token: r.ours.session, query: query})
		if err == nil && strings.Contains(string(page), "panel-nothing") && r.data.Shape == "services" {
			return fmt.Errorf("panel %s shows nothing", panel)
		}
		return err
	}
	open := func(minutesAgo int, cached bool) (time.Duration, error) {
		started := time.Now()
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(panelsAtOnce)
		if err := get(ctx, "", minutesAgo, cached); err != nil {
			return 0, err
		}
		for _, panel := range board.Panels {
			group.Go(func() error { return get(ctx, panel.ID, minutesAgo, cached) })
		}
		err := group.Wait()
		return time.Since(started), err
	}

	rows := []row{cells("measure", "ms")}
	repeated := func(minutesAgo func(round int) int, cached bool) func() (time.Duration, error) {
		return func() (time.Duration, error) {
			times := make([]time.Duration, rounds)
			for round := range times {
				var err error
				if times[round], err = open(minutesAgo(round), cached); err != nil {
					return 0, err
				}
			}
			return median(times[1:]), nil // the first warms the engine up
		}
	}
	for _, way := range []struct {
		name    string
		target  time.Duration
		measure func() (time.Duration, error)
	}{
		{"cold", coldBoard, repeated(func(round int) int { return round }, false)},
		{"cold, filling the cache", coldBoard, func() (time.Duration, error) { return open(rounds+1, true) }},
		{"warm", warmBoard, repeated(func(int) int { return rounds + 1 }, true)},
		{"warm, a minute on", warmBoard, repeated(func(round int) int { return rounds - round }, true)},
	} {
		took, err := way.measure()
		if err != nil {
			return fmt.Errorf("the board, %s: %w", way.name, err)
		}
		rows = append(rows, cells("the whole board, "+way.name, milliseconds(took.Seconds())))
		r.addTarget(fmt.Sprintf("a board of %d panels, %s", len(panels), way.name), "under "+way.target.String(), milliseconds(took.Seconds())+" ms", took < way.target)
	}
	for _, panel := range board.Panels {
		started := time.Now()
		if err := get(ctx, panel.ID, 0, false); err != nil {
			return err
		}
		rows = append(rows, cells("alone and cold: "+panel.Title, milliseconds(time.Since(started).Seconds())))
	}
	r.writeTable(fmt.Sprintf("A board of %d panels over 24 hours", len(panels)), rows)
	_, err := r.ours.do(ctx, request{method: http.MethodDelete, path: fmt.Sprint("/api/v1/dashboards/", board.ID), token: r.ours.session}) // or it would be kept warm
	return err
}
