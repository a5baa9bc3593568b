package alerting

import (
	"context"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// Preview checks a Spec but for its channels' names, stores nothing, and returns a Rule with its Condition and Warnings.
// Unless onTable, it leaves the table alone, which may be yet to be made.
func (s *Service) Preview(ctx context.Context, who access.Principal, spec Spec, onTable bool) (Rule, error) {
	team, err := s.teamFor(ctx, who, access.Write, spec)
	if err != nil {
		return Rule{}, err
	}
	rule := models.AlertRule{TeamID: team.ID, Team: team, Definition: Complete(spec.AlertDefinition)}
	var d draft
	if d.plan, err = compile(rule); err != nil {
		return Rule{}, err
	}
	for _, each := range [][2]string{{"query", d.Query}, {"total_query", d.TotalQuery}} {
		if _, err := syntax.Parse(each[1]); err != nil {
			return Rule{}, fault.InField(each[0], "%s", fault.From(err).Message)
		}
	}
	if onTable {
		if d, err = s.draft(ctx, rule, spec); err != nil {
			return Rule{}, err
		}
	}
	if len(spec.Channels) == 0 {
		d.warnings = append(d.warnings, noChannelWarning)
	}
	return Rule{Condition: d.condition(), Warnings: d.warnings}, checkChannelCount(spec.Channels)
}
