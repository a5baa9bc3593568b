package sharing

import (
	"errors"
	"strings"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// grantee is a team or a user. A team's name cannot hold an @, so the name says which.
type grantee struct {
	name           string
	teamID, userID *int64
	// user is zero for a team.
	user models.User
}

func findGrantee(db *gorm.DB, name string) (grantee, error) {
	if !strings.Contains(name, "@") {
		team, err := findTeam(db, "grantee", name)
		return grantee{name: team.Name, teamID: &team.ID}, err
	}
	var user models.User
	err := db.Omit("password_hash").Take(&user, "email = ?", strings.ToLower(strings.TrimSpace(name))).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		err = unknown("grantee", "No user has the address %.254q. Check it, or invite them as a guest on your team's page.", name)
	}
	return grantee{name: user.Email, userID: &user.ID, user: user}, err
}

func findTeam(db *gorm.DB, key, name string) (team models.Team, err error) {
	if name = strings.TrimSpace(name); name == "" {
		return team, fault.InField(key, "Name a team.")
	}
	err = db.Take(&team, "lower(name) = ?", strings.ToLower(name)).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		err = unknown(key, "There is no team %.100q. Ask its members for its exact name.", name)
	}
	return team, err
}

func unknown(key, format string, args ...any) error {
	err := fault.New(fault.NotFound, format, args...)
	err.Field = key
	return err
}

// shareOf narrows a statement to the grantee's share of a table.
func (g grantee) shareOf(db *gorm.DB, tableID int64) *gorm.DB {
	return db.Where(&models.Share{TableID: tableID, TeamID: g.teamID, UserID: g.userID})
}
