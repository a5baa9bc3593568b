package views

import (
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/syntax"
)

// How much of a line its row shows. The rest is one click away.
const (
	rowMessageBytes  = 1000
	rowValueBytes    = 120
	rowFields        = 12
	rowFieldsScanned = 100
)

// lineRow is a line as the list shows it.
type lineRow struct {
	url, contextURL, traceURL string
	year, day, clock          string
	table, levelClass         string
	// cells has one for each column. That of the message is nil, as is that of a field that the line lacks.
	cells   []*valueCell
	message longText
	fields  []rowField
}

// valueCell is a field's value in its column, with the filters that a click on it makes.
type valueCell struct {
	text       logText
	number     bool
	keep, drop string
}

type rowField struct {
	gap, name string
	value     logText
}

// rowMaker lays out the rows of one list.
type rowMaker struct {
	search      Search
	columns     []string
	highlighter *syntax.Highlighter
	// Rows repeat a few values and field names.
	cells       map[record.Field]*valueCell
	traceFields map[string]bool
}

func (s Search) layOut(lines []record.Row) []lineRow {
	maker := rowMaker{s, s.columns(), syntax.NewHighlighter(s.Result.Query, s.SearchFields...), map[record.Field]*valueCell{}, map[string]bool{}}
	rows := make([]lineRow, len(lines))
	for i, line := range lines {
		rows[i] = maker.row(line)
	}
	return rows
}

func (m rowMaker) row(line record.Row) lineRow {
	when := line.When().In(m.search.Zone)
	row := lineRow{
		url: m.search.lineURL(line), contextURL: m.search.aroundURL(line), traceURL: m.traceURL(line),
		year: when.Format("2006-"), day: when.Format("01-02 "), clock: when.Format("15:04:05.000"),
		table: line.Table, levelClass: "level-" + seriesOf(line.Level),
		cells: make([]*valueCell, len(m.columns)),
	}
	for i, name := range m.columns {
		if name == record.Message {
			row.message, row.fields = newRowText(m.highlighter, name, line.Message), m.besideMessage(line)
		} else if value, has := line.Value(name); has {
			row.cells[i] = m.cell(record.Field{Name: name, Value: value})
		}
	}
	return row
}

func (m rowMaker) cell(field record.Field) *valueCell {
	if len(field.Text) > rowValueBytes { // its filters are in the opened line
		return &valueCell{text: newLogText(m.highlighter, field.Name, field.Text, rowValueBytes)}
	}
	if m.cells[field] == nil {
		m.cells[field] = &valueCell{
			text: newLogText(m.highlighter, field.Name, field.String(), rowValueBytes), number: field.Kind.TypeName() == "number",
			keep: syntax.Filter(field.Name, field.Value, true), drop: syntax.Filter(field.Name, field.Value, false),
		}
	}
	return m.cells[field]
}

// traceURL prefers a trace id to a request id, since a trace takes in more.
func (m rowMaker) traceURL(line record.Row) (address string) {
	for _, field := range line.Fields {
		if isID, asked := m.traceFields[field.Name]; asked && !isID {
			continue
		}
		m.traceFields[field.Name] = search.IsTraceField(field.Name)
		if link := m.search.fieldTraceURL(field); link != "" && (address == "" || strings.Contains(strings.ToLower(field.Name), "trace")) {
			address = link
		}
	}
	return address
}

// besideMessage are the fields that show why the line was found, and more if it has no message to show.
func (m rowMaker) besideMessage(line record.Row) []rowField {
	var matched, others []rowField
	for _, field := range line.Fields[:min(len(line.Fields), rowFieldsScanned)] {
		if slices.Contains(m.columns, field.Name) {
			continue
		}
		value := newLogText(m.highlighter, field.Name, field.String(), rowValueBytes)
		if value.hasMatch() {
			matched = append(matched, rowField{"  ", shortName(field.Name), value})
		} else if line.Message == "" {
			others = append(others, rowField{"  ", shortName(field.Name), value})
		}
	}
	fields := slices.Concat(matched, others)
	if line.Message == "" && len(fields) > 0 {
		fields[0].gap = ""
	}
	return fields[:min(len(fields), rowFields)]
}
