package accounts

import (
	"strings"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// disable keeps the user's roles for their return, and nothing with which they could get in.
func (e *accountEdit) disable(takeOver bool) error {
	if e.user.Disabled {
		return nil
	}
	if e.user.Admin {
		if err := e.requireOtherAdmin(); err != nil {
			return err
		}
	}
	if e.user.ID == e.by.UserID() {
		return fault.New(fault.Conflict, "You cannot disable yourself. Ask another administrator.")
	}
	if err := e.leaveTeamsOwned(takeOver); err != nil {
		return err
	}
	if err := e.forget(&models.Session{}, &models.APIToken{}); err != nil {
		return err
	}
	if err := e.tx.Delete(&models.PasswordReset{}, "? IN (user_id, created_by)", e.user.ID).Error; err != nil {
		return err
	}
	err := withdraw(e.tx, e.by, e.user.Email+" was disabled",
		"created_by = ? OR email = '' AND team_id IN (SELECT team_id FROM memberships WHERE user_id = ?)", e.user.ID, e.user.ID)
	if err != nil {
		return err
	}
	e.user.Disabled = true
	if err := e.save("user.disable", ""); err != nil {
		return err
	}
	return e.tellTeams("member.disable")
}

func (e *accountEdit) enable() error {
	if !e.user.Disabled {
		return nil
	}
	e.user.Disabled = false
	if err := e.save("user.enable", ""); err != nil {
		return err
	}
	return e.tellTeams("member.enable")
}

// leaveTeamsOwned sees to it that each of the user's teams has an owner besides them.
func (e *accountEdit) leaveTeamsOwned(takeOver bool) error {
	seats, err := seatsOf(e.tx, e.user.ID)
	if err != nil {
		return err
	}
	var heir models.User
	if err := e.tx.Take(&heir, e.by.UserID()).Error; err != nil {
		return err
	}
	var ownerless []string
	for _, seat := range seats {
		switch {
		case seat.LastOwner && takeOver:
			if err := (roster{e.tx, e.by, seat.Team}).assign(heir, models.Owner); err != nil {
				return err
			}
		case seat.LastOwner:
			ownerless = append(ownerless, seat.Name)
		}
	}
	if len(ownerless) > 0 {
		return fault.New(fault.Conflict, "%s is the last owner of %s. Make someone else an owner first, or set take_over to become one yourself.",
			e.user.Email, strings.Join(ownerless, ", "))
	}
	return nil
}

// tellTeams records a change of the user where the owners of their teams can see it.
func (e *accountEdit) tellTeams(action string) error {
	seats, err := seatsOf(e.tx, e.user.ID)
	for _, seat := range seats {
		if err := (roster{e.tx, e.by, seat.Team}).record(action, e.user.Email, string(seat.Role)); err != nil {
			return err
		}
	}
	return err
}
