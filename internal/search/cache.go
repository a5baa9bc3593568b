package search

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/bits"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/query"
)

// request is a Scope with whatever else decides an answer.
type request interface{ about() Scope }

func (scope Scope) about() Scope { return scope }

// readCached is read for the questions that many ask, or that one asks again. Identical requests share a run, in which
// answer may reuse what earlier ones read. So what it returns goes to several callers, and none may change it.
func readCached[T any](ctx context.Context, s *Service, who access.Principal, kind string, req request,
	adjust func(*reading) error, answer func(context.Context, *reading) (T, error),
) (T, error) {
	scope := req.about()
	return read(ctx, s, who, kind, scope, adjust, func(r *reading) (T, error) {
		if s.cache == nil || scope.Cache != nil && !*scope.Cache {
			return answer(ctx, r)
		}
		key, err := json.Marshal(req)
		if err != nil || bytes.Contains(key, []byte(`\ufffd`)) { // JSON writes all that is not UTF-8 alike
			return answer(ctx, r)
		}
		r.lookupStamp = r.criteria.Lookups.Stamp(string(key))
		result, shared, err := gateway.Share(ctx, s.cache, kind+gateway.Reach(r.targets)+r.lookupStamp+string(key), func(ctx context.Context) (result T, err error) {
			if err = s.renew(ctx, r, scope, adjust); err == nil {
				result, err = answer(ctx, r)
			}
			return result, cmp.Or(r.failure(), err)
		})
		if shared || r.cache.Used() {
			r.query.CacheHit()
		}
		if accounted, ok := any(&result).(interface{ account() *Stats }); ok && shared {
			stats, own := accounted.account(), r.stats()
			stats.ElapsedMS, stats.RowsRead, stats.Cached = own.ElapsedMS, own.RowsRead, true
		}
		return result, err
	})
}

func (r *Result) account() *Stats      { return &r.Stats }
func (a *Aggregation) account() *Stats { return &a.Stats }
func (t *TimeSeries) account() *Stats  { return &t.Stats }
func (f *Facets) account() *Stats      { return &f.Stats }
func (p *Patterns) account() *Stats    { return &p.Stats }

// renew opens the cache, and moves a reading to the present, which is after all who share its run have asked.
func (s *Service) renew(ctx context.Context, r *reading, scope Scope, adjust func(*reading) error) error {
	now := s.now()
	criteria, arrival, err := scope.criteria(now)
	if err != nil {
		return err
	}
	for i := range r.targets {
		r.targets[i].Arrival = arrival
	}
	if r.cache, err = s.cache.Open(ctx, r.targets, now); err != nil {
		return err
	}
	criteria.Lookups = r.criteria.Lookups
	r.criteria = criteria
	r.round(scope)
	if adjust != nil {
		if err := adjust(r); err != nil {
			return err
		}
	}
	r.selection, err = query.Select(r.targets, r.criteria)
	return err
}

// round takes "now" back to the last multiple of the tables' time rounding. Retention still goes by the true time.
func (r *reading) round(scope Scope) {
	step := r.targets[0].Table.Settings.TimeRoundingSeconds
	for _, target := range r.targets {
		step = min(step, target.Table.Settings.TimeRoundingSeconds)
	}
	if to := strings.TrimSpace(scope.To); step == 0 || r.cache == nil || scope.ByArrival() || to != "" && !strings.HasPrefix(to, "now") {
		return
	}
	rounded := r.criteria.Now.Truncate(time.Duration(step) * time.Second)
	if then, _, err := scope.criteria(rounded); err == nil && !then.Range.Empty() {
		r.criteria.Range, r.cache.AsOf = then.Range, rounded
	}
}

// asOf is the time by which every line that arrived is in the answer, if that is not the present.
func (r *reading) asOf() *time.Time {
	if r.cache == nil || r.cache.AsOf.IsZero() {
		return nil
	}
	return new(r.cache.AsOf.UTC())
}

// cacheKey names a question about a selection, whatever its range.
func (r *reading) cacheKey(selection query.Selection, question ...any) string {
	return fmt.Sprintf("%q%s %d %#v", selection.Identity(), r.lookupStamp, r.criteria.Lateness, question)
}

// slidingKey is cacheKey for an entry that follows a range as it slides. Ranges of another length or age get their own.
func (r *reading) slidingKey(selection query.Selection, question ...any) string {
	span := r.criteria.Range
	length := max(span.To-span.From, 1)
	_, size := query.RoundInterval(span, histogramBars)
	age := max(0, r.criteria.Now.UnixNano()-span.To+length/2) / length
	return r.cacheKey(selection, append(question, size, min(age, 32), bits.Len64(uint64(age)))...)
}
