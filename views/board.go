package views

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/models"
)

// BoardsSection is the top bar's entry, and BoardsURL its page.
const (
	BoardsSection Section = "Boards"
	BoardsURL     string  = "/boards"
)

// Board is a board, as it is being looked at.
type Board struct {
	dashboards.Board
	View dashboards.View
	// Zone is set only if the address names one.
	Zone string
	// Enlarged is the id of the one panel that is shown, if not all are.
	Enlarged string
	// Problem is what is wrong with the View.
	Problem *fault.Error
	// Read holds the panels that come with the page, by id. Its script asks for the others.
	Read map[string]Panel
	// Teams are those in which the viewer may make a board.
	Teams []access.TeamRole
}

func boardPage(title string) Page {
	return Page{Title: title, Section: BoardsSection, Styles: []string{"css/portal.css", "css/chart.css", "css/boards.css", "css/panels.css"}}
}

func (b Board) page() Page {
	page := boardPage(b.Name)
	page.Wide, page.Styles, page.Scripts = true, slices.Insert(page.Styles, 0, "css/search.css"), []string{"js/chart.js", "js/boards/main.js"}
	return page
}

func (b Board) parameters() url.Values {
	parameters := b.View.Parameters(b.Board)
	setPresent(parameters, map[string]string{"tz": b.Zone, "panel": b.Enlarged})
	return parameters
}

// with is the address of the view at a path, with pairs of names and values set.
func (b Board) with(path string, pairs ...string) string {
	parameters := b.parameters()
	for pair := range slices.Chunk(pairs, 2) {
		parameters.Set(pair[0], pair[1])
	}
	return withQuery(path, parameters)
}

func withQuery(path string, parameters url.Values) string {
	return strings.TrimSuffix(path+"?"+strings.ReplaceAll(parameters.Encode(), "%3A", ":"), "?")
}

// URL is the address that reproduces the view.
func (b Board) URL() string { return b.with(b.Path()) }

func (b Board) wholeURL() string {
	b.Enlarged = ""
	return b.URL()
}

// panelSource pins the moment and the zone, so that all panels cover the same time.
func (b Board) panelSource(panel models.Panel) string {
	return b.with(b.Path(), "panel", panel.ID, "part", "panel", "at", TimeParameter(b.View.Now))
}

func (b Board) apiPath() string {
	if b.ID == 0 {
		return "/api/v1" + TableURL(b.Table) + "/dashboard"
	}
	return "/api/v1/dashboards/" + strconv.FormatInt(b.ID, 10)
}

func (b Board) valuesURL(field string) string {
	return b.with(b.apiPath()+"/values", "field", field, "tz", b.View.Zone.String())
}

// editorURL leads to the panel editor, whose preview keeps the view.
func (b Board) editorURL(pairs ...string) string {
	b.Enlarged = ""
	return b.with(b.Path()+"/panel", pairs...)
}

// clock is the view in the terms of the search page, whose time picker and manner of writing times it shares.
func (b Board) clock() Search {
	s := Search{Path: b.Path(), Options: b.parameters(), Zone: b.View.Zone, Now: b.View.Now, Problem: b.Problem}
	s.Request = search.Request{Scope: search.Scope{From: b.View.From, To: b.View.To, Zone: b.Zone}}
	s.Result.From, s.Result.To = b.View.Range()
	s.Request.From = s.from()
	return s
}

func (b Board) shownPanels() []models.Panel {
	return slices.DeleteFunc(dashboards.InReadingOrder(b.Panels), func(panel models.Panel) bool { return b.Enlarged != "" && panel.ID != b.Enlarged })
}

func (b Board) arrangeable() bool { return b.MayChange && b.Enlarged == "" }

func (b Board) isDefaultView() bool { return len(b.View.Parameters(b.Board)) == 0 }

func (b Board) refreshSeconds() int {
	every, _ := query.ParseDuration(b.View.Refresh)
	return int(every.Seconds())
}

// layoutKey changes when the panels must be built anew though the version is the same.
func (b Board) layoutKey() string {
	key := b.Enlarged + " " + strconv.FormatBool(b.MayChange)
	for _, panel := range b.Panels {
		key += " " + panel.ID
	}
	return key
}

// keptParameters are those for which the toolbar has no input.
func (b Board) keptParameters() (kept []formOption) {
	parameters := b.parameters()
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		if name == "tz" || name == "panel" {
			kept = append(kept, formOption{value: parameters.Get(name), label: name})
		}
	}
	return kept
}

func (b Board) chosenLabel(field string) string {
	switch chosen := b.View.Chosen[field]; len(chosen) {
	case 0:
		return "All"
	case 1:
		return shortName(chosen[0])
	default:
		return strconv.Itoa(len(chosen)) + " values"
	}
}

func variableLabel(variable models.BoardVariable) string {
	return cmp.Or(variable.Label, variable.Field)
}

func compareChoices() []formOption {
	return []formOption{{"", "No comparison"}, {dashboards.Previous, "vs previous period"}, {"1h", "vs an hour ago"}, {"1d", "vs a day ago"}, {"7d", "vs a week ago"}, {"28d", "vs four weeks ago"}}
}

func refreshChoices() []formOption {
	return []formOption{{"", "No refresh"}, {"10s", "Every 10 s"}, {"30s", "Every 30 s"}, {"1m", "Every minute"}, {"5m", "Every 5 min"}, {"15m", "Every 15 min"}}
}

// addToBoardURL carries a search over to the panel editor: its lines, or what its aggregate tab shows.
func (s Search) addToBoardURL() string {
	parameters := url.Values{"table": {s.Request.Table}, "kind": {string(models.HistogramPanel)}}
	setPresent(parameters, map[string]string{"query": s.wholeQuery(), "columns": strings.Join(columnParameter(s.columns()), "\n")})
	if s.view() == aggregateView {
		a := NewAggregate(s)
		for i, metric := range a.Request.Metrics {
			parameters.Set(ItemName("metrics", i, "metric"), metric)
		}
		for i, field := range a.Request.By {
			parameters.Set(ItemName("splits", i, "field"), field)
		}
		if setPresent(parameters, map[string]string{"interval": a.Request.Interval}); !a.OverTime {
			parameters.Set("kind", string(map[bool]models.PanelKind{true: models.TermsPanel, false: models.StatsPanel}[len(a.Request.By) > 0]))
		}
	} else if parameters.Has("columns") {
		parameters.Set("kind", string(models.TablePanel))
	}
	return BoardsURL + "?" + url.Values{"add": {parameters.Encode()}}.Encode()
}

func (b Board) ownRange(panel models.Panel) string {
	b.View.From, b.View.To = panel.From, panel.To
	return b.clock().rangeLabel()
}
