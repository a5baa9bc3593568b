package views

import (
	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/models"
)

// These only choose which controls to show. The use cases decide what is allowed.

func mayWrite(table tables.Table) bool  { return table.Role == models.Editor || mayManage(table) }
func mayManage(table tables.Table) bool { return table.Role == models.Owner }

// OwnedTeams names the teams in which a user can make a table.
func OwnedTeams(me accounts.Profile) (names []string) {
	for _, team := range me.Teams {
		if team.Role == models.Owner {
			names = append(names, team.Name)
		}
	}
	return names
}
