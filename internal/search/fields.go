package search

import (
	"context"
	"slices"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
)

// Fields lists the fields that a table has seen, by name.
func (s *Service) Fields(ctx context.Context, who access.Principal, name string) ([]FieldInfo, error) {
	_, table, err := s.open(ctx, who, name)
	if err != nil {
		return nil, err
	}
	names := table.FieldNames()
	slices.Sort(names)
	fields := make([]FieldInfo, len(names))
	for i, name := range names {
		fields[i].Name = name
		fields[i].Types, fields[i].Storage = table.Describe(name)
	}
	return fields, nil
}

// Span returns the time that a table's unexpired lines cover.
func (s *Service) Span(ctx context.Context, who access.Principal, name string) (Span, error) {
	_, table, err := s.open(ctx, who, name)
	if err != nil {
		return Span{}, err
	}
	unexpired := catalog.AllTime()
	unexpired.From, _ = table.Cutoffs(s.now())
	held := table.Extent(unexpired).Range
	if held.Empty() {
		return Span{}, nil
	}
	return Span{Oldest: time.Unix(0, held.From).UTC(), Newest: time.Unix(0, held.To-1).UTC()}, nil
}
