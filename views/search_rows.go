package views

import (
	"slices"

	"github.com/logbay/logbay/internal/record"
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
	url, year, day, clock string
	levelClass            string
	level, domain, host   *labelCell
	message               logText
	fields                []rowField
}

// labelCell is a level, domain or host, with the filters that a click on it makes.
type labelCell struct {
	text, keep, drop string
}

type rowField struct {
	gap, name string
	value     logText
}

func (s Search) rows() []lineRow {
	highlighter := syntax.NewHighlighter(s.Result.Query)
	cells := map[[2]string]*labelCell{} // rows repeat a few labels
	cell := func(field, text string) *labelCell {
		key := [2]string{field, text}
		if text != "" && cells[key] == nil {
			value := record.Text(text)
			cells[key] = &labelCell{shortName(text), syntax.Filter(field, value, true), syntax.Filter(field, value, false)}
		}
		return cells[key]
	}
	rows := make([]lineRow, len(s.Result.Rows))
	for i, row := range s.Result.Rows {
		when := row.When().In(s.Zone)
		rows[i] = lineRow{
			url:        s.lineURL(row),
			year:       when.Format("2006-"),
			day:        when.Format("01-02 "),
			clock:      when.Format("15:04:05.000"),
			levelClass: "level-" + seriesOf(row.Level),
			level:      cell(record.Level, row.Level),
			domain:     cell(record.Domain, row.Domain),
			host:       cell(record.Host, row.Host),
			message:    newLogText(highlighter, record.Message, row.Message, rowMessageBytes),
			fields:     fieldsBesideMessage(highlighter, row),
		}
	}
	return rows
}

// fieldsBesideMessage are those that show why the line was found, and more if it has no message to show.
func fieldsBesideMessage(highlighter *syntax.Highlighter, row record.Row) []rowField {
	var matched, others []rowField
	for _, field := range row.Fields[:min(len(row.Fields), rowFieldsScanned)] {
		value := newLogText(highlighter, field.Name, field.String(), rowValueBytes)
		if value.hasMatch() {
			matched = append(matched, rowField{"  ", shortName(field.Name), value})
		} else if row.Message == "" {
			others = append(others, rowField{"  ", shortName(field.Name), value})
		}
	}
	fields := slices.Concat(matched, others)
	if row.Message == "" && len(fields) > 0 {
		fields[0].gap = ""
	}
	return fields[:min(len(fields), rowFields)]
}
