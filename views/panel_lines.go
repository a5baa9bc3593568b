package views

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/record"
)

func (p Panel) lineColumns() []string {
	if columns := those(p.Columns, func(name string) bool { return name != record.Timestamp }); len(columns) > 0 {
		return columns
	}
	return defaultColumns()
}

func (p Panel) lineURL(row record.Row) string {
	s := p.Board.clock()
	s.Request.Table = p.Data.Table
	return s.lineURL(row)
}

func lineCell(row record.Row, name string) string {
	value, _ := row.Value(name)
	text, omitted := cutText(value.String(), 500)
	return visible(text) + strings.Repeat("…", min(omitted, 1))
}

func (p Panel) sqlText(value any) string {
	switch value := value.(type) {
	case nil:
		return "–"
	case time.Time:
		return value.In(p.Board.View.Zone).Format("2006-01-02 15:04:05.999")
	case float64:
		return plainNumber(value)
	case []any, map[string]any:
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false) // the page does that
		if encoder.Encode(value) == nil {
			return shortName(strings.TrimSpace(text.String()))
		}
	}
	return shortName(fmt.Sprint(value))
}
