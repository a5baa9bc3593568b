// Package search holds the use cases that read logs: pages of lines, aggregations and fields.
package search

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// MaxLimit bounds the rows or groups of one answer.
const MaxLimit = 10_000

// Service reads logs for those who may.
type Service struct {
	access  *access.Control
	catalog *catalog.Catalog
	gateway *gateway.Gateway
	now     func() time.Time
}

// New returns a Service.
func New(control *access.Control, tables *catalog.Catalog, gate *gateway.Gateway, now func() time.Time) *Service {
	return &Service{access: control, catalog: tables, gateway: gate, now: now}
}

// reading is one request's view of a table, and the account of what it cost.
type reading struct {
	gateway   *gateway.Gateway
	grant     access.Grant
	table     *catalog.Table
	criteria  query.Criteria
	selection query.Selection
	started   time.Time
	linesRead atomic.Uint64
}

// read authorizes and compiles a scope, lets adjust change its criteria, and gives it to answer.
func read[T any](ctx context.Context, s *Service, who access.Principal, scope Scope,
	adjust func(*query.Criteria) error, answer func(*reading) (T, error),
) (result T, err error) {
	r := &reading{gateway: s.gateway, started: time.Now()}
	if r.grant, r.table, err = s.open(ctx, who, scope.Table); err != nil {
		return result, err
	}
	if r.criteria, err = scope.criteria(s.now()); err != nil {
		return result, err
	}
	if adjust != nil {
		if err := adjust(&r.criteria); err != nil {
			return result, err
		}
	}
	for {
		layout := r.table.Layout()
		if r.selection, err = query.Select(r.grant, r.table, r.criteria); err != nil {
			return result, locate(err, scope.Query)
		}
		if result, err = answer(r); err != nil {
			return result, err
		}
		latest, err := s.catalog.Table(ctx, r.table.ID)
		if err != nil || latest.Layout() == layout {
			return result, err
		}
		r.table = latest
	}
}

func (s *Service) open(ctx context.Context, who access.Principal, name string) (access.Grant, *catalog.Table, error) {
	grant, err := s.access.Authorize(ctx, who, access.Read, name)
	if err != nil {
		return grant, nil, err
	}
	table, err := s.catalog.Table(ctx, grant.TableID())
	return grant, table, err
}

func (scope Scope) criteria(now time.Time) (criteria query.Criteria, err error) {
	criteria.Now = now
	for _, domain := range scope.Domains {
		if domain != "" { // a form sends an empty one for "all"
			criteria.Domains = append(criteria.Domains, domain)
		}
	}
	if criteria.Zone, err = record.ParseZone(scope.Zone); err != nil {
		return criteria, err
	}
	if criteria.Filter, err = syntax.Parse(scope.Query); err != nil {
		return criteria, err
	}
	var ok bool
	if criteria.Range.To, ok = query.ParseInstant(cmp.Or(scope.To, "now"), criteria.Zone, now); !ok {
		return criteria, fault.InField("to", "The end of the range, %q, is not a time. %s", scope.To, query.TimeForms)
	}
	criteria.Range.From = max(0, criteria.Range.To-int64(time.Hour))
	if scope.From != "" {
		if criteria.Range.From, ok = query.ParseInstant(scope.From, criteria.Zone, now); !ok {
			return criteria, fault.InField("from", "The start of the range, %q, is not a time. %s", scope.From, query.TimeForms)
		}
	}
	if criteria.Range.From > criteria.Range.To {
		return criteria, fault.InField("from", "The range ends before it starts. Swap from and to.")
	}
	return criteria, nil
}

// locate gives a position to an error that only compiling could find.
func locate(err error, text string) error {
	if unreadable, ok := errors.AsType[*query.UnreadableTime](err); ok {
		unreadable.Fault.Position = utf8.RuneCountInString(text[:max(0, strings.LastIndex(text, unreadable.Text))]) + 1
	}
	return err
}

func run[T any](ctx context.Context, r *reading, statement query.Statement[T]) ([]T, error) {
	rows, linesRead, err := gateway.Run(ctx, r.gateway, statement)
	r.linesRead.Add(linesRead)
	return rows, err
}

func (r *reading) stats() Stats {
	return Stats{ElapsedMS: float64(time.Since(r.started).Microseconds()) / 1000, RowsRead: r.linesRead.Load()}
}

func (r *reading) inZone(nanos int64) time.Time { return time.Unix(0, nanos).In(r.criteria.Zone) }

func checkLimit(limit, usual int) (int, error) {
	if limit < 0 || limit > MaxLimit {
		return 0, fault.InField("limit", "The limit must be from 1 to %d.", MaxLimit)
	}
	return cmp.Or(limit, usual), nil
}
