package search

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/patterns"
	"github.com/logbay/logbay/internal/syntax"
)

const (
	// Up to wholePatterns lines are all grouped. Of more, a sample is.
	wholePatterns, patternSample = 60_000, 12_000
	sparkPoints                  = 24
	maxExampleBytes              = 2000
)

// PatternsRequest asks for the most frequent patterns of the messages in a Scope.
type PatternsRequest struct {
	Scope
	Limit int `query:"limit"` // the default is 100
	// Sort is count, the default, or trend, which puts new and rising patterns first.
	Sort string `query:"sort"`
}

// Patterns is the answer to a PatternsRequest.
type Patterns struct {
	Patterns []Pattern `json:"patterns"`
	// Found, New and Rising count the patterns beyond the limit too.
	Found  int `json:"found"`
	New    int `json:"new"`
	Rising int `json:"rising"`
	// Total is the exact number of lines, and Examined that of those that were grouped.
	Total    uint64 `json:"total"`
	Examined int    `json:"examined"`
	// Preceding is the range that trends refer to. It is nil if the tables had no lines then.
	Preceding *Period  `json:"preceding"`
	Stats     Stats    `json:"stats"`
	Warnings  []string `json:"warnings"`
}

// Period is the time from From up to To.
type Period struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

func periodOf(r catalog.Range) Period {
	return Period{time.Unix(0, r.From).UTC(), time.Unix(0, r.To).UTC()}
}

// Pattern is a template of messages. Its numbers are estimates if the lines were sampled.
type Pattern struct {
	Pattern string `json:"pattern"`
	Count   uint64 `json:"count"`
	// Query finds the lines that were counted. Filter is its part that tests the message.
	Query  string `json:"query"`
	Filter string `json:"filter"`
	// Example is the start of a message.
	Example string `json:"example"`
	// Levels splits Count. Lines that have no level are under "none".
	Levels map[string]uint64 `json:"levels"`
	// Sparkline splits Count over equal parts of the range.
	Sparkline []uint64 `json:"sparkline"`
	// Before is the count in the preceding range, where that is known.
	Before *uint64 `json:"before"`
	// Trend is TrendNew, TrendRising or empty.
	Trend string `json:"trend,omitempty"`
}

// Patterns groups the matching messages into templates, the most frequent first.
func (s *Service) Patterns(ctx context.Context, who access.Principal, req PatternsRequest) (Patterns, error) {
	return readCached(ctx, s, who, "patterns", req, func(*reading) (err error) {
		if req.Sort != "" && req.Sort != "count" && req.Sort != "trend" {
			return fault.InField("sort", "The sort must be count (most frequent first) or trend (new and rising first).")
		}
		req.Limit, err = checkLimit(req.Limit, 100)
		return err
	}, func(ctx context.Context, r *reading) (Patterns, error) { return r.patterns(ctx, req) })
}

func (r *reading) patterns(ctx context.Context, req PatternsRequest) (Patterns, error) {
	var (
		drawn   sample
		set     *patterns.Set
		numbers []int
		before  *precedingLines
	)
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		drawn, err = r.allOrSample(groupCtx, wholePatterns, sampling{size: patternSample, onlyCore: true})
		set, numbers = patterns.Find(drawn.messages())
		return err
	})
	group.Go(func() (err error) {
		before, err = r.preceding(groupCtx)
		return err
	})
	if err := group.Wait(); err != nil {
		return Patterns{}, err
	}
	tallies := tallyPatterns(drawn, numbers, set.Len(), r.criteria.Range)
	result := Patterns{Patterns: []Pattern{}, Found: len(tallies), Total: drawn.total, Examined: len(drawn.rows), Warnings: r.warnings()}
	if before != nil {
		if err := r.markTrends(ctx, tallies, set, before); err != nil {
			return Patterns{}, err
		}
		result.Preceding = new(periodOf(before.span))
	}
	byTrend := map[string][]*patternTally{}
	for _, tally := range tallies {
		byTrend[tally.trend] = append(byTrend[tally.trend], tally)
	}
	if result.New, result.Rising = len(byTrend[TrendNew]), len(byTrend[TrendRising]); req.Sort == "trend" {
		tallies = slices.Concat(byTrend[TrendNew], byTrend[TrendRising], byTrend[""])
	}
	stored := r.selection.Extent().Lines
	if r.restricted() { // the form of a query would tell how many lines are hidden
		stored = float64(drawn.total)
	}
	for _, tally := range tallies {
		if len(result.Patterns) == req.Limit || ctx.Err() != nil {
			break
		}
		if filter, ok := set.Query(tally.number, tally.isLocal(stored)); ok {
			result.Patterns = append(result.Patterns, tally.pattern(set.Text(tally.number), syntax.Print(filter), req.Query))
		}
	}
	result.Stats = r.stats()
	result.Stats.Sampled = !drawn.complete()
	return result, ctx.Err()
}

// narrowedBy is a search with a filter added, or the filter alone if both would pass the limits of one search.
func narrowedBy(search, filter string) string {
	both := syntax.Refine(search, filter)
	if _, err := syntax.Parse(both); err != nil {
		return filter
	}
	return both
}

func exampleOf(message string) string {
	return strings.ToValidUTF8(message[:min(len(message), maxExampleBytes)], "")
}
