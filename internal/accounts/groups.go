package accounts

import (
	"cmp"
	"context"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// GroupRequest gives a role in a team to a group of single sign-on, spelt as the provider spells it.
type GroupRequest struct {
	Group string      `form:"group"`
	Role  models.Role `form:"role"`
}

// Groups lists the groups that have a role in a team. It is for owners.
func (s *Service) Groups(ctx context.Context, who access.Principal, teamName string) (groups []models.TeamGroup, err error) {
	team, err := s.access.AuthorizeTeam(ctx, who, access.Manage, teamName)
	if err != nil {
		return nil, err
	}
	err = s.db.Read(ctx).Order("name").Find(&groups, "team_id = ?", team.ID).Error
	return groups, err
}

// SetGroup gives a group a role, or changes it. It is for owners.
func (s *Service) SetGroup(ctx context.Context, who access.Principal, teamName string, req GroupRequest) (models.TeamGroup, error) {
	team, err := s.access.AuthorizeTeam(ctx, who, access.Manage, teamName)
	if err != nil {
		return models.TeamGroup{}, err
	}
	name, nameErr := cleanLabel("group", req.Group)
	role, roleErr := cleanRole(req.Role)
	if name == "" && nameErr == nil {
		nameErr = fault.InField("group", "Enter the group's name as your provider sends it. Your account page shows your own groups.")
	}
	if err := cmp.Or(nameErr, roleErr); err != nil {
		return models.TeamGroup{}, err
	}
	group := models.TeamGroup{TeamID: team.ID, Name: name, Role: role}
	return group, s.db.Change(ctx, func(tx *gorm.DB) error {
		if err := tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&group).Error; err != nil {
			return err
		}
		return s.groupChanged(roster{tx, who, team}, "group.set", name, "as "+string(role))
	})
}

// RemoveGroup takes from a group's people what it gave them. It is for owners.
func (s *Service) RemoveGroup(ctx context.Context, who access.Principal, teamName, name string) error {
	team, err := s.access.AuthorizeTeam(ctx, who, access.Manage, teamName)
	if err != nil {
		return err
	}
	return s.db.Change(ctx, func(tx *gorm.DB) error {
		var group models.TeamGroup
		if err := tx.Take(&group, "team_id = ? AND name = ?", team.ID, name).Error; err != nil {
			return ifMissing(err, fault.New(fault.NotFound, "The group %.255q has no role in team %q.", name, team.Name))
		}
		if err := tx.Delete(&group).Error; err != nil {
			return err
		}
		return s.groupChanged(roster{tx, who, team}, "group.remove", name, "was "+string(group.Role))
	})
}

// groupChanged applies the change at once. It lets in only those who have signed in lately: the others may have left the group since.
func (s *Service) groupChanged(members roster, action, name, detail string) error {
	if err := members.record(action, name, detail); err != nil {
		return err
	}
	var users []models.User
	err := members.tx.Find(&users, `id IN (SELECT user_id FROM memberships WHERE team_id = ? AND sso_group = ?)
		OR NOT disabled AND last_sign_in_at > ? AND id IN (SELECT user_id FROM user_groups WHERE name = ?)`,
		members.team.ID, name, s.moment().Add(-ssoLifetime), name).Error
	for _, user := range users {
		if _, err := members.follow(user); err != nil {
			return err
		}
	}
	return err
}

// followGroups stores the groups that the provider has just named, and makes the user's roles agree with them.
func followGroups(tx *gorm.DB, user models.User, names []string) (changed bool, err error) {
	groups := make([]models.UserGroup, len(names))
	for i, name := range names {
		groups[i] = models.UserGroup{UserID: user.ID, Name: name}
	}
	if err := tx.Delete(&models.UserGroup{}, "user_id = ?", user.ID).Error; err != nil {
		return false, err
	}
	if err := tx.Create(groups).Error; err != nil {
		return false, err
	}
	var teams []models.Team
	err = tx.Find(&teams, `id IN (SELECT team_id FROM memberships WHERE user_id = ? AND sso_group <> '')
		OR id IN (SELECT team_id FROM team_groups JOIN user_groups USING (name) WHERE user_id = ?)`, user.ID, user.ID).Error
	for _, team := range teams {
		members := roster{tx, access.User(user.ID), team}
		moved, err := members.follow(user)
		if fault.Is(err, fault.Conflict) {
			err = members.record("member.keep", user.Email, "has left the group that made them an owner, and stays one until the team has another")
		}
		if err != nil {
			return false, err
		}
		changed = changed || moved
	}
	return changed, err
}
