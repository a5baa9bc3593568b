package cost

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const (
	maxDomainQuotas = 1000
	maxDomainBytes  = 256
)

// Limits are what owners allow a table. A size of 0 is no limit.
type Limits struct {
	// DomainQuotas are the bytes that each domain may send in a day.
	DomainQuotas map[string]Bytes `json:"domain_quotas"`
	// SizeCap is the size on disk above which the table's oldest days are dropped.
	SizeCap Bytes `json:"size_cap"`
}

// Check says what is wrong with the limits, if anything.
func (l Limits) Check() error {
	if len(l.DomainQuotas) > maxDomainQuotas {
		return fault.InField("domain_quotas", "A table can have quotas for up to %d domains.", maxDomainQuotas)
	}
	for _, domain := range slices.Sorted(maps.Keys(l.DomainQuotas)) {
		if strings.TrimSpace(domain) == "" || len(domain) > maxDomainBytes || !utf8.ValidString(domain) {
			return fault.InField("domain_quotas", "Name the domain that the quota is for, in up to %d bytes.", maxDomainBytes)
		}
		if err := l.DomainQuotas[domain].check("domain_quotas"); err != nil {
			return err
		}
	}
	return l.SizeCap.check("size_cap")
}

// Changes lists in words how next differs from l.
func (l Limits) Changes(next Limits) (changes []string) {
	both := map[string]Bytes{}
	maps.Copy(both, l.DomainQuotas)
	maps.Copy(both, next.DomainQuotas)
	for _, domain := range slices.Sorted(maps.Keys(both)) {
		if from, to := l.DomainQuotas[domain], next.DomainQuotas[domain]; from != to {
			changes = append(changes, fmt.Sprintf("daily quota of domain %q from %s to %s", domain, from.orNone(), to.orNone()))
		}
	}
	if l.SizeCap != next.SizeCap {
		changes = append(changes, fmt.Sprintf("size cap from %s to %s", l.SizeCap.orNone(), next.SizeCap.orNone()))
	}
	return changes
}

// Limits returns a table's, for a member of its team.
func (s *Service) Limits(ctx context.Context, who access.Principal, table string) (Limits, error) {
	grant, err := s.authorizeMember(ctx, who, table)
	if err != nil {
		return Limits{}, err
	}
	return readLimits(s.cfg.Meta.Read(ctx), grant.TableID())
}

// SetLimits replaces all of a table's limits.
func (s *Service) SetLimits(ctx context.Context, who access.Principal, table string, limits Limits) (Limits, error) {
	return s.EditLimits(ctx, who, table, func(stored *Limits) {
		clear(stored.DomainQuotas)
		maps.Copy(stored.DomainQuotas, limits.DomainQuotas)
		stored.SizeCap = limits.SizeCap
	})
}

// EditLimits replaces a table's limits by what edit makes of them.
func (s *Service) EditLimits(ctx context.Context, who access.Principal, table string, edit func(*Limits)) (after Limits, err error) {
	grant, err := s.cfg.Access.Authorize(ctx, who, access.Manage, table)
	if err != nil {
		return after, err
	}
	err = s.cfg.Meta.Change(ctx, func(tx *gorm.DB) error {
		before, err := readLimits(tx, grant.TableID())
		if err != nil {
			return err
		}
		after = Limits{maps.Clone(before.DomainQuotas), before.SizeCap}
		edit(&after)
		if err := after.Check(); err != nil {
			return err
		}
		maps.DeleteFunc(after.DomainQuotas, func(_ string, quota Bytes) bool { return quota == 0 })
		changes := before.Changes(after)
		if len(changes) == 0 {
			return nil
		}
		if err := writeLimits(tx, grant.TableID(), after); err != nil {
			return err
		}
		return audit.Event{By: who, TeamID: grant.TeamID(), Action: "table.limits", Target: grant.TableName(), Detail: strings.Join(changes, "; ")}.Record(tx)
	})
	return after, err
}

func readLimits(db *gorm.DB, tableID int64) (Limits, error) {
	var stored models.TableLimit
	err := db.Find(&stored, "table_id = ?", tableID).Error
	limits := Limits{DomainQuotas: map[string]Bytes{}, SizeCap: Bytes(stored.SizeCap)}
	for domain, quota := range stored.DomainQuotas {
		limits.DomainQuotas[domain] = Bytes(quota)
	}
	return limits, err
}

func writeLimits(tx *gorm.DB, tableID int64, limits Limits) error {
	stored := models.TableLimit{TableID: tableID, DomainQuotas: map[string]int64{}, SizeCap: int64(limits.SizeCap)}
	for domain, quota := range limits.DomainQuotas {
		stored.DomainQuotas[domain] = int64(quota)
	}
	if len(stored.DomainQuotas) == 0 && stored.SizeCap == 0 {
		return tx.Delete(&stored).Error
	}
	return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&stored).Error
}

// TeamQuota is what administrators allow a team.
type TeamQuota struct {
	// DailyBytes is how much its tables may take in a day, together, or 0 for no limit.
	DailyBytes Bytes `json:"daily_bytes"`
}

// SetTeamQuota is for administrators.
func (s *Service) SetTeamQuota(ctx context.Context, who access.Principal, teamName string, quota TeamQuota) error {
	team, err := s.cfg.Access.AuthorizeTeam(ctx, who, access.Read, teamName)
	if err != nil {
		return err
	}
	if err := s.cfg.Access.AuthorizeAdmin(ctx, who); err != nil {
		return err
	}
	if err := quota.DailyBytes.check("daily_bytes"); err != nil {
		return err
	}
	return s.cfg.Meta.Change(ctx, func(tx *gorm.DB) error {
		var before models.TeamQuota
		if err := tx.Find(&before, "team_id = ?", team.ID).Error; err != nil || Bytes(before.DailyBytes) == quota.DailyBytes {
			return err
		}
		if err := tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&models.TeamQuota{TeamID: team.ID, DailyBytes: int64(quota.DailyBytes)}).Error; err != nil {
			return err
		}
		detail := fmt.Sprintf("daily quota from %s to %s", Bytes(before.DailyBytes).orNone(), quota.DailyBytes.orNone())
		return audit.Event{By: who, TeamID: team.ID, Action: "team.quota", Target: team.Name, Detail: detail}.Record(tx)
	})
}

// authorizeMember leaves out those with whom a table is only shared: its volumes would tell of lines that they cannot see.
func (s *Service) authorizeMember(ctx context.Context, who access.Principal, table string) (access.Grant, error) {
	grant, err := s.cfg.Access.Authorize(ctx, who, access.Read, table)
	if err == nil && grant.Role() == "" {
		return access.Grant{}, fault.New(fault.Forbidden, "The usage and limits of table %q are for the members of team %q.", table, grant.TeamName())
	}
	return grant, err
}
