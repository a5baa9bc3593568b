package accounts

import (
	"errors"
	"fmt"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// isLastOwner is true of a row of memberships. An owner who is disabled is of no use to a team.
const isLastOwner = `(memberships.role = 'owner' AND NOT EXISTS (SELECT 1 FROM memberships AS other JOIN users ON users.id = other.user_id
	WHERE other.team_id = memberships.team_id AND other.user_id <> memberships.user_id AND other.role = 'owner' AND NOT users.disabled))`

// roster changes one team's members inside a transaction. Every such change ends in its store.
type roster struct {
	tx   *gorm.DB
	by   access.Principal
	team models.Team
}

func (r roster) record(action, target, detail string) error {
	return audit.Event{By: r.by, TeamID: r.team.ID, Action: action, Target: target, Detail: detail}.Record(r.tx)
}

func (r roster) row(user models.User) *gorm.DB {
	return r.tx.Model(&models.Membership{}).Where("team_id = ? AND user_id = ?", r.team.ID, user.ID)
}

// current is zero for someone who is no member.
func (r roster) current(user models.User) (membership models.Membership, err error) {
	err = r.row(user).Find(&membership).Error
	return membership, err
}

// withGroups is the higher of a role that was given to user, if any, and what their groups give.
func (r roster) withGroups(user models.User, own models.Role) (membership models.Membership, err error) {
	if own != "" {
		membership = models.Membership{TeamID: r.team.ID, UserID: user.ID, Role: own}
	}
	var groups []models.TeamGroup
	err = r.tx.Order("name").Find(&groups, "team_id = ? AND name IN (SELECT name FROM user_groups WHERE user_id = ?)", r.team.ID, user.ID).Error
	for _, group := range groups {
		if group.Role.Above(membership.Role) {
			membership = models.Membership{TeamID: r.team.ID, UserID: user.ID, Role: group.Role, Group: group.Name, OwnRole: own}
		}
	}
	return membership, err
}

// assign gives user exactly that role.
func (r roster) assign(user models.User, role models.Role) error {
	after, err := r.withGroups(user, role)
	if err != nil {
		return err
	}
	if after.Role != role {
		return fault.New(fault.Conflict, "The group %q gives %s the role %s, so they cannot have a lower one. Change that group's role, or take them out of it.",
			after.Group, user.Email, after.Role)
	}
	_, err = r.store(user, after)
	return err
}

// admit adds user, and leaves the role of someone who is a member already.
func (r roster) admit(user models.User, role models.Role) (added bool, err error) {
	before, err := r.current(user)
	if err != nil || before.Role != "" || role == models.Guest {
		return false, err
	}
	after, err := r.withGroups(user, role)
	if err != nil {
		return false, err
	}
	return r.store(user, after)
}

// remove answers alike for a stranger and for an address that is nobody's.
func (r roster) remove(user models.User, email string) error {
	removed, err := r.store(user, models.Membership{})
	if err == nil && !removed {
		return fault.New(fault.NotFound, "%.254q is not a member of team %q.", email, r.team.Name)
	}
	return err
}

// follow makes user's role agree with their groups.
func (r roster) follow(user models.User) (changed bool, err error) {
	before, err := r.current(user)
	if err != nil {
		return false, err
	}
	own := before.Role
	if before.Group != "" {
		own = before.OwnRole
	}
	after, err := r.withGroups(user, own)
	if err != nil {
		return false, err
	}
	return r.store(user, after)
}

// store makes after the user's membership, or ends it if after is zero. It looks for another owner
// inside the transaction, so two owners who leave at the same moment cannot both succeed.
func (r roster) store(user models.User, after models.Membership) (changed bool, err error) {
	before, err := r.current(user)
	if err != nil || before == after {
		return false, err
	}
	var last int64
	if err := r.row(user).Where(isLastOwner).Count(&last).Error; err != nil {
		return false, err
	}
	if last > 0 && after.Role != models.Owner {
		return false, fault.New(fault.Conflict, "Team %q would be left without an owner. Make someone else an owner first.", r.team.Name)
	}
	if after.Role == "" {
		err = errors.Join(r.tx.Delete(&before).Error, r.endGrants(user))
	} else {
		err = r.tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&after).Error
	}
	if err != nil {
		return false, err
	}
	action, detail := describeChange(before, after)
	if err := r.record(action, user.Email, detail); err != nil {
		return false, err
	}
	if err := r.withdrawInvitations(user, before.Role, after.Role); err != nil {
		return false, err
	}
	if after.Role == models.Owner && before.Role != models.Owner {
		err = r.releaseKeptOwners()
	}
	return true, err
}

// endGrants takes from someone who leaves the team's tables that were shared with them by name, or they would go on reading.
func (r roster) endGrants(user models.User) error {
	ended := r.tx.Delete(&models.Share{}, "user_id = ? AND table_id IN (SELECT id FROM tables WHERE team_id = ?)", user.ID, r.team.ID)
	if ended.Error != nil || ended.RowsAffected == 0 {
		return ended.Error
	}
	return r.record("grant.delete", user.Email, "all of their grants on the team's tables, as they left it")
}

func describeChange(before, after models.Membership) (action, detail string) {
	role := func(m models.Membership) string {
		if m.Group == "" {
			return string(m.Role)
		}
		return fmt.Sprintf("%s by the group %q", m.Role, m.Group)
	}
	switch {
	case before.Role == "":
		return "member.add", "as " + role(after)
	case after.Role == "":
		return "member.remove", "was " + role(before)
	default:
		return "member.change", "from " + role(before) + " to " + role(after)
	}
}

// withdrawInvitations leaves someone who has lost a role no link with which to get it back.
func (r roster) withdrawInvitations(user models.User, before, after models.Role) error {
	switch {
	case before == "":
		return r.tx.Delete(&models.Invitation{}, "team_id = ? AND email = ?", r.team.ID, user.Email).Error
	case user.Admin || !before.Above(after):
		return nil
	case after == "":
		return withdraw(r.tx, r.by, user.Email+" left the team", "team_id = ? AND (created_by = ? OR email = '')", r.team.ID, user.ID)
	default:
		return withdraw(r.tx, r.by, "its maker is no longer an owner", "team_id = ? AND created_by = ?", r.team.ID, user.ID)
	}
}

// releaseKeptOwners lets go of anyone who had lost their group, and stayed only because they were the last owner.
func (r roster) releaseKeptOwners() error {
	var kept []models.User
	err := r.tx.Find(&kept, `id IN (SELECT user_id FROM memberships WHERE team_id = ? AND role = ? AND sso_group <> ''
		AND sso_group NOT IN (SELECT name FROM user_groups WHERE user_groups.user_id = memberships.user_id))`, r.team.ID, models.Owner).Error
	for _, user := range kept {
		if _, err := r.follow(user); ignore(fault.Conflict, err) != nil {
			return err
		}
	}
	return err
}
