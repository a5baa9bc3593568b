package search

import (
	"context"
	"slices"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// mostFieldUses is more than a table lists.
const mostFieldUses = 1_000_000

// Fields lists, by name, the core fields and those of the scope's lines. A scope that only names tables gives all that those have seen.
func (s *Service) Fields(ctx context.Context, who access.Principal, scope Scope) ([]FieldInfo, error) {
	return read(ctx, s, who, "fields", scope, nil, func(r *reading) ([]FieldInfo, error) {
		fields := []FieldInfo{}
		for _, name := range r.fieldNames() {
			fields = append(fields, r.describe(name))
		}
		if scope.Query+scope.From+scope.To == "" && !scope.ByArrival() && len(r.criteria.Domains) == 0 {
			return fields, nil
		}
		uses, err := run(ctx, r, r.selection.FieldsInUse(mostFieldUses))
		types := map[string][]string{}
		for _, use := range uses {
			types[use.Name] = append(types[use.Name], use.Type)
		}
		for i, field := range fields {
			if !catalog.IsCore(field.Name) {
				fields[i].Types = types[field.Name]
			}
		}
		return slices.DeleteFunc(fields, func(field FieldInfo) bool { return field.Types == nil }), err
	})
}

// HoldsNumbers reports whether the field has had a number.
func (f FieldInfo) HoldsNumbers() bool { return slices.Contains(f.Types, record.Number.TypeName()) }

// Span returns the time that the unexpired lines of the scope's tables cover, whatever its query and range.
func (s *Service) Span(ctx context.Context, who access.Principal, scope Scope) (Span, error) {
	r, err := s.open(ctx, who, "fields", scope)
	if err != nil {
		return Span{}, err
	}
	defer func() { r.query.End(r.failure()) }()
	span := r.span()
	return span, r.failure()
}

// SearchFields are where a term with no field looks, in the scope's tables.
func (s *Service) SearchFields(ctx context.Context, who access.Principal, scope Scope) ([]string, error) {
	r, err := s.open(ctx, who, "fields", scope)
	if err != nil {
		return nil, err
	}
	defer func() { r.query.End(r.failure()) }()
	var names []string
	for _, target := range r.targets {
		if names = append(names, target.Table.Settings.SearchFields...); len(target.Table.Settings.SearchFields) == 0 {
			names = append(names, syntax.DefaultSearchFields()...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names))), nil
}

func (r *reading) span() Span {
	var held catalog.Range
	for _, table := range r.inventories() {
		held = held.With(table.Span(r.criteria.Now))
	}
	if held.Empty() {
		return Span{}
	}
	return Span{Oldest: time.Unix(0, held.From).UTC(), Newest: time.Unix(0, held.To-1).UTC()}
}

// knows reports whether any line of the tables can have the field.
func (r *reading) knows(field string) bool { return r.fromLookup(field) || r.stores(field) }

func (r *reading) stores(field string) bool {
	return slices.ContainsFunc(r.inventories(), func(table inventory) bool { return table.Knows(field) })
}

// holds reports whether the field has had a value of that kind.
func (r *reading) holds(field string, kind record.Kind) bool {
	return slices.Contains(r.describe(field).Types, kind.TypeName())
}

// lacks reports whether it is certain that no line has the field.
func (r *reading) lacks(field string) bool {
	return !r.knows(field) && !slices.ContainsFunc(r.inventories(), isPartial)
}

// fieldNames lists the tables' fields, in order.
func (r *reading) fieldNames() []string {
	var names []string
	for _, table := range r.inventories() {
		names = append(names, table.FieldNames()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// describe gives a field's storage as in the first table that has it.
func (r *reading) describe(field string) FieldInfo {
	info := FieldInfo{Name: field}
	if r.fromLookup(field) {
		info.Types = []string{record.String.TypeName()}
	}
	for _, table := range slices.Backward(r.inventories()) {
		if types, storage := table.Describe(field); len(types) > 0 {
			info.Types, info.Storage = append(info.Types, types...), storage
		}
	}
	slices.Sort(info.Types)
	info.Types = slices.Compact(info.Types)
	return info
}
