package record

import (
	"strings"
	"time"
	"unicode/utf8"
)

// MaxCSVFields is as many custom fields as a spreadsheet has columns for, beside the core ones.
const MaxCSVFields = 16_378

// CSVCore names the core columns that a CSV starts with.
func CSVCore() []string { return []string{Timestamp, Domain, Level, Host, Message} }

// CSVColumns lays rows out as cells that are safe to open in a spreadsheet.
type CSVColumns struct {
	names []string
	index map[string]int
}

// NewCSVColumns starts with a column for each name.
func NewCSVColumns(names ...string) *CSVColumns {
	c := &CSVColumns{index: map[string]int{}}
	for _, name := range names {
		c.Add(name)
	}
	return c
}

// Add gives a field a column, unless it has one.
func (c *CSVColumns) Add(name string) {
	if _, known := c.index[name]; !known {
		c.index[name] = len(c.names)
		c.names = append(c.names, SpreadsheetText(name))
	}
}

// Header returns the cells of the first row.
func (c *CSVColumns) Header() []string { return c.names }

// Cells returns row's, with its time in zone. A field that was never added is left out.
func (c *CSVColumns) Cells(row Row, zone *time.Location) []string {
	cells := make([]string, len(c.names))
	set := func(name, text string) {
		if column, known := c.index[name]; known {
			cells[column] = SpreadsheetText(text)
		}
	}
	set(Timestamp, row.When().In(zone).Format(time.RFC3339Nano))
	set(Table, row.Table)
	set(Domain, row.Domain)
	set(Level, row.Level)
	set(Host, row.Host)
	set(Message, row.Message)
	for _, field := range row.Fields {
		set(field.Name, field.String())
	}
	return cells
}

// SpreadsheetText puts an apostrophe before text that a spreadsheet would run as a formula.
func SpreadsheetText(text string) string {
	if first, _ := utf8.DecodeRuneInString(strings.TrimLeft(text, " \n")); !strings.ContainsRune("=+-@\t\r＝＋－＠", first) {
		return text
	}
	if _, isNumber := ParseNumber(text); isNumber {
		return text
	}
	return "'" + text
}
