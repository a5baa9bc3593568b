package search

import (
	"context"
	"slices"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
)

// maxWitnessLines bounds the lines that one Inquiry reads whole.
const maxWitnessLines = 300

// Measure returns a metric in each of some windows. The scope must reach from the first one's start to the last one's end.
func (s *Service) Measure(ctx context.Context, who access.Principal, scope Scope, measurement query.Measurement) ([]query.Measured, error) {
	return read(ctx, s, who, "measure", scope, nil, func(r *reading) ([]query.Measured, error) {
		return run(ctx, r, r.selection.Measure(measurement))
	})
}

// Doubts checks a search and an aggregation without running them, and names the fields that cannot give what they ask for.
func (s *Service) Doubts(ctx context.Context, who access.Principal, scope Scope, aggregation query.Aggregation) ([]string, error) {
	return read(ctx, s, who, "check", scope, nil, func(r *reading) ([]string, error) { return r.aggregationWarnings(aggregation), nil })
}

// Testimony is the chosen lines of one group.
type Testimony struct {
	By    []string
	Lines []record.Row
}

// Inquire returns a few telling lines from each of some groups, as far as their number allows.
func (s *Service) Inquire(ctx context.Context, who access.Principal, scope Scope, inquiry query.Inquiry) ([]Testimony, error) {
	inquiry.Groups = inquiry.Groups[:min(len(inquiry.Groups), maxWitnessLines)]
	inquiry.Lines = min(inquiry.Lines, maxWitnessLines/len(inquiry.Groups))
	return read(ctx, s, who, "examples", scope, nil, func(r *reading) ([]Testimony, error) {
		groups, err := run(ctx, r, r.selection.Witnesses(inquiry))
		if err != nil || len(groups) == 0 {
			return nil, err
		}
		var ids []uint64
		for _, group := range groups {
			ids = append(ids, group.IDs...)
		}
		lines, err := run(ctx, r, r.selection.Among(ids).Rows(query.Page{Limit: len(ids)}))
		testimonies := make([]Testimony, len(groups))
		for i, group := range groups {
			testimonies[i].By = group.By
			for _, id := range group.IDs {
				if at := slices.IndexFunc(lines, func(line query.Line) bool { return line.ID == id }); at >= 0 {
					testimonies[i].Lines = append(testimonies[i].Lines, lines[at].Row)
				}
			}
		}
		return testimonies, err
	})
}
