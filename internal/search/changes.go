package search

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/contrast"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

const (
	// Up to wholeChanges lines on each side are all compared. Of more, a sample is.
	wholeChanges, changeSample = 15_000, 5000
	maxChanges                 = 100
)

// ChangesRequest asks what sets a part of a Scope's range apart from the rest of it.
type ChangesRequest struct {
	Scope
	// SpikeFrom and SpikeTo are written as From and To are. Without them, the most unusual span is taken.
	SpikeFrom string `query:"spike_from"`
	SpikeTo   string `query:"spike_to"`
	Limit     int    `query:"limit"` // of each list; the default is 10
}

// Changes is the answer to a ChangesRequest. Both lists are ranked, and empty if nothing stands out.
type Changes struct {
	// Spike is nil if none was given and none was found.
	Spike    *Spike   `json:"spike"`
	Fields   []Change `json:"fields"`
	Patterns []Change `json:"patterns"`
	Stats    Stats    `json:"stats"`
	Warnings []string `json:"warnings"`
}

// Spike is the span that was compared with the rest of the range.
type Spike struct {
	Period
	// ChosenBy is ByErrors or ByLines if the request named no span.
	ChosenBy string `json:"chosen_by,omitempty"`
	// Inside and Outside are exact numbers of lines.
	Inside  uint64 `json:"lines_inside"`
	Outside uint64 `json:"lines_outside"`
	// Pace is how many times faster lines came inside than outside, or 0 if one side has none.
	Pace float64 `json:"pace"`
}

// Changes ranks the field values and patterns whose share inside a spike differs from that outside.
func (s *Service) Changes(ctx context.Context, who access.Principal, req ChangesRequest) (Changes, error) {
	var given catalog.Range
	return read(ctx, s, who, "changes", req.Scope, func(r *reading) (err error) {
		if req.Limit, err = checkLimit(req.Limit, 10); err == nil {
			given, err = req.spike(r.criteria)
		}
		return err
	}, func(r *reading) (result Changes, err error) {
		result = Changes{Fields: []Change{}, Patterns: []Change{}, Warnings: r.warnings()}
		span, chosenBy, sampled := given, "", false
		if span.Empty() {
			span, chosenBy, err = r.findSpike(ctx)
		}
		if err == nil && !span.Empty() {
			result.Spike = &Spike{Period: periodOf(span), ChosenBy: chosenBy}
			sampled, err = r.compareSpike(ctx, span, req, &result)
		}
		result.Stats = r.stats()
		result.Stats.Sampled = sampled
		return result, err
	})
}

func (r *reading) compareSpike(ctx context.Context, span catalog.Range, req ChangesRequest, result *Changes) (sampled bool, err error) {
	spike := result.Spike
	during := syntax.Term{
		Field: syntax.Field{Scope: syntax.Named, Name: record.Timestamp}, Op: syntax.Range,
		Low: &syntax.Bound{Text: spike.From.Format(time.RFC3339Nano), Inclusive: true}, High: &syntax.Bound{Text: spike.To.Format(time.RFC3339Nano)},
	}
	var inside, outside sample
	group, sides := errgroup.WithContext(ctx)
	for side, want := range map[*sample]sampling{
		&inside: {size: changeSample, change: func(c *query.Criteria) { c.Range = span }},
		&outside: {
			size: changeSample, change: func(c *query.Criteria) { c.Filter = syntax.AllOf(c.Filter, syntax.Not{Node: during}) },
			spans: []catalog.Range{{From: r.criteria.Range.From, To: span.From}, {From: span.To, To: r.criteria.Range.To}},
		},
	} {
		group.Go(func() (err error) {
			*side, err = r.allOrSample(sides, wholeChanges, want)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return false, err
	}
	if spike.Inside, spike.Outside = inside.total, outside.total; inside.total == 0 || outside.total == 0 {
		return false, nil
	}
	held, err := r.held(ctx)
	if err != nil {
		return false, err
	}
	heldInside := span.Within(held)
	timeInside := float64(heldInside.To - heldInside.From)
	spike.Pace = float64(inside.total) / float64(outside.total) * (float64(held.To-held.From) - timeInside) / max(timeInside, 1)

	lines := append(inside.lines(true), outside.lines(false)...)
	slices.SortStableFunc(lines, func(a, b contrast.Line) int { return cmp.Compare(a.Time, b.Time) })
	limit := min(req.Limit, maxChanges)
	var both sync.WaitGroup
	both.Go(func() { result.Fields = fieldChanges(lines, limit, req.Query) })
	both.Go(func() { result.Patterns = patternChanges(lines, limit, req.Query) })
	both.Wait()
	return !inside.complete() || !outside.complete(), nil
}

func (s sample) lines(inside bool) []contrast.Line {
	lines := make([]contrast.Line, len(s.rows))
	for i := range s.rows {
		lines[i] = contrast.Line{Row: &s.rows[i], Weight: s.weights[i], Inside: inside}
	}
	return lines
}
