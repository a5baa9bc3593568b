package alerting

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/models"
)

const maxNameBytes = 200

// draft is a rule that has been checked, but not stored.
type draft struct {
	*plan
	warnings []string
}

// Check finds the mistakes in a Spec that do not depend on its table or its channels.
func Check(spec Spec) error {
	if _, err := compile(models.AlertRule{Definition: Complete(spec.AlertDefinition)}); err != nil {
		return err
	}
	if name := strings.TrimSpace(spec.Name); name == "" || len(name) > maxNameBytes || strings.ContainsFunc(name, unicode.IsControl) {
		return fault.InField("name", "Give the rule a name of up to %d bytes, on one line.", maxNameBytes)
	}
	return nil
}

// teamFor returns the team that a Spec is for, provided that who may do action in it.
func (s *Service) teamFor(ctx context.Context, who access.Principal, action access.Action, spec Spec) (models.Team, error) {
	if spec.Team == "" {
		grant, err := s.cfg.Access.Authorize(ctx, who, access.Read, spec.Table)
		if err != nil && spec.Table != "" {
			return models.Team{}, err
		}
		if grant.Role() == "" {
			return models.Team{}, fault.InField("team", "Name the team that the rule belongs to, and the table that it reads.")
		}
		spec.Team = grant.TeamName()
	}
	return s.cfg.Access.AuthorizeTeam(ctx, who, action, spec.Team)
}

// draft gives a rule the definition of a Spec, and tries that on its table with its team's rights.
func (s *Service) draft(ctx context.Context, rule models.AlertRule, spec Spec) (d draft, err error) {
	rule.Name, rule.Definition, rule.Paused = strings.TrimSpace(spec.Name), Complete(spec.AlertDefinition), spec.Paused
	if d.plan, err = compile(rule); err != nil {
		return d, err
	}
	if err := s.openTable(ctx, d.plan, 0); err != nil {
		return d, err
	}
	d.warnings = []string{}
	for _, each := range [][2]string{{"query", d.Query}, {"total_query", d.TotalQuery}} {
		doubts, err := s.cfg.Search.Doubts(ctx, d.reader(), search.Scope{Table: d.Table, Query: each[1]}, query.Aggregation{Metrics: []query.Metric{d.metric}, By: d.fields})
		if fault.Is(err, fault.Invalid) {
			mistake := *fault.From(err)
			mistake.Field = each[0]
			return d, &mistake
		}
		if err != nil {
			return d, err
		}
		for _, doubt := range doubts {
			if !slices.Contains(d.warnings, doubt) {
				d.warnings = append(d.warnings, doubt)
			}
		}
	}
	if d.every > d.window {
		d.warnings = append(d.warnings, fmt.Sprintf("The rule looks at %s in every %s, so it misses the lines in between. Lengthen the window to see them all.", d.Window, d.Every))
	}
	if days := int64(d.table.retentionDays); days > 0 && duration(d.compareTo+d.window) > duration(days*24*3600) {
		d.warnings = append(d.warnings, fmt.Sprintf("The rule looks further back than the %d days for which the table keeps lines.", days))
	}
	return d, nil
}
