package query

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// derivedScope is that of a field which a selection computes from what the caller may see. No search can name one.
const derivedScope syntax.Scope = 255

// derive adds such a field. Its name is its SQL, so two that differ never share a cached answer.
func (s *Selection) derive(of models.ColumnType, value func(branch) string) syntax.Field {
	s.branches = slices.Clone(s.branches)
	values := make([]string, len(s.branches))
	for i, b := range s.branches {
		values[i] = value(b)
	}
	field := syntax.Field{Scope: derivedScope, Name: fmt.Sprintf("%q", values)}
	for i, b := range s.branches {
		s.branches[i].derived = map[string][]catalog.Source{field.Name: {{Type: of, SQL: values[i]}}}
		maps.Copy(s.branches[i].derived, b.derived)
	}
	return field
}

// deriveFrom is derive for a value that comes from whether a line passes each filter.
func (s *Selection) deriveFrom(of models.ColumnType, filters []syntax.Node, criteria Criteria, value func(tests []string) string) (field syntax.Field, err error) {
	field = s.derive(of, func(b branch) string {
		compiler := filterCompiler{branch: b, zone: criteria.Zone, now: criteria.Now, unindexed: true}
		tests := compiler.nodes(filters)
		for i, test := range tests {
			tests[i] = definite(test)
		}
		if compiler.err != nil {
			err = compiler.err
		}
		return value(tests)
	})
	return field, err
}

// Only returns the metric of the lines that also pass a filter. It is for aggregations of this selection.
func (s *Selection) Only(metric Metric, filter syntax.Node, criteria Criteria) (_ Metric, err error) {
	if _, all := filter.(syntax.All); !all {
		metric.only, err = s.deriveFrom(models.BoolColumn, []syntax.Node{filter}, criteria, func(tests []string) string { return tests[0] })
	}
	return metric, err
}

// Matches returns a field to group by: a line is in the group of each filter that it passes, counted from 0.
func (s *Selection) Matches(filters []syntax.Node, criteria Criteria) (syntax.Field, error) {
	return s.deriveFrom(models.FloatColumn, filters, criteria, func(tests []string) string {
		return fmt.Sprintf("toNullable(toFloat64(arrayJoin(arrayFilter((n, passes) -> passes, range(%d), [%s]))))", len(tests), strings.Join(tests, ", "))
	})
}

// Steps returns a field to group by: how many whole steps a field's number is from 0.
func (s *Selection) Steps(field syntax.Field, step float64) syntax.Field {
	return s.derive(models.FloatColumn, func(b branch) string {
		in := inputs{branches: []branch{b}}
		return fmt.Sprintf("toNullable(floor(%s / toFloat64('%s')) + 0)", in.number(field), strconv.FormatFloat(step, 'e', -1, 64))
	})
}

// where has an aggregator count only the lines in which a derived field is true.
func (call aggregator) where(in *inputs, only syntax.Field) aggregator {
	if only.Scope != derivedScope {
		return call
	}
	condition := in.add(func(b branch) string { return b.sources(only)[0].SQL })
	return func(function, parameters, arguments string) string {
		return call(function+"If", parameters, strings.TrimPrefix(arguments+", "+condition, ", "))
	}
}

// Fuse lets the percentiles of one field share their state. Each alone would cost as much as all of them then do.
func Fuse(metrics []Metric) []Metric {
	fused := slices.Clone(metrics)
	for i, metric := range metrics {
		var levels []string
		for j, other := range metrics {
			if metric.function == percentile && other.function == percentile && other.Field == metric.Field && other.only == metric.only {
				if levels = append(levels, other.levelText()); i == j {
					fused[i].place = len(levels)
				}
			}
		}
		if len(levels) > 1 {
			fused[i].levels = strings.Join(levels, ", ")
		}
	}
	return fused
}
