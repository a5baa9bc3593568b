package views

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/models"
)

// PanelEditor is the form for a panel, beside what it would show.
type PanelEditor struct {
	// Preview has the panel as it was typed.
	Preview Panel
	// Form has a value for each input. Their names are the paths of the panel's keys.
	Form   Form
	Tables []tables.Table
	Fields []search.FieldInfo
}

// ItemName is the name of the input for a key of a list's item, as an error names it too.
func ItemName(list string, at int, key string) string {
	return strings.TrimSuffix(fmt.Sprintf("%s[%d].%s", list, at, key), ".")
}

// Items is the length of a list in a form.
func Items(values url.Values, list string) (count int) {
	const most = 100
	for name := range values {
		var at int
		if rest, ok := strings.CutPrefix(name, list+"["); ok {
			if _, err := fmt.Sscanf(rest, "%d]", &at); err == nil && at < most {
				count = max(count, at+1)
			}
		}
	}
	return count
}

// The ways to split, as the editor names them.
const (
	ByValues  = "values"
	ByQueries = "queries"
	ByRanges  = "ranges"
	BySteps   = "steps"
)

func (e PanelEditor) page() Page {
	page := boardPage(e.title())
	page.Wide, page.Scripts = true, []string{"js/chart.js", "js/boards/editor.js"}
	return page
}

func (e PanelEditor) isNew() bool { return e.Form.Values.Get("id") == "" }

func (e PanelEditor) title() string {
	if e.isNew() {
		return "New panel"
	}
	return "Edit the panel"
}

// inputs is the form without its error, which is shown once, above the preview.
func (e PanelEditor) inputs() Form { return Form{Values: e.Form.Values} }

func (e PanelEditor) items(list string) int { return Items(e.Form.Values, list) }

func (e PanelEditor) previewTitle() string { return dashboards.Title(e.Preview.Panel) }

func (e PanelEditor) tableChoices() []formOption {
	if usual := e.Preview.Board.Table; usual != "" {
		return tableChoices(e.Tables, "The board’s ("+usual+")")
	}
	return tableChoices(e.Tables, "Choose a table")
}

// metricSuggestions go with the table's fields.
func (e PanelEditor) metricSuggestions() []string {
	suggestions := []string{"count"}
	for _, field := range e.Fields[:min(len(e.Fields), mostSuggestedNames/4)] {
		functions := []string{"uniq"}
		if field.HoldsNumbers() {
			functions = []string{"avg", "sum", "min", "max", "p50", "p95", "p99", "uniq"}
		}
		for _, function := range functions {
			suggestions = append(suggestions, function+"("+field.Name+")")
		}
	}
	return suggestions
}

func kindChoices() []formOption {
	labels := map[models.PanelKind]string{
		models.HistogramPanel: "Over time", models.TermsPanel: "Top values", models.StatsPanel: "Stats", models.HitsPanel: "Hits", models.PercentilesPanel: "Percentiles",
		models.RangesPanel: "Ranges", models.UniqPanel: "Unique", models.TablePanel: "Log lines", models.SQLPanel: "SQL", models.MarkdownPanel: "Text",
	}
	var options []formOption
	for _, kind := range models.PanelKinds() {
		options = append(options, formOption{string(kind), labels[kind]})
	}
	return options
}

func displayChoices(kind models.PanelKind) (options []formOption) {
	for _, display := range kind.Displays() {
		options = append(options, formOption{string(display), strings.ToUpper(string(display[:1])) + string(display[1:])})
	}
	return options
}

func transformChoices(kind models.PanelKind) []formOption {
	options := []formOption{{"", "It is"}, {string(models.Rate), "A rate a second"}, {string(models.PartOfAll), "A share of all lines"}}
	if kind == models.HistogramPanel {
		options = append(options, formOption{string(models.Cumulative), "A running total"}, formOption{string(models.Difference), "The change"})
	}
	return options
}

func splitChoices() []formOption {
	return []formOption{{ByValues, "Top values"}, {ByQueries, "Queries"}, {ByRanges, "Ranges"}, {BySteps, "Even steps"}}
}
