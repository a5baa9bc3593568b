package access

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// TeamRole is a team, and a caller's role in it.
type TeamRole struct {
	models.Team
	Role models.Role `json:"role"`
}

// rights are a user's teams, by lower-case name. Requests share them, so they never change once loaded.
type rights map[string]TeamRole

func (c *Control) loadUser(ctx context.Context, id int64) (user models.User, err error) {
	err = c.db.Read(ctx).Omit("password_hash").Take(&user, "id = ? AND NOT disabled", id).Error
	return user, explain(err)
}

func (c *Control) loadRights(ctx context.Context, id int64) (r rights, err error) {
	user, err := c.users.Get(ctx, id)
	if err != nil {
		return r, err
	}
	query := c.db.Read(ctx).Table("teams")
	if user.Admin {
		query = query.Select("teams.*, ? AS role", models.Owner).Where("teams.id <> ?", models.ServerTeamID)
	} else {
		query = query.Select("teams.*, memberships.role").Joins("JOIN memberships ON memberships.team_id = teams.id AND memberships.user_id = ?", id)
	}
	var teams []TeamRole
	err = query.Scan(&teams).Error
	r = rights{}
	for _, team := range teams {
		r[strings.ToLower(team.Name)] = team
	}
	return r, explain(err)
}

func (r rights) team(name string) (TeamRole, bool) {
	team, ok := r[strings.ToLower(name)]
	return team, ok
}

// explain takes a record that is missing for the caller's own.
func explain(err error) error {
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return fault.New(fault.SignedOut, "This token or sign-in no longer gives access: its table was dropped, or its user was disabled.")
	}
	if err != nil {
		return fmt.Errorf("load rights: %w", err)
	}
	return nil
}
