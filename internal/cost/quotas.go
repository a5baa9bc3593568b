package cost

import (
	"errors"
	"fmt"

	"gorm.io/gorm"

	"github.com/logbay/logbay/models"
)

// quota is that of a team, or of a domain if TableID is set.
type quota struct {
	TeamID, TableID     int64
	Team, Table, Domain string
	Bytes               Bytes
}

// subject names what the quota is about, in a sentence.
func (q quota) subject() string {
	if q.TableID == 0 {
		return fmt.Sprintf("Team %q", q.Team)
	}
	return fmt.Sprintf("Domain %q of table %q", q.Domain, q.Table)
}

// quotas are all that are in force.
type quotas struct {
	all    []quota
	ofTeam map[int64]quota
	// ofDomains is by table.
	ofDomains map[int64]map[string]Bytes
}

func loadQuotas(db *gorm.DB) (quotas, error) {
	loaded := quotas{ofTeam: map[int64]quota{}, ofDomains: map[int64]map[string]Bytes{}}
	var tables []struct {
		models.TableLimit
		TeamID          int64
		TeamName, Title string
	}
	err := errors.Join(
		db.Raw(`SELECT team_id, name AS team, daily_bytes AS bytes FROM team_quotas JOIN teams ON id = team_id WHERE daily_bytes > 0`).Scan(&loaded.all).Error,
		db.Raw(`SELECT table_limits.*, team_id, teams.name AS team_name, tables.name AS title FROM table_limits
			JOIN tables ON tables.id = table_id JOIN teams ON teams.id = team_id WHERE dropped_at IS NULL`).Scan(&tables).Error)
	if err != nil {
		return loaded, fmt.Errorf("load the quotas: %w", err)
	}
	for _, team := range loaded.all {
		loaded.ofTeam[team.TeamID] = team
	}
	for _, table := range tables {
		loaded.ofDomains[table.TableID] = map[string]Bytes{}
		for domain, bytes := range table.DomainQuotas {
			loaded.ofDomains[table.TableID][domain] = Bytes(bytes)
			loaded.all = append(loaded.all, quota{table.TeamID, table.TableID, table.TeamName, table.Title, domain, Bytes(bytes)})
		}
	}
	return loaded, nil
}
