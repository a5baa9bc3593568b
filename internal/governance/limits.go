package governance

import (
	"context"
	"errors"
	"strings"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// Each is the name that stands for every user, team or table. Each of them is counted apart.
const Each = "*"

// Limit is the Values of one user, team or table.
type Limit struct {
	Scope models.LimitScope `json:"scope"`
	Name  string            `json:"name"`
	Values
}

// subjects are all that can have limits. The owners of team_id see the changes in their audit log.
const subjects = `(SELECT 'user' AS scope, id, email AS name, 0 AS team_id FROM users
	UNION ALL SELECT 'team', id, name, id FROM teams WHERE id > 0
	UNION ALL SELECT 'table', id, name, team_id FROM tables WHERE dropped_at IS NULL
	UNION ALL VALUES ('user', 0, '*', 0), ('team', 0, '*', 0), ('table', 0, '*', 0)) AS subjects`

// Limits lists all that are set.
func (s *Service) Limits(ctx context.Context, who access.Principal) ([]Limit, error) {
	if err := s.cfg.Access.AuthorizeAdmin(ctx, who); err != nil {
		return nil, err
	}
	var stored []struct {
		Limit models.QueryLimit `gorm:"embedded"`
		Name  string
	}
	err := s.cfg.Meta.Read(ctx).Raw("SELECT l.*, name FROM query_limits l JOIN " + subjects +
		" ON subjects.scope = l.scope AND id = subject_id ORDER BY l.scope DESC, name").Scan(&stored).Error
	limits := make([]Limit, len(stored))
	for i, each := range stored {
		limits[i] = Limit{each.Limit.Scope, each.Name, valuesOf(each.Limit)}
	}
	return limits, err
}

// SetLimit replaces the limits of a user, a team or a table. With no Values it removes them.
func (s *Service) SetLimit(ctx context.Context, who access.Principal, wanted Limit) (Limit, error) {
	if err := s.cfg.Access.AuthorizeAdmin(ctx, who); err != nil {
		return Limit{}, err
	}
	limit, err := wanted.check(s.cfg.Gateway.Limits())
	if err != nil {
		return Limit{}, err
	}
	wanted.Values = valuesOf(limit)
	err = s.cfg.Meta.Change(ctx, func(tx *gorm.DB) error {
		found, err := findSubject(tx, wanted.Scope, strings.TrimSpace(wanted.Name))
		if err != nil {
			return err
		}
		limit.Scope, limit.SubjectID, wanted.Name = wanted.Scope, found.ID, found.Name
		var before models.QueryLimit
		const same = "scope = ? AND subject_id = ?"
		err = errors.Join(tx.Find(&before, same, limit.Scope, found.ID).Error, tx.Delete(&models.QueryLimit{}, same, limit.Scope, found.ID).Error)
		if err == nil && wanted.Values != (Values{}) {
			err = tx.Create(&limit).Error
		}
		if err != nil || valuesOf(before) == wanted.Values {
			return err
		}
		return audit.Event{
			By: who, TeamID: found.TeamID, Action: "query.limit", Target: found.Name,
			Detail: string(limit.Scope) + " limits: " + valuesOf(before).String() + " → " + wanted.Values.String(),
		}.Record(tx)
	})
	return wanted, err
}

type subject struct {
	ID, TeamID int64
	Name       string
}

func findSubject(tx *gorm.DB, scope models.LimitScope, name string) (found subject, err error) {
	if scope != models.UserScope && scope != models.TeamScope && scope != models.TableScope {
		return found, fault.InField("scope", "Limits are set for a user, a team or a table, and not for %.40q.", scope)
	}
	// Two tables' names can differ only in their case.
	err = tx.Raw("SELECT * FROM "+subjects+" WHERE scope = ? AND lower(name) = ? ORDER BY name = ? DESC LIMIT 1", scope, strings.ToLower(name), name).Scan(&found).Error
	if err == nil && found.Name == "" {
		missing := fault.New(fault.NotFound, "There is no %s %.100q. Check the name, or write %s for each %[1]s.", scope, name, Each)
		missing.Field = "name"
		return found, missing
	}
	return found, err
}
