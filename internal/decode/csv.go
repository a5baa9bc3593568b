package decode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
)

// csvRow is a row that is not empty. Its cells are in the scanner.
type csvRow struct {
	number     int
	raw, cause string
}

// readCSV emits each row below the header.
func (r *reader) readCSV() error {
	for len(r.in.unread) < usualWindowBytes && r.in.more() {
		continue
	}
	layout := detectLayout(r.in.unread, r.in.whole(), r.keys)
	scanner := &rowScanner{separator: layout.separator}
	header, err := r.readHeader(scanner, layout.titles)
	for header != nil && err == nil {
		var row csvRow
		switch row, err = r.nextRow(scanner); {
		case row.number == 0:
			return err
		case row.cause != "":
			err = r.reject(row.number, row.raw, row.cause)
		case !slices.Equal(scanner.cells, header.cells): // files that were joined repeat their header
			r.addCells(header, scanner.cells)
			err = r.acceptFields(row.number, row.raw)
		}
	}
	return err
}

// readHeader returns nil for a body that has no rows.
func (r *reader) readHeader(scanner *rowScanner, titles int) (*csvHeader, error) {
	for {
		row, err := r.nextRow(scanner)
		switch {
		case row.number == 0:
			return nil, err
		case row.cause != "":
			return nil, fault.New(fault.Invalid, "Line %d: the CSV header cannot be read. %s", row.number, row.cause)
		case titles == 0:
			r.line.Header = strings.Clone(row.raw)
			return newCSVHeader(row.number, scanner.cells)
		}
		titles--
		r.warnings = append(r.warnings, fmt.Sprintf("Line %d: %.64q is above the header, and is skipped as a title.", row.number, row.raw))
	}
}

// nextRow returns the zero row at the end of the body.
func (r *reader) nextRow(scanner *rowScanner) (csvRow, error) {
	for {
		r.reset()
		row := csvRow{number: r.in.line}
		length, cause := scanner.scan(r.in.unread, r.in.whole(), &r.arena)
		switch {
		case length == 0 && r.in.more():
			continue
		case length == 0 && r.in.full():
			return r.skipLongRow(scanner)
		case length == 0:
			return csvRow{}, r.in.failure()
		}
		row.raw, row.cause = strings.TrimRight(r.in.take(length), "\r\n"), cause
		switch {
		case len(row.raw) > MaxLineBytes:
			row.cause = tooLong
		case len(scanner.cells) > MaxFields:
			row.cause = tooManyFields
		case cause == "" && filled(scanner.cells) == 0:
			continue
		}
		return row, nil
	}
}

func (r *reader) skipLongRow(scanner *rowScanner) (csvRow, error) {
	row := csvRow{number: r.in.line, raw: strings.Clone(r.in.unread[:MaxKeptBytes+1]), cause: tooLong}
	if err := scanner.skip(r.in); err != nil {
		return csvRow{}, err
	}
	if lines := r.in.line - row.number; lines > 1 {
		row.cause += fmt.Sprintf(" Its quotes hold %d lines, which are all rejected. Check for a stray quote.", lines)
	}
	return row, nil
}

func (r *reader) addCells(header *csvHeader, cells []string) {
	for i, cell := range cells {
		if header.padded && i > 0 {
			cell = strings.TrimLeft(cell, " ")
		}
		if cell != "" {
			value := record.Value{Kind: record.String, Untyped: true, Text: validText(cell)}
			r.fields = append(r.fields, record.Field{Name: header.name(i), Value: value})
		}
	}
}
