package views

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// How much of a line is laid out when it is opened. Past its budget, each further value gets as much as in a row.
const (
	lineValueBytes  = 16 << 10
	lineBudgetBytes = 128 << 10
	briefFields     = 100
	lineElements    = 20
)

// Line is one line with all its fields.
type Line struct {
	// Search holds the table and the zone.
	Search Search
	Row    record.Row
	// Query is the search whose matches are marked, or nil.
	Query syntax.Node
	// Brief leaves out all but the first fields, since thousands take a browser a moment to lay out.
	Brief bool
}

// lineField is a row of an opened line.
type lineField struct {
	name, kind, keep, drop string
	value                  longText
	// column is the field's name if it can be one, and shown says that it is.
	column               string
	shown                bool
	contextURL, traceURL string
	// elements stand in for the value if it is a short list of simple values, each with filters of its own.
	elements []lineField
	// wholeURL is set if the value was cut.
	wholeURL string
}

// Fields are the core columns that the line has, and then its custom fields by name.
func (l Line) Fields() []record.Field {
	row := l.Row
	core := slices.DeleteFunc([]record.Field{
		{Name: record.Timestamp, Value: record.Text(row.When().In(l.Search.Zone).Format(time.RFC3339Nano))},
		{Name: record.Level, Value: record.Text(row.Level)},
		{Name: record.Domain, Value: record.Text(row.Domain)},
		{Name: record.Host, Value: record.Text(row.Host)},
		{Name: record.Message, Value: record.Text(row.Message)},
	}, func(field record.Field) bool { return field.Text == "" })
	byName := func(a, b record.Field) int { return strings.Compare(a.Name, b.Name) }
	return append(core, slices.SortedFunc(slices.Values(row.Fields), byName)...)
}

func (l Line) url() string { return l.Search.lineURL(l.Row) }

func (l Line) shownFields() (shown []lineField, omitted int) {
	fields := l.Fields()
	if l.Brief {
		omitted = max(len(fields)-briefFields, 0)
	}
	highlighter := syntax.NewHighlighter(l.Query, l.Search.SearchFields...)
	budget, columns, around := lineBudgetBytes, l.Search.columns(), l.Search.aroundURL(l.Row)
	for _, field := range fields[:len(fields)-omitted] {
		limit := min(lineValueBytes, max(budget, rowValueBytes))
		entry := newLineField(field, newOpenedText(highlighter, field.Name, field.String(), limit))
		budget -= entry.value.size()
		if canBeColumn(field.Name) {
			entry.column, entry.shown = field.Name, slices.Contains(columns, field.Name)
			entry.contextURL, entry.traceURL = around+"&by="+url.QueryEscape(field.Name), l.Search.fieldTraceURL(field)
		}
		if entry.value.omitted > 0 {
			entry.wholeURL = l.url() + "&part=text&field=" + url.QueryEscape(field.Name)
		} else {
			for _, element := range simpleElements(field.Value) {
				value := newOpenedText(highlighter, field.Name, element.String(), limit)
				entry.elements = append(entry.elements, newLineField(record.Field{Name: field.Name, Value: element}, value))
			}
		}
		shown = append(shown, entry)
	}
	return shown, omitted
}

func newLineField(field record.Field, value longText) lineField {
	return lineField{
		name:  shortName(field.Name),
		kind:  field.Kind.TypeName(),
		keep:  syntax.Filter(field.Name, field.Value, true),
		drop:  syntax.Filter(field.Name, field.Value, false),
		value: value,
	}
}

// simpleElements returns the elements of a short array of strings, numbers and booleans, and nil for anything else.
func simpleElements(value record.Value) []record.Value {
	if value.Kind != record.Array {
		return nil
	}
	if elements, complete := syntax.Elements(value.Text, lineElements); complete {
		return elements
	}
	return nil
}

// JSON is the line as the API gives it, indented.
func (l Line) JSON() ([]byte, error) { return json.MarshalIndent(l.Row, "", "  ") }

// copyableJSON is empty for a line too large to carry in the page. That one can be downloaded.
func (l Line) copyableJSON() (string, error) {
	text, err := l.JSON()
	if err != nil || len(text) > lineBudgetBytes {
		return "", err
	}
	return string(text), nil
}

// surroundingsURL searches the minute around the line.
func (l Line) surroundingsURL() string {
	second := l.Row.When().Truncate(time.Second)
	l.Search.Request.Query = ""
	return l.Search.between(second.Add(-30*time.Second), second.Add(30*time.Second))
}
