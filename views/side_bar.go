package views

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/syntax"
)

// facetEntry is a field of the side bar.
type facetEntry struct {
	search.Facet
	// estimated says that the counts come from a sample, and unseen that it lacks the field.
	estimated, unseen bool
}

// facetEntries go by name, after the core columns, so that a field keeps its place from one search to the next.
func facetEntries(facets search.Facets) []facetEntry {
	var entries []facetEntry
	for _, facet := range facets.Fields {
		entries = append(entries, facetEntry{Facet: facet, estimated: facets.Stats.Sampled})
	}
	for _, name := range facets.Unseen {
		entries = append(entries, facetEntry{Facet: search.Facet{Name: name}, estimated: true, unseen: true})
	}
	core := []string{record.Message, record.Host, record.Domain, record.Level, record.Table}
	// The core fields lead, then those that most lines have.
	rank := func(e facetEntry) int {
		if place := slices.Index(core, e.Name); place >= 0 {
			return 2 + place
		}
		return int(math.Round(e.Coverage))
	}
	slices.SortStableFunc(entries, func(a, b facetEntry) int {
		return cmp.Or(rank(b)-rank(a), strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)))
	})
	return entries
}

// id names one of the entry's elements, the same in every search.
func (e facetEntry) id(element ...string) string {
	sum := sha256.Sum256([]byte(e.Name + "\x00" + strings.Join(element, "\x00")))
	return "facet-" + hex.EncodeToString(sum[:6])
}

func (e facetEntry) typeMark() string {
	if len(e.Types) != 1 {
		return "?"
	}
	return cmp.Or(map[string]string{"number": "#", "bool": "✓", "array": "[]"}[e.Types[0]], "Aa")
}

func (e facetEntry) coverage() string {
	if e.unseen {
		return "rare"
	}
	return wholePercent(e.Coverage)
}

// wholePercent keeps 0% for none and 100% for all.
func wholePercent(share float64) string {
	switch {
	case share > 0 && share < 0.01:
		return "<1%"
	case share > 0.99 && share < 1:
		return ">99%"
	}
	return strconv.Itoa(int(math.Round(100*share))) + "%"
}

func (e facetEntry) count(lines uint64) string {
	if e.estimated {
		return "≈" + shortNumber(float64(lines), 2)
	}
	return comma(lines)
}

func (e facetEntry) summary() string {
	if e.unseen {
		return "Not in the sample"
	}
	text := strings.Join(e.Types, ", ") + " · " + e.count(e.Count) + " line"
	if e.Count != 1 {
		text += "s"
	}
	const exactDistinct = 65_536
	if e.Distinct > exactDistinct {
		text += " · ≈" + shortNumber(float64(e.Distinct), 2) + " values"
	} else if e.Distinct > 0 {
		text += " · " + countOf(int(e.Distinct), "value")
	}
	return text
}

func (e facetEntry) numbers() [][2]string {
	n := e.Numbers
	return [][2]string{{"min", plainNumber(n.Min)}, {"median", plainNumber(n.Median)}, {"p99", plainNumber(n.P99)}, {"max", plainNumber(n.Max)}}
}

func facetValueText(value search.FacetValue) string {
	if value.Truncated {
		return visible(value.Value.Text) + "…"
	}
	return visible(value.Value.String())
}

// presenceFilter is the query for the lines that have a field.
func presenceFilter(name string) string {
	return syntax.Print(syntax.Term{Field: syntax.Field{Scope: syntax.Named, Name: name}, Op: syntax.Exists})
}

// fieldParameter spells a field's name as the search language does, so that it is not taken for an alias or a prefix.
func fieldParameter(name string) string { return strings.TrimSuffix(presenceFilter(name), ":*") }

// chartURL follows a measure's median and p99 through time, and counts the values of any other field.
// A number with few values, such as a status, is no measure.
func (s Search) chartURL(e facetEntry) string {
	name := fieldParameter(e.Name)
	var covered uint64
	for _, top := range e.Top {
		covered += top.Count
	}
	parameters := url.Values{"metric": {"count"}, "by": {name}}
	if e.Numbers != nil && (covered < e.Count*3/4 || e.Count == covered && int(e.Count) == len(e.Top)) {
		parameters = url.Values{"metric": {"p50(" + name + ")", "p99(" + name + ")"}, "by": nil}
	}
	return s.withOptions(parameters).with("view", aggregateView, "show", asChart, "top", "")
}

// withOptions is the view with some of its options replaced.
func (s Search) withOptions(changed url.Values) Search {
	options := url.Values{}
	maps.Copy(options, s.Options)
	maps.Copy(options, changed)
	s.Options = options
	return s
}

// hasLines is false where the search is known to have found nothing, and so its fields need not be asked for.
func (s Search) hasLines() bool {
	return s.Problem == nil && (len(s.Result.Rows) > 0 || s.view() == tailView)
}
