package record

import (
	"strings"
	"time"
)

// CSVColumns lays rows out as cells that are safe to open in a spreadsheet.
type CSVColumns struct {
	names []string
	index map[string]int
}

// NewCSVColumns starts with the core columns, without the id.
func NewCSVColumns() *CSVColumns {
	c := &CSVColumns{index: map[string]int{}}
	for _, name := range []string{Timestamp, Domain, Level, Host, Message} {
		c.Add(name)
	}
	return c
}

// Add gives a field a column, unless it has one.
func (c *CSVColumns) Add(name string) {
	if _, known := c.index[name]; !known {
		c.index[name] = len(c.names)
		c.names = append(c.names, spreadsheetText(name))
	}
}

// Header returns the cells of the first row.
func (c *CSVColumns) Header() []string { return c.names }

// Cells returns row's, with its time in zone. A field that was never added is left out.
func (c *CSVColumns) Cells(row Row, zone *time.Location) []string {
	cells := make([]string, len(c.names))
	copy(cells, []string{row.When().In(zone).Format(time.RFC3339Nano), row.Domain, row.Level, row.Host, row.Message})
	for _, field := range row.Fields {
		if column, known := c.index[field.Name]; known {
			cells[column] = field.String()
		}
	}
	for i, cell := range cells {
		cells[i] = spreadsheetText(cell)
	}
	return cells
}

// spreadsheetText puts an apostrophe before text that a spreadsheet would run as a formula.
func spreadsheetText(text string) string {
	start := strings.TrimLeft(text, " \n")
	if start == "" || !strings.ContainsAny(start[:1], "=+-@\t\r") {
		return text
	}
	if _, isNumber := ParseNumber(text); isNumber {
		return text
	}
	return "'" + text
}
