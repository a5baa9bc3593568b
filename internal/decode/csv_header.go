package decode

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
)

// sampleRows is how many rows decide the separator and the header.
const sampleRows = 20

// csvLayout is one reading of how a CSV body starts.
type csvLayout struct {
	separator byte
	// titles counts the rows above the header, without the empty ones.
	titles int
	// keys counts the header's core keys, width its cells, and agreeing the rows that are as wide.
	keys, width, agreeing int
}

// detectLayout returns the likeliest reading of head, the start of a body.
func detectLayout(head string, final bool, keys coreKeys) csvLayout {
	var layouts []csvLayout
	for _, separator := range []byte(",;\t|") {
		layouts = append(layouts, layoutWith(separator, head, final, keys))
	}
	return slices.MaxFunc(layouts, func(a, b csvLayout) int {
		return cmp.Or(a.keys-b.keys, min(a.width, 2)-min(b.width, 2), a.agreeing-b.agreeing, a.width-b.width)
	})
}

// rowShape is what the choice of a header needs to know of a row.
type rowShape struct{ width, filled, keys int }

func layoutWith(separator byte, head string, final bool, keys coreKeys) csvLayout {
	rows := sampleShapes(separator, head, final, keys)
	if len(rows) == 0 {
		return csvLayout{separator: separator}
	}
	widths := map[int]int{}
	usual := 0
	for _, row := range rows {
		widths[row.width]++
		if cmp.Or(widths[row.width]-widths[usual], row.width-usual) > 0 {
			usual = row.width
		}
	}
	titles := headerIndex(rows, usual)
	header := rows[titles]
	return csvLayout{separator, titles, header.keys, header.width, widths[header.width]}
}

// headerIndex prefers a row that names core keys and is fuller than all above it. Failing
// that, it takes the first that names one key or fills most of the usual width.
func headerIndex(rows []rowShape, usualWidth int) int {
	fullest := 0
	for i, row := range rows {
		if row.keys >= 2 && (row.filled > fullest || row.keys == fullest) {
			return i
		}
		fullest = max(fullest, row.filled)
	}
	return max(0, slices.IndexFunc(rows, func(row rowShape) bool { return row.keys > 0 || row.filled > usualWidth/2 }))
}

func sampleShapes(separator byte, head string, final bool, keys coreKeys) []rowShape {
	scanner := rowScanner{separator: separator}
	var rows []rowShape
	var strs arena
	for len(rows) < sampleRows {
		strs = strs[:0]
		length, cause := scanner.scan(head, final, &strs)
		if length == 0 {
			break
		}
		head = head[length:]
		row := rowShape{width: len(scanner.cells), filled: filled(scanner.cells)}
		for _, cell := range scanner.cells {
			if keys.has(strings.TrimSpace(cell)) {
				row.keys++
			}
		}
		if row.filled > 0 && cause == "" {
			rows = append(rows, row)
		}
	}
	return rows
}

// csvHeader names the cells of the rows below it.
type csvHeader struct {
	cells, names []string
	// padded is set if a space follows each separator, and so is no part of a value.
	padded bool
}

func newCSVHeader(number int, cells []string) (*csvHeader, error) {
	h := &csvHeader{padded: len(cells) > 1}
	taken := map[string]bool{}
	for i, cell := range cells {
		h.padded = h.padded && (i == 0 || strings.HasPrefix(cell, " "))
		h.cells = append(h.cells, strings.Clone(cell))
		name := strings.TrimSpace(validText(h.cells[i]))
		if len(name) > MaxNameBytes {
			return nil, fault.New(fault.Invalid, "Line %d: the name of column %d is longer than the limit of 1,024 bytes.", number, i+1)
		}
		if _, isTime := record.ParseTime(name, nil); isTime && strings.Contains(name, ":") {
			return nil, fault.New(fault.Invalid,
				"Line %d holds the time %q, so it is data and not a header. Add a first row that names the columns.", number, name)
		}
		switch lower := strings.ToLower(name); lower {
		case "":
			name = unnamedColumn(i)
		case record.Timestamp, record.Message, record.Domain, record.Level, record.Host:
			name = lower
		}
		if taken[name] {
			name = "original." + name
		}
		taken[name] = true
		h.names = append(h.names, name)
	}
	return h, nil
}

// name returns that of the 0-based column, which may lie beyond the header's last.
func (h *csvHeader) name(column int) string {
	for len(h.names) <= column {
		h.names = append(h.names, unnamedColumn(len(h.names)))
	}
	return h.names[column]
}

func unnamedColumn(column int) string { return "column_" + strconv.Itoa(column+1) }
