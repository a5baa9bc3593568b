package search

import (
	"context"
	"crypto/rand"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/query"
)

const (
	// earlyAfter is how long a search may take before its rows are fetched by themselves.
	earlyAfter = 100 * time.Millisecond
	// A range with fewer lines is counted about as fast as its first rows are found.
	earlyRangeLines = 2 * firstSliceLines
	// claimTime is how long a count goes on with nobody waiting for it. It covers the loading of a page's scripts.
	claimTime = 5 * time.Second
)

// Early is a page of a search that may still be running.
type Early struct {
	Result
	// Ticket is set if the Result has only rows. Finish takes it, and gives the whole.
	Ticket string
	// Short says that more rows may belong on this page. The whole Result has them.
	Short bool
}

// RunEarly is Run for someone who is watching. A search that ends soon is answered whole, at no further cost.
// A longer one is answered with its first rows, and goes on meanwhile.
func (s *Service) RunEarly(ctx context.Context, who access.Principal, req Request) (Early, error) {
	asked, err := s.asked(ctx, who, req)
	if err != nil {
		return Early{}, err
	}
	return s.counts.begin(ctx, asked, s.runner(who, req), func(ctx context.Context) (Early, error) { return s.firstRows(ctx, who, req) })
}

// Finish gives the whole answer to a request for which RunEarly gave a ticket. If that is no longer good, it searches anew.
func (s *Service) Finish(ctx context.Context, who access.Principal, req Request, ticket string) (Result, error) {
	asked, err := s.asked(ctx, who, req)
	if err != nil {
		return Result{}, err
	}
	return s.counts.finish(ctx, asked, ticket, s.runner(who, req))
}

func (s *Service) runner(who access.Principal, req Request) func(context.Context) (Result, error) {
	return func(ctx context.Context) (Result, error) { return s.Run(ctx, who, req) }
}

// asked is all that must be the same for a ticket to be good.
func (s *Service) asked(ctx context.Context, who access.Principal, req Request) ([]any, error) {
	req.Tables, req.Domains = slices.Concat(req.Tables), slices.Concat(req.Domains) // an empty list is no list
	grants, err := s.grants(ctx, who, req.Scope)
	return []any{who, grants, req}, err
}

// firstRows looks only near the start of the page, so that it takes little from the count. It may find nothing.
func (s *Service) firstRows(ctx context.Context, who access.Principal, req Request) (Early, error) {
	var page query.Page
	return read(ctx, s, who, "first rows", req.Scope, func(*reading) (err error) {
		if page.Limit, err = checkLimit(req.Limit, 100); err == nil {
			page.OldestFirst, err = parseOrder(req.Order)
		}
		return err
	}, func(r *reading) (early Early, err error) {
		if r.selection.Extent().Lines < earlyRangeLines || req.Cursor != "" {
			return early, nil
		}
		all := r.selection
		for _, lines := range []float64{firstSliceLines / sliceGrowth, firstSliceLines, sliceGrowth * firstSliceLines} {
			r.selection = all.Within(newWalk(all, page).slice(lines))
			if early.Result, err = r.page(ctx, page, false); err != nil || len(early.Rows) > 0 {
				break
			}
		}
		early.Short = early.NextCursor == nil
		return early, err
	})
}

// counts are the searches that were answered early, by their tickets.
type counts struct{ waiting sync.Map }

// count is a search that may outlive its request.
type count struct {
	asked  []any
	cancel context.CancelFunc
	// done is closed once result and err are set.
	done   chan struct{}
	result Result
	err    error
}

func (c *counts) begin(ctx context.Context, asked []any, whole func(context.Context) (Result, error), first func(context.Context) (Early, error)) (Early, error) {
	detached, cancel := context.WithCancel(context.WithoutCancel(ctx))
	running := &count{asked: asked, cancel: cancel, done: make(chan struct{})}
	looking, stopLooking := context.WithCancel(ctx)
	go func() {
		running.result, running.err = whole(detached)
		close(running.done)
		stopLooking()
	}()
	select {
	case <-looking.Done():
	case <-time.After(earlyAfter):
		// If the first rows fail, the whole search has the last word.
		if early, err := first(looking); err == nil && len(early.Rows) > 0 && looking.Err() == nil {
			early.Ticket = c.keep(running)
			return early, nil
		}
	}
	result, err := running.wait(ctx)
	return Early{Result: result}, err
}

func (c *counts) keep(running *count) (ticket string) {
	ticket = rand.Text()
	c.waiting.Store(ticket, running)
	time.AfterFunc(claimTime, func() {
		if _, unclaimed := c.waiting.LoadAndDelete(ticket); unclaimed {
			running.cancel()
		}
	})
	return ticket
}

func (c *counts) finish(ctx context.Context, asked []any, ticket string, anew func(context.Context) (Result, error)) (Result, error) {
	kept, _ := c.waiting.Load(ticket)
	if running, ok := kept.(*count); ok && reflect.DeepEqual(running.asked, asked) && c.waiting.CompareAndDelete(ticket, running) {
		return running.wait(ctx)
	}
	return anew(ctx)
}

// wait stops the search if ctx ends first.
func (c *count) wait(ctx context.Context) (Result, error) {
	defer c.cancel()
	defer context.AfterFunc(ctx, c.cancel)()
	<-c.done
	return c.result, c.err
}
