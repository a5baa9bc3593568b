package search

import (
	"bufio"
	"encoding/csv"
	"io"
	"strconv"

	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/usersql"
)

// SQLFunctions lists the functions that a statement may call.
func (s *Service) SQLFunctions() []usersql.Function { return s.sql.Functions() }

// Cells are the names of the columns, and then each row, as text.
func (r SQLResult) Cells() [][]string {
	all := [][]string{make([]string, len(r.Columns))}
	for i, column := range r.Columns {
		all[0][i] = column.Name
	}
	for _, row := range r.Rows {
		cells := make([]string, len(row))
		for i, value := range row {
			cells[i] = logdb.Text(value)
		}
		all = append(all, cells)
	}
	return all
}

// WriteCSV writes the answer so that a spreadsheet takes no cell for a formula.
func (r SQLResult) WriteCSV(out io.Writer) error {
	all := r.Cells()
	for _, cells := range all {
		record.SpreadsheetRow(cells)
	}
	return csv.NewWriter(out).WriteAll(all)
}

// WriteJSONLines writes an object for each row, with its keys in the order of the columns. A second column of one name gets a number.
func (r SQLResult) WriteJSONLines(out io.Writer) error {
	keys, taken := make([]string, len(r.Columns)), map[string]bool{}
	for i, column := range r.Columns {
		name := column.Name
		for twin := 2; taken[name]; twin++ {
			name = column.Name + "." + strconv.Itoa(twin)
		}
		keys[i], taken[name] = logdb.JSON(name)+":", true
	}
	lines := bufio.NewWriter(out) // it keeps its first error for Flush
	for _, row := range r.Rows {
		for i, value := range row {
			separator := ","
			if i == 0 {
				separator = "{"
			}
			_, _ = lines.WriteString(separator + keys[i] + logdb.JSON(value))
		}
		_, _ = lines.WriteString("}\n")
	}
	return lines.Flush()
}
