package bench

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/logbay/logbay/internal/loggen"
)

const (
	fewLines = 1000
	// renderingRounds are many, as the difference sought is small.
	renderingRounds = 15
	renderingTarget = 5 * time.Millisecond
)

// subject is a server with one table, whose features are timed.
type subject struct {
	*logbay
	data       dataset
	executable string
}

// way is one way to use a feature. It is given the number of the round.
type way func(ctx context.Context, s subject, round int) (took, error)

// took has the time of the queries only where the answer tells it.
type took struct{ all, queries time.Duration }

// feature has nil for a way in which it cannot be used.
type feature struct {
	name           string
	page, api, cli way
	// renders says that the page runs the same queries as the API.
	renders bool
}

// measureWidth times every feature on the loaded table, and on a second server that has few lines.
func (r *run) measureWidth(ctx context.Context) error {
	data, err := newDataset(r.Options)
	if err != nil {
		return err
	}
	defer os.RemoveAll(data.dir)
	data.Shape, data.Lines, data.End = r.data.Shape, fewLines, r.data.End
	small, large := subject{data: data, executable: r.Logbay}, subject{r.ours, r.data, r.Logbay}
	if small.logbay, err = startLogbay(ctx, r.Logbay, data); err != nil {
		return err
	}
	defer func() { small.stop() }()
	var lines bytes.Buffer
	if err := shapeNamed(data.Shape).write(&lines, loggen.Options{Lines: fewLines, Seed: data.Seed, Span: day, End: data.End}); err != nil {
		return err
	}
	if err := small.prepare(ctx); err != nil {
		return err
	}
	if err := small.send(ctx, &lines); err != nil {
		return err
	}
	if err := r.measureRendering(ctx, small); err != nil {
		return err
	}
	return r.measureFeatures(ctx, small, large)
}

func (r *run) measureFeatures(ctx context.Context, subjects ...subject) error {
	rows := []row{cells("feature")}
	for _, s := range subjects {
		rows[0].ours = append(rows[0].ours, humanize.Comma(int64(s.data.Lines))+" lines: page", "API", "CLI")
	}
	for _, f := range r.features() {
		line := []string{f.name}
		for _, s := range subjects {
			for _, use := range []way{f.page, f.api, f.cli} {
				cell := ""
				if use != nil {
					middle, err := medians(ctx, s, rounds-1, use)
					if err != nil {
						return fmt.Errorf("%s, on %d lines: %w", f.name, s.data.Lines, err)
					}
					cell = milliseconds(middle[0].all.Seconds())
				}
				line = append(line, cell)
			}
		}
		r.progress.Print(strings.Join(line, " | "))
		rows = append(rows, cells(line...))
	}
	r.writeTable("Each feature over 24 h, in ms", rows)
	return nil
}

// measureRendering takes from a page's time that of its queries, or where the API does not tell it, the API's whole time.
// What is left includes HTTP and the session. On few lines, the queries' noise does not drown it.
func (r *run) measureRendering(ctx context.Context, s subject) error {
	rows := []row{cells("page", "whole", "its queries", "added")}
	var most time.Duration
	var slowest string
	for _, f := range r.features() {
		if !f.renders {
			continue
		}
		middle, err := medians(ctx, s, renderingRounds, f.page, f.api)
		if err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
		whole, queries := middle[0].all, middle[1].queries
		if queries == 0 {
			queries = middle[1].all
		}
		if whole-queries > most {
			most, slowest = whole-queries, f.name
		}
		rows = append(rows, cells(f.name, milliseconds(whole.Seconds()), milliseconds(queries.Seconds()), milliseconds((whole-queries).Seconds())))
	}
	if len(rows) == 1 {
		return nil
	}
	r.writeTable("What rendering adds, in ms", rows)
	r.addTarget("the most that rendering adds to a page", fmt.Sprintf("under %d ms", renderingTarget.Milliseconds()),
		fmt.Sprintf("%s ms (%s)", milliseconds(most.Seconds()), slowest), most < renderingTarget)
	return nil
}

// medians uses the ways in turn, so many times after one that warms up.
func medians(ctx context.Context, s subject, times int, ways ...way) ([]took, error) {
	all, queries := make([][]time.Duration, len(ways)), make([][]time.Duration, len(ways))
	for round := range times + 1 {
		for i, use := range ways {
			t, err := use(ctx, s, round)
			if err != nil {
				return nil, err
			}
			if round > 0 {
				all[i], queries[i] = append(all[i], t.all), append(queries[i], t.queries)
			}
		}
	}
	middle := make([]took, len(ways))
	for i := range middle {
		middle[i] = took{median(all[i]), median(queries[i])}
	}
	return middle, nil
}

func timed(do func() error) (took, error) {
	started := time.Now()
	err := do()
	return took{all: time.Since(started)}, err
}
