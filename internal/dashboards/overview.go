package dashboards

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/models"
)

const (
	mostOverviewTerms, mostOverviewMeasures = 6, 2
	// A field gets a panel if so many of the lines have it, and its most frequent values cover so many of those.
	leastCoverage, leastRepetition = 0.05, 0.1

	errorLines = "level>=error"
)

// Overview is a table's own board. It is made from the fields of the last day's lines that the caller may see, and is not stored.
func (s *Service) Overview(ctx context.Context, who access.Principal, table string) (Board, error) {
	board, err := s.BareOverview(ctx, who, table)
	if err != nil {
		return board, err
	}
	from, to := View{From: board.From, To: board.To, Zone: time.UTC, Now: s.cfg.Now()}.Range()
	facets, err := s.cfg.Search.Facets(ctx, who, search.FacetsRequest{Scope: search.Scope{Table: table, From: timeText(from), To: timeText(to)}})
	if err != nil {
		return board, err
	}
	for _, id := range overviewIDs(facets.Fields) {
		panel, _ := OverviewPanel(id)
		board.Panels = append(board.Panels, panel)
	}
	layOutOverview(board.Panels)
	return board, nil
}

// BareOverview is Overview without its panels, and reads no lines to choose them.
func (s *Service) BareOverview(ctx context.Context, who access.Principal, table string) (Board, error) {
	grant, err := s.cfg.Access.Authorize(ctx, who, access.Read, table)
	if err != nil {
		return Board{}, err
	}
	board := Board{Spec: Spec{Name: grant.TableName(), BoardDefinition: models.BoardDefinition{
		Table: grant.TableName(), From: "now-24h", Variables: []models.BoardVariable{{Field: record.Domain}, {Field: record.Host}},
	}}}
	span, err := s.cfg.Search.Span(ctx, who, search.Scope{Table: table})
	switch now := s.cfg.Now(); {
	case span.Newest.IsZero():
	case now.Sub(span.Oldest) < time.Hour:
		board.From = "now-1h"
	case now.Sub(span.Newest) > 23*time.Hour: // an old file, or a sender that has stopped
		end := span.Newest.Truncate(time.Minute).Add(time.Minute)
		board.From, board.To = timeText(slices.MaxFunc([]time.Time{span.Oldest.Truncate(time.Minute), end.Add(-24 * time.Hour)}, time.Time.Compare)), timeText(end)
	}
	return board, err
}

// overviewIDs chooses the panels. An id says all that there is to know of its panel, so each can be read without choosing again.
func overviewIDs(fields []search.Facet) []string {
	tiles, charts := []string{"lines"}, []string{"volume"}
	var terms, measures []string
	for i, field := range fields {
		var repeated uint64
		for _, value := range field.Top {
			if value.Count > 1 {
				repeated += value.Count
			}
		}
		switch name := field.Name; {
		case field.Coverage < leastCoverage || checkLine("field", "p50("+name+")") != nil || name == record.Message || name == record.Timestamp:
		case name == record.Level:
			tiles, charts[0] = slices.Insert(tiles, 1, "errors", "error-share"), "levels"
		case field.Numbers != nil && IsMeasure(name):
			measures = append(measures, name)
		case slices.ContainsFunc(fields[:i], func(other search.Facet) bool { return slices.EqualFunc(other.Top, field.Top, sameValue) }):
			// It is a copy, as domain is of service.
		case len(field.Top) > 1 && float64(repeated) >= leastRepetition*float64(field.Count) && !field.Top[0].Truncated:
			terms = append(terms, "top-"+name)
		}
		if field.Name == record.Host && field.Count > 0 {
			tiles = append(tiles, "hosts")
		}
	}
	for _, name := range measures[:min(len(measures), mostOverviewMeasures)] {
		charts = append(charts, "percentiles-"+name)
	}
	return slices.Concat(tiles, charts, terms[:min(len(terms), mostOverviewTerms)], []string{"newest"})
}

func sameValue(a, b search.FacetValue) bool { return a.Value == b.Value && a.Count == b.Count }

// IsMeasure tells an amount from a number that only names something, such as a status or an id.
func IsMeasure(name string) bool {
	return unitInName(name) != "" || slices.ContainsFunc([]string{"duration", "latency", "elapsed", "took", "size", "length", "request_time", "response_time"},
		func(word string) bool { return strings.HasSuffix(strings.ToLower(name), word) })
}

// Copy is the board as a Spec for another. An overview's ids hold the names of fields, which those of a stored board may not.
func (b Board) Copy(name, team string) Spec {
	spec := Spec{Name: name, Team: team, BoardDefinition: b.BoardDefinition}
	spec.Panels = slices.Clone(spec.Panels)
	for i := range spec.Panels {
		spec.Panels[i].ID = ""
	}
	return spec
}

// OverviewPanel is the one with that id on any table's overview.
func OverviewPanel(id string) (models.Panel, error) {
	panel, known := map[string]models.Panel{
		"lines":       {Kind: models.HitsPanel, Title: "Lines"},
		"errors":      {Kind: models.HitsPanel, Title: "Errors", Query: errorLines},
		"error-share": {Kind: models.StatsPanel, Title: "Share of errors", Metrics: []models.PanelMetric{{Metric: "count", Query: errorLines, Transform: models.PartOfAll}}},
		"hosts":       {Kind: models.UniqPanel, Title: "Hosts", Metrics: []models.PanelMetric{{Metric: "uniq(host)"}}},
		"volume":      {Kind: models.HistogramPanel, Title: "Lines over time"},
		"levels":      {Kind: models.HistogramPanel, Title: "Lines by level", Splits: []models.Split{{Field: record.Level, Missing: true}}},
		"newest":      {Kind: models.TablePanel, Title: "Newest lines"},
	}[id]
	if field, ok := strings.CutPrefix(id, "top-"); ok {
		panel, known = models.Panel{Kind: models.TermsPanel, Title: "Top " + field, Splits: []models.Split{{Field: field, Size: 8}}}, true
	}
	if field, ok := strings.CutPrefix(id, "percentiles-"); ok {
		panel, known = models.Panel{Kind: models.HistogramPanel, Display: models.AsLines, Title: field}, true
		for _, name := range []string{"p50", "p95", "p99"} {
			panel.Metrics = append(panel.Metrics, models.PanelMetric{Metric: name + "(" + field + ")", Label: name})
		}
	}
	if panel.ID = id; !known {
		return panel, noPanel(id)
	}
	return panel, nil
}

// layOutOverview gives each run of panels of one display its own rows, and fills them.
func layOutOverview(panels []models.Panel) {
	for y := 0; len(panels) > 0; {
		kind, count := panels[0].Kind, 1
		for count < len(panels) && DisplayOf(panels[count]) == DisplayOf(panels[0]) && (panels[count].Kind == models.TermsPanel) == (kind == models.TermsPanel) {
			count++
		}
		if kind == models.TermsPanel {
			count = int(math.Ceil(float64(count) / math.Ceil(float64(count)/3)))
		}
		height := map[models.PanelKind]int{models.HitsPanel: 4, models.HistogramPanel: 9, models.TermsPanel: 10, models.TablePanel: 14}[kind]
		for i := range count {
			panels[i].Grid = models.Place{X: i * models.GridColumns / count, Y: y, W: models.GridColumns / count, H: height}
		}
		panels, y = panels[count:], y+height
	}
}
