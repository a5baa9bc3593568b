package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

const (
	facetSampleLines          = 4000
	usualFacets               = 100
	usualTop, usualExactTop   = 5, 10
	mostTop, mostUnseenFields = 100, 20
	// facetValueBytes is as much of a value as is given.
	facetValueBytes = 256
)

// FacetsRequest asks what the fields of a Scope's lines hold.
type FacetsRequest struct {
	Scope
	// Field asks for one field alone, counted over every line.
	Field string `query:"field"`
	// Find keeps the fields whose names hold this text, in any case.
	Find  string `query:"find"`
	Limit int    `query:"limit"` // the number of fields
	Top   int    `query:"top"`   // the number of values of each
}

// Facets is the answer to a FacetsRequest.
type Facets struct {
	// Total is the exact number of lines, and Examined the number that the figures come from.
	Total    uint64 `json:"total"`
	Examined uint64 `json:"examined"`
	// Fields come in order of coverage. Omitted more were over the limit.
	Fields  []Facet `json:"fields"`
	Omitted int     `json:"omitted"`
	// Unseen are fields of the tables that Find matches and a sample lacks. The other lines may have them.
	Unseen   []string `json:"unseen,omitempty"`
	Stats    Stats    `json:"stats"`
	Warnings []string `json:"warnings"`
}

// Facet sums up one field.
type Facet struct {
	Name  string   `json:"name"`
	Types []string `json:"types"`
	// Count is the number of lines that have the field, and Coverage their share of all, from 0 to 1.
	Count    uint64  `json:"count"`
	Coverage float64 `json:"coverage"`
	// Distinct is the number of different values. A sample cannot tell, and gives 0.
	Distinct uint64       `json:"distinct,omitempty"`
	Top      []FacetValue `json:"top"`
	Numbers  *Numbers     `json:"numbers,omitempty"`
}

// Numbers are the metrics min, p50, p99 and max of a field that holds numbers.
type Numbers struct {
	Min    float64 `json:"min"`
	Median float64 `json:"median"`
	P99    float64 `json:"p99"`
	Max    float64 `json:"max"`
}

// FacetValue is a frequent value, with the queries that keep its lines and drop them.
type FacetValue struct {
	// Value is only the start of its text if it is Truncated.
	Value     record.Value `json:"value"`
	Truncated bool         `json:"truncated,omitempty"`
	Count     uint64       `json:"count"`
	Keep      string       `json:"keep"`
	Drop      string       `json:"drop"`
}

// Facets sums up the fields of the lines that match, from a sample if those are many.
func (s *Service) Facets(ctx context.Context, who access.Principal, req FacetsRequest) (Facets, error) {
	return readCached(ctx, s, who, "facets", req, func(*reading) (err error) {
		if req.Top < 0 || req.Top > mostTop {
			return fault.InField("top", "Ask for 1 to %d values of each field.", mostTop)
		}
		req.Limit, err = checkLimit(req.Limit, usualFacets)
		return err
	}, func(ctx context.Context, r *reading) (result Facets, err error) {
		if req.Field != "" {
			result, err = r.exactFacet(ctx, req.Field, cmp.Or(req.Top, usualExactTop))
		} else {
			result, err = r.sampledFacets(ctx, req)
		}
		sampled := result.Stats.Sampled
		result.Stats = r.stats()
		result.Stats.Sampled = sampled
		return result, err
	})
}

func (r *reading) sampledFacets(ctx context.Context, req FacetsRequest) (Facets, error) {
	drawn, err := r.sample(ctx, sampling{size: facetSampleLines})
	if err != nil {
		return Facets{}, err
	}
	find := strings.ToLower(strings.TrimSpace(req.Find))
	wanted := func(name string) bool { return find == "" || strings.Contains(strings.ToLower(name), find) }
	tallies := tallyFields(drawn, wanted)
	result := Facets{
		Total: drawn.total, Examined: uint64(len(drawn.rows)), Fields: []Facet{}, Omitted: max(len(tallies)-req.Limit, 0),
		Stats: Stats{Sampled: !drawn.complete()}, Warnings: r.warnings(),
	}
	for _, tally := range tallies[:len(tallies)-result.Omitted] {
		result.Fields = append(result.Fields, tally.facet(drawn, cmp.Or(req.Top, usualTop)))
	}
	if find != "" && !drawn.complete() && result.Omitted == 0 {
		for _, name := range r.fieldNames() {
			seen := func(facet Facet) bool { return facet.Name == name }
			if len(result.Unseen) < mostUnseenFields && wanted(name) && name != record.Timestamp && !slices.ContainsFunc(result.Fields, seen) {
				result.Unseen = append(result.Unseen, name)
			}
		}
	}
	return result, nil
}

func newFacetValue(field string, value record.Value, count uint64) FacetValue {
	top := FacetValue{Value: value, Count: count, Keep: syntax.Filter(field, value, true), Drop: syntax.Filter(field, value, false)}
	if len(value.Text) > facetValueBytes {
		top.Value, top.Truncated = record.Text(strings.ToValidUTF8(value.Text[:facetValueBytes], "")), true
	}
	return top
}
