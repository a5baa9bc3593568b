package query

import (
	"context"

	"github.com/logbay/logbay/internal/logdb"
)

// Statement is a SELECT whose rows are each a T. Only this package can make one.
type Statement[T any] struct {
	sql  string
	scan func(logdb.Scanner) (T, error)
}

// Lines is a SELECT of whole log lines. Only this package can make one.
type Lines struct {
	sql   string
	shape rowShape
}

// Readable is a Statement or Lines.
type Readable[T any] interface {
	// Read returns the rows, and how many stored lines were read for them. Only the gateway has the DB to call it with.
	Read(ctx context.Context, db *logdb.DB, settings logdb.Settings) ([]T, uint64, error)
	sealed()
}

func (Statement[T]) sealed() {}
func (Lines) sealed()        {}

// Read implements Readable.
func (s Statement[T]) Read(ctx context.Context, db *logdb.DB, settings logdb.Settings) (rows []T, linesRead uint64, err error) {
	linesRead, err = db.Read(ctx, s.sql, settingsFor(s.sql, settings), func(scanner logdb.Scanner) error {
		row, err := s.scan(scanner)
		rows = append(rows, row)
		return err
	})
	return rows, linesRead, err
}

// Read implements Readable.
func (l Lines) Read(ctx context.Context, db *logdb.DB, settings logdb.Settings) (lines []Line, linesRead uint64, err error) {
	linesRead, err = db.ReadColumns(ctx, l.sql, settingsFor(l.sql, settings), l.shape.width(), func(block []logdb.ResultColumn) {
		lines = l.shape.appendLines(lines, block)
	})
	return lines, linesRead, err
}
