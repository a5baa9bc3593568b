package search

import (
	"context"
	"math"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

const usualContextLines = 25

// LineRequest names one line. The Scope's query plays no part, and there is no default range.
type LineRequest struct {
	Scope
	ID string `query:"id"`
	// At is the line's timestamp. It may be left out, but spares a look through the whole table.
	At string `query:"at"`
}

// ContextRequest asks for the lines around one.
type ContextRequest struct {
	LineRequest
	Before *int `query:"before"`
	After  *int `query:"after"`
	// By names the fields in which they must equal the line. The default is domain and host; one empty name means none.
	By []string `query:"by"`
	// Filter is a query that they must match too.
	Filter string `query:"filter"`
}

// Surroundings is a line among its neighbours, oldest first.
type Surroundings struct {
	Rows []record.Row `json:"rows"`
	// Index is the line's own place in Rows.
	Index      int  `json:"index"`
	MoreBefore bool `json:"more_before"`
	MoreAfter  bool `json:"more_after"`
	// Query finds all the lines that Rows were taken from.
	Query string `json:"query"`
	Stats Stats  `json:"stats"`
}

// Line returns one line by its _id.
func (s *Service) Line(ctx context.Context, who access.Principal, req LineRequest) (record.Row, error) {
	return read(ctx, s, who, "line", req.scope(), nil, func(r *reading) (record.Row, error) {
		line, err := r.find(ctx, req)
		return r.rows([]query.Line{line})[0], err
	})
}

// Context returns a line with those before and after it. Equal timestamps keep the order of arrival.
func (s *Service) Context(ctx context.Context, who access.Principal, req ContextRequest) (Surroundings, error) {
	before, after := usualContextLines, usualContextLines
	var filter syntax.Node
	return read(ctx, s, who, "context", req.scope(), func(*reading) (err error) {
		if req.Before != nil {
			before = *req.Before
		}
		if req.After != nil {
			after = *req.After
		}
		if min(before, after) < 0 || max(before, after) > MaxLimit {
			return fault.New(fault.Invalid, "The numbers of lines before and after must be from 0 to %d.", MaxLimit)
		}
		filter, err = syntax.Parse(req.Filter)
		return err
	}, func(r *reading) (Surroundings, error) {
		line, err := r.find(ctx, req.LineRequest)
		if err != nil {
			return Surroundings{}, err
		}
		alike := syntax.AllOf(append(sameAs(r.rows([]query.Line{line})[0], req.By), filter)...)
		selection, err := r.reselect(func(c *query.Criteria) { c.Filter = alike })
		if err != nil {
			return Surroundings{}, err
		}
		result, position := Surroundings{Query: syntax.Print(alike)}, line.Position()
		var earlier, later []query.Line
		group, ctx := errgroup.WithContext(ctx)
		group.Go(func() (err error) {
			earlier, result.MoreBefore, err = newNearWalk(selection, query.Page{After: &position, Limit: before}).fill(ctx, r)
			return err
		})
		group.Go(func() (err error) {
			later, result.MoreAfter, err = newNearWalk(selection, query.Page{After: &position, Limit: after, OldestFirst: true}).fill(ctx, r)
			return err
		})
		if err := group.Wait(); err != nil {
			return Surroundings{}, err
		}
		slices.Reverse(earlier)
		result.Rows, result.Index, result.Stats = r.rows(slices.Concat(earlier, []query.Line{line}, later)), len(earlier), r.stats()
		return result, nil
	})
}

// newNearWalk starts with a small slice, since a line's neighbours are seldom far.
func newNearWalk(selection query.Selection, page query.Page) *walk {
	w := newWalk(selection, page)
	w.next = w.slice(sliceGrowth * leastSliceLines)
	return w
}

func (req LineRequest) scope() Scope {
	scope := req.anyTime()
	scope.Query = ""
	return scope
}

// sameAs tests that a line has row's value in each field, or lacks it as row does.
func sameAs(row record.Row, fields []string) (tests []syntax.Node) {
	if fields == nil {
		fields = []string{record.Domain, record.Host}
	}
	for _, name := range fields {
		if name == "" {
			continue
		}
		field := query.ParseField(name)
		if value, has := row.Value(field.Name); has {
			tests = append(tests, syntax.Having(field.Name, value))
		} else {
			tests = append(tests, syntax.Not{Node: syntax.Term{Field: field, Op: syntax.Exists}})
		}
	}
	return tests
}

func (r *reading) find(ctx context.Context, req LineRequest) (query.Line, error) {
	id, err := strconv.ParseInt(req.ID, 10, 64)
	if err != nil || id < 0 || id == math.MaxInt64 {
		return query.Line{}, fault.InField("id", "Name a line by its _id, a whole number as in id=1799056800123456789.")
	}
	selection, err := r.arriving(catalog.Range{From: id, To: id + 1})
	if err != nil {
		return query.Line{}, err
	}
	if req.At != "" {
		at, ok := query.ParseInstant(req.At, r.criteria.Zone, r.criteria.Now)
		if !ok {
			return query.Line{}, fault.InField("at", "The line's time, %q, is not a time. %s", req.At, query.TimeForms)
		}
		// A client may have kept only part of the fraction.
		selection = selection.Within(catalog.Range{From: at - int64(time.Second), To: at + int64(time.Second)})
	}
	lines, err := run(ctx, r, selection.Rows(query.Page{Limit: 1}))
	if err != nil {
		return query.Line{}, err
	}
	if len(lines) == 0 {
		return query.Line{}, fault.New(fault.NotFound, "There is no such line in the table. It may have passed the table's retention.")
	}
	return lines[0], nil
}
