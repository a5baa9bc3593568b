package search

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
)

// MaxLimit bounds the rows or groups of one answer.
const MaxLimit = 10_000

// reading is one request's view of its tables, and the account of what it cost.
type reading struct {
	query   *gateway.Query
	targets []query.Target
	// namesTables says that each row is to name its table.
	namesTables bool
	criteria    query.Criteria
	selection   query.Selection
	started     time.Time
	linesRead   atomic.Uint64
	// cache is nil unless the reading may reuse what others have read.
	cache *gateway.View
	// lookupStamp is a part of each key in the cache.
	lookupStamp string
	thinning    thinning

	// lookUp finds the inventories when they are first needed, and lookUpErr is its failure.
	lookUp    func() []inventory
	lookUpErr atomic.Pointer[error]
}

// read authorizes and compiles a scope, lets adjust change its criteria and targets, and gives it to answer.
// If a table's layout changes meanwhile, answer may have looked in the wrong places, and is asked again.
func read[T any](ctx context.Context, s *Service, who access.Principal, kind string, scope Scope,
	adjust func(*reading) error, answer func(*reading) (T, error),
) (result T, err error) {
	r, err := s.open(ctx, who, kind, scope)
	if err != nil {
		return result, err
	}
	defer func() { r.query.End(err) }()
	if adjust != nil {
		err = adjust(r)
	}
	if err == nil {
		err = r.query.Admit(r.criteria.Range)
	}
	if err != nil {
		return result, err
	}
	if len(r.targets) == 0 { // SQL that names no log table
		return answer(r)
	}
	for {
		layouts := r.layouts()
		if r.selection, err = query.Select(r.targets, r.criteria); err != nil {
			return result, locate(err, scope.Query)
		}
		if result, err = answer(r); err != nil || r.failure() != nil {
			return result, cmp.Or(r.failure(), err)
		}
		for i := range r.targets {
			if r.targets[i].Table, err = s.catalog.Table(ctx, r.targets[i].Table.ID); err != nil {
				return result, err
			}
		}
		if slices.Equal(layouts, r.layouts()) {
			return result, nil
		}
	}
}

// open begins a query of some kind, which the caller must end.
func (s *Service) open(ctx context.Context, who access.Principal, kind string, scope Scope) (*reading, error) {
	r := &reading{namesTables: scope.Table == "", started: time.Now()}
	grants, err := s.grants(ctx, who, scope)
	if err != nil {
		return nil, err
	}
	var arrival catalog.Range
	if r.criteria, arrival, err = scope.criteria(s.now()); err != nil {
		return nil, err
	}
	for _, grant := range grants {
		table, err := s.catalog.Table(ctx, grant.TableID())
		if err != nil {
			return nil, err
		}
		r.targets = append(r.targets, query.Target{Grant: grant, Table: table, Arrival: arrival})
	}
	r.query = s.gateway.Begin(ctx, gateway.Ask{Who: who, Kind: kind, Text: cmp.Or(scope.statement, scope.Query), Filter: r.criteria.Filter, Domains: r.criteria.Domains, Targets: r.targets})
	s.findLookups(ctx, who, r)
	r.lookUp = sync.OnceValue(func() []inventory {
		all, err := s.inventories(ctx, r)
		if err != nil {
			r.lookUpErr.Store(&err)
		}
		return all
	})
	return r, nil
}

func (r *reading) inventories() []inventory { return r.lookUp() }

func (r *reading) failure() error {
	if err := r.lookUpErr.Load(); err != nil {
		return *err
	}
	return nil
}

func (s *Service) grants(ctx context.Context, who access.Principal, scope Scope) (grants []access.Grant, err error) {
	names := slices.Compact(slices.Sorted(slices.Values(scope.Tables)))
	switch {
	case scope.Table != "":
		names = []string{scope.Table}
	case len(names) == 0 && scope.statement == "":
		return nil, fault.InField("table", "Name the tables to read, as in table=web&table=api, or give table=* for all that you may read.")
	case slices.Contains(names, AllTables) && scope.As != "":
		return nil, fault.InField("view_as", "To view as someone else, name the tables.")
	case slices.Contains(names, AllTables):
		if grants, err = s.access.Readable(ctx, who); err == nil && len(grants) == 0 {
			err = fault.New(fault.NotFound, "There is no table that you may read. Create one, or ask an owner for access.")
		}
		return grants, err
	}
	for _, name := range names {
		grant, err := s.access.AuthorizeAs(ctx, who, name, scope.As)
		if err != nil {
			return nil, err
		}
		grants = append(grants, grant)
	}
	return grants, nil
}

func (r *reading) layouts() []catalog.Layout {
	layouts := make([]catalog.Layout, len(r.targets))
	for i, target := range r.targets {
		layouts[i] = target.Table.Layout()
	}
	return layouts
}

// reselect is the selection that the reading's criteria make after a change.
func (r *reading) reselect(change func(*query.Criteria)) (query.Selection, error) {
	criteria := r.criteria
	change(&criteria)
	return query.Select(r.targets, criteria)
}

// arriving is the part of the reading's selection whose _ids lie in a range.
func (r *reading) arriving(ids catalog.Range) (query.Selection, error) {
	targets := slices.Clone(r.targets)
	for i := range targets {
		targets[i].Arrival = targets[i].Arrival.Within(ids)
	}
	return query.Select(targets, r.criteria)
}

// locate gives a position to an error that only compiling could find.
func locate(err error, text string) error {
	if unreadable, ok := errors.AsType[*query.UnreadableTime](err); ok {
		unreadable.Fault.Position = utf8.RuneCountInString(text[:max(0, strings.LastIndex(text, unreadable.Text))]) + 1
	}
	return err
}

func run[T any](ctx context.Context, r *reading, statement query.Readable[T]) ([]T, error) {
	rows, linesRead, err := gateway.Run(ctx, r.query, statement)
	r.linesRead.Add(linesRead)
	return rows, err
}

// count is the number of lines in a selection.
func (r *reading) count(ctx context.Context, selection query.Selection) (uint64, error) {
	groups, err := run(ctx, r, selection.Aggregate(query.Aggregation{Metrics: []query.Metric{query.Count()}}))
	if err != nil || len(groups) == 0 {
		return 0, err
	}
	return uint64(*groups[0].Values[0]), nil
}

// rows are lines as callers get them. The list is never nil.
func (r *reading) rows(lines []query.Line) []record.Row {
	names := map[int64]string{}
	if r.namesTables {
		for _, target := range r.targets {
			names[target.Table.ID] = target.Table.Name
		}
	}
	rows := make([]record.Row, len(lines))
	for i, line := range lines {
		rows[i] = line.Row
		rows[i].Table = names[line.TableID]
	}
	return rows
}

func (r *reading) stats() Stats {
	stats := Stats{ElapsedMS: float64(time.Since(r.started).Microseconds()) / 1000, Cached: r.cache.Used(), Sampled: r.thinning.every > 0, AsOf: r.asOf()}
	// The indexes know hidden lines and values too, so how much was read would tell of them.
	if !r.restricted() {
		stats.RowsRead = r.linesRead.Load()
	}
	return stats
}

func (r *reading) inZone(nanos int64) time.Time { return time.Unix(0, nanos).In(r.criteria.Zone) }

func checkLimit(limit, usual int) (int, error) {
	if limit < 0 || limit > MaxLimit {
		return 0, fault.InField("limit", "The limit must be from 1 to %d.", MaxLimit)
	}
	return cmp.Or(limit, usual), nil
}
