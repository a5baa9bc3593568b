package search

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
)

const (
	tailPause      = 200 * time.Millisecond
	tailChunkLines = 5000
	usualBacklog   = 100_000
	maxBacklog     = 1_000_000
	maxTails       = 500
	maxTailTables  = 50
)

// TailRequest asks for lines as they arrive, whatever their timestamps. Its Scope has no default range.
type TailRequest struct {
	Scope
	// Resume is the Place of the last line that an earlier tail gave.
	Resume string `query:"resume"`
	// Last starts a new tail with up to so many lines that arrived in the past hour.
	Last int `query:"last"`
	// Backlog is how many lines the tail may fall behind before it skips the oldest of them.
	Backlog int `query:"backlog"`
}

// TailUpdate is what has happened since the one before. It may be nothing, which keeps the connection alive.
type TailUpdate struct {
	// Skipped lines came before Lines, and SkippedTo is the Place after them.
	Skipped   uint64
	SkippedTo string
	Lines     []TailLine
	// Place is where to resume after this update.
	Place    string
	Warnings []string
}

// TailLine is a line, and the Place to resume after it.
type TailLine struct {
	record.Row
	Place string
}

// tail follows the arrivals of some tables.
type tail struct {
	*Service
	who     access.Principal
	scope   Scope
	place   tailPlace
	backlog int
	// idle says that the last look found no new batch, and so cost the engine nothing.
	idle bool
}

// Tail calls send about five times a second until it fails, ctx ends, or the caller loses the right to read.
// It reads only below each table's watermark, so it misses no line and repeats none.
func (s *Service) Tail(ctx context.Context, who access.Principal, req TailRequest, send func(TailUpdate) error) error {
	if !s.tails.TryAcquire(1) {
		return fault.New(fault.Limited, "%d live tails are open, which is the limit. Try again when one has closed.", maxTails)
	}
	defer s.tails.Release(1)
	t := &tail{Service: s, who: who, scope: req.anyTime(), backlog: cmp.Or(req.Backlog, usualBacklog)}
	update, err := t.start(ctx, req)
	batchClosed, stopWatching := s.catalog.Watch(slices.Collect(maps.Keys(t.place)))
	defer stopWatching()
	for behind := true; err == nil; {
		if err := send(update); err != nil {
			return err
		}
		pause := tailPause
		if behind {
			pause = 0
		}
		// A line after a lull is shown at once. Those of a busy table gather for a pause, which bounds the statements.
		var woken <-chan struct{}
		if t.idle {
			woken = batchClosed
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-s.closing:
			return nil
		case <-woken:
		case <-time.After(pause):
		}
		place := t.place
		if update, behind, err = t.advance(ctx); fault.Is(err, fault.Busy) { // the lines will wait for the engine
			t.place, update, behind, err = place, TailUpdate{Place: place.String()}, false, nil
		}
	}
	return err
}

func (t *tail) start(ctx context.Context, req TailRequest) (TailUpdate, error) {
	return read(ctx, t.Service, t.who, gateway.Tailing, t.scope, func(r *reading) (err error) {
		switch {
		case len(r.targets) > maxTailTables:
			return fault.InField("table", "A tail follows at most %d tables. Name the ones that you need.", maxTailTables)
		case req.Backlog < 0 || req.Backlog > maxBacklog:
			return fault.InField("backlog", "The backlog must be from 1 to %d lines.", maxBacklog)
		case req.Last < 0 || req.Last > MaxLimit:
			return fault.InField("last", "The number of lines to start with must be from 0 to %d.", MaxLimit)
		}
		t.place, err = parseTailPlace(req.Resume)
		return err
	}, func(r *reading) (TailUpdate, error) {
		for _, target := range r.targets {
			if _, resumed := t.place[target.Table.ID]; resumed {
				continue
			}
			progress, err := t.catalog.Progress(ctx, target.Table.ID)
			if err != nil {
				return TailUpdate{}, err
			}
			if t.place[target.Table.ID] = progress.Next; t.scope.ArrivedFrom != "" {
				t.place[target.Table.ID] = target.Arrival.From
			}
		}
		if req.Last > 0 && req.Resume == "" && t.scope.ArrivedFrom == "" {
			if err := t.rewind(ctx, r, req.Last); err != nil {
				return TailUpdate{}, err
			}
		}
		return TailUpdate{Place: t.place.String(), Warnings: r.warnings()}, nil
	})
}

// rewind moves the place back to before the last so many lines.
func (t *tail) rewind(ctx context.Context, r *reading, lines int) error {
	recent, err := r.arriving(catalog.Range{From: t.now().Add(-time.Hour).UnixNano(), To: catalog.AllTime().To})
	if err != nil {
		return err
	}
	first, err := run(ctx, r, recent.FirstOfLast(lines))
	if err == nil && first[0] > 0 {
		for id, next := range t.place {
			t.place[id] = min(next, first[0])
		}
	}
	return err
}

// advance reads on from the place, and reports whether more is waiting.
func (t *tail) advance(ctx context.Context) (update TailUpdate, behind bool, err error) {
	start, watermarks := t.place, tailPlace{}
	update, err = read(ctx, t.Service, t.who, gateway.Following, t.scope, func(r *reading) error {
		var times catalog.Range
		for i, target := range r.targets {
			id := target.Table.ID
			progress, err := t.catalog.Progress(ctx, id)
			if err != nil {
				return err
			}
			unread := catalog.Range{}
			if from, followed := start[id]; followed { // table=* does not take in tables that come later
				unread, watermarks[id] = catalog.Range{From: from, To: progress.Watermark}, max(from, progress.Watermark)
			}
			if r.targets[i].Arrival = target.Arrival.Within(unread); !r.targets[i].Arrival.Empty() {
				held, err := t.catalog.TimesOf(ctx, id, unread, r.criteria.Now.UnixNano())
				if err != nil {
					return err
				}
				times = times.With(held)
			}
		}
		r.criteria.Range = r.criteria.Range.Within(times)
		return nil
	}, func(r *reading) (update TailUpdate, err error) {
		t.place = maps.Clone(start)
		var lines []query.Line
		if t.idle = r.criteria.Range.Empty(); !t.idle {
			if lines, behind, err = t.readOn(ctx, r, &update); err != nil {
				return update, err
			}
		}
		for i, row := range r.rows(lines) {
			t.place[lines[i].TableID] = int64(row.ID) + 1
			update.Lines = append(update.Lines, TailLine{row, t.place.String()})
		}
		if !behind {
			maps.Copy(t.place, watermarks)
		}
		update.Place = t.place.String()
		return update, nil
	})
	return update, behind, err
}

// readOn returns the next lines, after skipping ahead if too many are waiting.
func (t *tail) readOn(ctx context.Context, r *reading, update *TailUpdate) (lines []query.Line, behind bool, err error) {
	if lines, behind, err = t.oldest(ctx, r, r.selection); err != nil || !behind {
		return lines, false, err
	}
	first, err := run(ctx, r, r.selection.FirstOfLast(t.backlog))
	if err != nil || first[0] <= int64(lines[0].ID) {
		return lines, true, err
	}
	skipped, err := r.arriving(catalog.Range{To: first[0]})
	if err != nil {
		return nil, false, err
	}
	if update.Skipped, err = r.count(ctx, skipped); err != nil {
		return nil, false, err
	}
	for _, target := range r.targets {
		if !target.Arrival.Empty() {
			t.place[target.Table.ID] = min(max(first[0], target.Arrival.From), target.Arrival.To)
		}
	}
	update.SkippedTo = t.place.String()
	kept, err := r.arriving(catalog.Range{From: first[0], To: catalog.AllTime().To})
	if err != nil {
		return nil, false, err
	}
	return t.oldest(ctx, r, kept)
}

// oldest reads one chunk, a smaller one if the lines are large, and reports whether it is full.
func (t *tail) oldest(ctx context.Context, r *reading, selection query.Selection) ([]query.Line, bool, error) {
	for limit := min(tailChunkLines, t.backlog+1); ; limit /= 4 {
		lines, err := run(ctx, r, selection.Rows(query.Page{ByArrival: true, OldestFirst: true, Limit: limit}))
		if !tooMuch(err) || limit < 4 {
			return lines, len(lines) == limit, err
		}
	}
}
