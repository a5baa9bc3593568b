package bench

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	refreshEvery = time.Second
	// The targets: the slowest refreshes, and the share of the engine's work that the cache leaves.
	refreshP99, refreshWork = 300 * time.Millisecond, 0.05
	uncachedPages           = 3
)

// refreshes is what some requests for the same page cost.
type refreshes struct {
	seconds []float64
	// linesRead is what the engine read for them all. A shared run counts for one of its callers.
	linesRead float64
}

// measureCache has many users refresh the same search of the last 24 hours, while lines arrive.
func (r *run) measureCache(ctx context.Context) error {
	people, err := r.signUpUsers(ctx, r.CacheUsers)
	if err != nil {
		return err
	}
	for _, person := range people {
		person.server = &server{client: newClient(person.base)} // each keeps a connection, as a browser does
	}
	bodies, err := feedBodies(r.data)
	if err != nil {
		return err
	}
	stamp := regexp.MustCompile(`"timestamp":"[^"]*",`)
	for i := range bodies {
		bodies[i] = stamp.ReplaceAll(bodies[i], nil) // so that each line has the time of its arrival
	}
	rows := []row{cells("search", "refreshes a second", "P50, ms", "P99, ms", "uncached and alone, ms", "lines read, of uncached", "lines taken a second")}
	for _, text := range []string{"", "level=error -timeout", "*imeou*", "deadlock"} {
		stopFeed := startFeed(ctx, r.ours, bodies)
		var alone, together refreshes
		for range uncachedPages {
			err = errors.Join(err, alone.add(ctx, people[0], text, false))
		}
		started := time.Now()
		if err == nil {
			together, err = refreshAll(ctx, people, text, r.UsersTime)
		}
		perSecond := float64(len(together.seconds)) / time.Since(started).Seconds()
		taken, feedErr := stopFeed()
		if err = errors.Join(err, feedErr); err == nil {
			err = sameWhenCached(ctx, people[0], text)
		}
		if err != nil {
			return fmt.Errorf("%q: %w", text, err)
		}
		p99 := percentile(together.seconds, 0.99)
		work := together.linesRead / (alone.linesRead / uncachedPages * float64(len(together.seconds)))
		name := "everything"
		if text != "" {
			name = code(text)
		}
		rows = append(rows, cells(name, fmt.Sprintf("%.0f", perSecond), milliseconds(percentile(together.seconds, 0.5)), milliseconds(p99),
			milliseconds(percentile(alone.seconds, 0.5)), fmt.Sprintf("%.2f%%", 100*work), fmt.Sprintf("%.0f", taken)))
		r.addTarget(fmt.Sprintf("%d users refresh %s", len(people), name), fmt.Sprintf("P99 under %s, at most %.0f%% of the work", refreshP99, 100*refreshWork),
			fmt.Sprintf("%s ms, %.2f%%", milliseconds(p99), 100*work), p99 < refreshP99.Seconds() && work <= refreshWork)
	}
	r.writeTable(fmt.Sprintf("%d users refresh one search of 24 hours each second, during ingest", len(people)), rows)
	return nil
}

// refreshAll starts once one user has the page, as those who refresh it do. The users' turns are spread over each second.
func refreshAll(ctx context.Context, people []*logbay, text string, length time.Duration) (all refreshes, err error) {
	var first refreshes
	if err := first.add(ctx, people[0], text, true); err != nil {
		return all, err
	}
	each, started := make([]refreshes, len(people)), time.Now()
	group, ctx := errgroup.WithContext(ctx)
	for i, person := range people {
		group.Go(func() error {
			for due := refreshEvery * time.Duration(i) / time.Duration(len(people)); due < length; due += refreshEvery {
				time.Sleep(time.Until(started.Add(due)))
				if err := each[i].add(ctx, person, text, true); err != nil {
					return err
				}
			}
			return nil
		})
	}
	err = group.Wait()
	all.linesRead = first.linesRead
	for _, own := range each {
		all.seconds, all.linesRead = append(all.seconds, own.seconds...), all.linesRead+own.linesRead
	}
	return all, err
}

func dayPage(person *logbay, text string, cached bool) request {
	query := url.Values{"q": {text}, "from": {"now-24h"}, "limit": {strconv.Itoa(pageRows)}, "cache": {strconv.FormatBool(cached)}}
	return request{method: http.MethodGet, path: tablePath + "/search", token: person.session, query: query}
}

func (r *refreshes) add(ctx context.Context, person *logbay, text string, cached bool) error {
	var reply struct {
		Stats struct {
			RowsRead float64 `json:"rows_read"`
		}
	}
	took, err := person.decode(ctx, dayPage(person, text, cached), &reply)
	r.seconds, r.linesRead = append(r.seconds, took.Seconds()), r.linesRead+reply.Stats.RowsRead
	return err
}

// sameWhenCached voids the run unless the cache has kept up with the lines. The range is pinned, so that both pages mean the same.
func sameWhenCached(ctx context.Context, person *logbay, text string) error {
	var pages [2]struct {
		Total int
		Rows  []struct {
			ID string `json:"_id"`
		}
	}
	now := time.Now()
	for i := range pages {
		page := dayPage(person, text, i == 0)
		page.query.Set("from", now.Add(-day).Format(time.RFC3339Nano))
		page.query.Set("to", now.Format(time.RFC3339Nano))
		if _, err := person.decode(ctx, page, &pages[i]); err != nil {
			return err
		}
	}
	if pages[0].Total != pages[1].Total || !slices.Equal(pages[0].Rows, pages[1].Rows) {
		return fmt.Errorf("%w: the cached page differs, with %d lines for %d", errVoid, pages[0].Total, pages[1].Total)
	}
	return nil
}
