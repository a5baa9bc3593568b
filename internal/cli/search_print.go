package cli

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
)

// maxCSVColumns is as many as a spreadsheet opens.
const maxCSVColumns = 16384

// printer writes rows in one of the output formats.
type printer interface {
	print(record.Row) error
	// finish is called after the last row.
	finish() error
}

type jsonPrinter struct{ out io.Writer }

func (p jsonPrinter) print(row record.Row) error {
	line, err := row.MarshalJSON()
	if err == nil {
		_, err = fmt.Fprintln(p.out, printableJSON(string(line)))
	}
	return err
}

func (jsonPrinter) finish() error { return nil }

// csvPrinter holds the rows back, because the header must name the fields of them all.
type csvPrinter struct {
	out     io.Writer
	zone    *time.Location
	columns *record.CSVColumns
	rows    spool
}

func (p *csvPrinter) print(row record.Row) error {
	for _, field := range row.Fields {
		p.columns.Add(field.Name)
	}
	if len(p.columns.Header()) > maxCSVColumns {
		return fault.New(fault.Invalid, "These lines have over %d different fields, too many for CSV. Use --output json.", maxCSVColumns)
	}
	return json.NewEncoder(&p.rows).Encode(row)
}

func (p *csvPrinter) finish() error {
	var line bytes.Buffer
	writer := csv.NewWriter(&line)
	write := func(cells []string) error {
		line.Reset()
		if err := writer.WriteAll([][]string{cells}); err != nil {
			return err
		}
		_, err := io.WriteString(p.out, printable(line.String(), "\n"))
		return err
	}
	err := write(p.columns.Header())
	for rows := json.NewDecoder(p.rows.reader()); err == nil && rows.More(); {
		var row record.Row
		if err = rows.Decode(&row); err == nil {
			err = write(p.columns.Cells(row, p.zone))
		}
	}
	return err
}
