package search

import (
	"context"
	"slices"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
)

// Fields lists the fields that the scope's tables have seen, by name.
func (s *Service) Fields(ctx context.Context, who access.Principal, scope Scope) ([]FieldInfo, error) {
	r, err := s.open(ctx, who, scope)
	if err != nil {
		return nil, err
	}
	names := r.fieldNames()
	fields := make([]FieldInfo, len(names))
	for i, name := range names {
		fields[i] = r.describe(name)
	}
	return fields, nil
}

// Span returns the time that the unexpired lines of the scope's tables cover, whatever its query and range.
func (s *Service) Span(ctx context.Context, who access.Principal, scope Scope) (Span, error) {
	r, err := s.open(ctx, who, scope)
	if err != nil {
		return Span{}, err
	}
	return r.span(), nil
}

func (r *reading) span() Span {
	var held catalog.Range
	for _, target := range r.targets {
		held = held.With(target.Table.Extent(target.Table.Unexpired(r.criteria.Now)).Range)
	}
	if held.Empty() {
		return Span{}
	}
	return Span{Oldest: time.Unix(0, held.From).UTC(), Newest: time.Unix(0, held.To-1).UTC()}
}

// knows reports whether any line of the tables can have the field.
func (r *reading) knows(field string) bool {
	for _, target := range r.targets {
		if target.Table.Knows(field) {
			return true
		}
	}
	return false
}

// fieldNames lists the tables' fields, in order.
func (r *reading) fieldNames() []string {
	var names []string
	for _, target := range r.targets {
		names = append(names, target.Table.FieldNames()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// describe gives a field's storage as in the first table that has it.
func (r *reading) describe(field string) FieldInfo {
	info := FieldInfo{Name: field}
	for _, target := range slices.Backward(r.targets) {
		if types, storage := target.Table.Describe(field); len(types) > 0 {
			info.Types, info.Storage = append(info.Types, types...), storage
		}
	}
	slices.Sort(info.Types)
	info.Types = slices.Compact(info.Types)
	return info
}
