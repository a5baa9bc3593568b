package query

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/catalog"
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

// several is a Statement whose rows each hold any number of T.
type several[T any] struct{ Statement[[]T] }

// Read implements Readable.
func (s several[T]) Read(ctx context.Context, db *logdb.DB, settings logdb.Settings) ([]T, uint64, error) {
	rows, linesRead, err := s.Statement.Read(ctx, db, settings)
	return slices.Concat(rows...), linesRead, err
}

// settingsFor adds what only some statements need.
func settingsFor(sql string, settings logdb.Settings) logdb.Settings {
	own := logdb.Settings{}
	maps.Copy(own, settings)
	// A guard's subquery reads maps whole, and a PREWHERE of several steps drops such a map too early:
	// in parts older than a promotion, the promoted column would lose its values.
	if strings.Contains(sql, " AS "+clauseColumn) {
		own["enable_multiple_prewhere_read_steps"] = 0
	}
	if strings.Contains(sql, catalog.Minute) {
		own["optimize_use_projections"] = 1
	}
	return own
}
