package query

import (
	"context"
	"maps"

	"github.com/logbay/logbay/internal/logdb"
)

// Secret is a statement whose text must reach no log, ClickHouse's or Logbay's.
func Secret[T any](statement Readable[T]) Readable[T] { return secret[T]{statement} }

type secret[T any] struct{ Readable[T] }

func (s secret[T]) Read(ctx context.Context, db *logdb.DB, settings logdb.Settings) ([]T, uint64, error) {
	settings = maps.Clone(settings)
	maps.Copy(settings, logdb.Unlogged())
	rows, linesRead, err := s.Readable.Read(ctx, db, settings)
	return rows, linesRead, logdb.WithoutText(err)
}
