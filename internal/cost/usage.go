package cost

import (
	"context"
	"maps"
	"slices"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// FormerTables stands for those that a team has dropped or handed over.
const FormerTables = "(former tables)"

// UsageRequest names a table or a team.
type UsageRequest struct {
	Table string `param:"table"`
	Team  string `param:"team"`
	// Days defaults to DefaultDays.
	Days int `query:"days"`
}

// TableUsage is what a table takes in and keeps.
type TableUsage struct {
	History
	Domains []Series `json:"domains"`
	Limits
	// Warnings include that of the table's team.
	Warnings []Warning `json:"warnings"`
	// Disk and Forecast are nil while ClickHouse does not answer, and Forecast also for a table that gets no lines.
	Disk     *TableDisk `json:"disk"`
	Forecast *Forecast  `json:"forecast"`
}

// TableDisk is what a table takes on disk.
type TableDisk struct {
	Bytes uint64 `json:"bytes"`
	catalog.Breakdown
}

// TableUsage is for the members of the table's team.
func (s *Service) TableUsage(ctx context.Context, who access.Principal, req UsageRequest) (usage TableUsage, err error) {
	grant, err := s.authorizeMember(ctx, who, req.Table)
	if err != nil {
		return usage, err
	}
	shown, err := s.period(req.Days)
	if err != nil {
		return usage, err
	}
	rows, err := s.readUsage(ctx, "SELECT domain AS name, day, lines, bytes, refused FROM daily_usages WHERE table_id = ? AND day >= ?",
		grant.TableID(), min(shown.first, shown.last-basisDays))
	if err != nil {
		return usage, err
	}
	if usage.Limits, err = readLimits(s.cfg.Meta.Read(ctx), grant.TableID()); err != nil {
		return usage, err
	}
	usage.History, usage.Domains = shown.history(rows, slices.Collect(maps.Keys(usage.DomainQuotas)))
	usage.Warnings, err = s.warnings(ctx, func(q quota) bool {
		return q.TableID == grant.TableID() || q.TableID == 0 && q.TeamID == grant.TeamID()
	})
	if err != nil {
		return usage, err
	}
	if err := s.addDisk(ctx, grant.TableID(), rows, &usage); !fault.Is(err, fault.Busy) {
		return usage, err
	}
	return usage, nil
}

func (s *Service) addDisk(ctx context.Context, tableID int64, rows []usageRow, usage *TableUsage) error {
	table, partitions, err := s.onDisk(ctx, tableID)
	if err != nil {
		return err
	}
	breakdown, err := s.cfg.Catalog.Breakdown(ctx, table)
	if err != nil {
		return err
	}
	stored := sumOf(partitions)
	usage.Disk, usage.Forecast = &TableDisk{stored.DiskBytes, breakdown}, forecast(table, rows, stored, usage.SizeCap, s.cfg.Now())
	return nil
}

// TeamUsage is what a team's tables take in and keep.
type TeamUsage struct {
	Team string      `json:"team"`
	Role models.Role `json:"role"`
	History
	Tables     []TableSummary `json:"tables"`
	DailyQuota Bytes          `json:"daily_quota"`
	Warnings   []Warning      `json:"warnings"`
	// ServerDisk is for administrators.
	ServerDisk *Disk `json:"server_disk,omitempty"`
}

// TableSummary is one table of a team, or its FormerTables.
type TableSummary struct {
	Series
	// DiskBytes is nil for FormerTables, and while ClickHouse does not answer.
	DiskBytes *uint64   `json:"disk_bytes"`
	Forecast  *Forecast `json:"forecast"`
}

// TeamUsage is for the team's members.
func (s *Service) TeamUsage(ctx context.Context, who access.Principal, req UsageRequest) (usage TeamUsage, err error) {
	team, err := s.cfg.Access.AuthorizeTeamRole(ctx, who, access.Read, req.Team)
	if err != nil {
		return usage, err
	}
	shown, err := s.period(req.Days)
	if err != nil {
		return usage, err
	}
	rows, err := s.readUsage(ctx, `SELECT coalesce(tables.name, ?) AS name, day, sum(lines) AS lines, sum(bytes) AS bytes, sum(refused) AS refused
		FROM daily_usages LEFT JOIN tables ON id = table_id AND tables.team_id = daily_usages.team_id AND dropped_at IS NULL
		WHERE daily_usages.team_id = ? AND day >= ? GROUP BY 1, 2`, FormerTables, team.ID, shown.first)
	if err != nil {
		return usage, err
	}
	summaries, err := s.summarise(ctx, team.ID)
	if err != nil {
		return usage, err
	}
	history, all := shown.history(rows, slices.Collect(maps.Keys(summaries)))
	usage = TeamUsage{Team: team.Name, Role: team.Role, History: history, Tables: make([]TableSummary, len(all))}
	for i, series := range all {
		usage.Tables[i] = summaries[series.Name]
		usage.Tables[i].Series = series
	}
	if s.cfg.Access.AuthorizeAdmin(ctx, who) == nil {
		s.cfg.Disk.measure(ctx)
		usage.ServerDisk = s.cfg.Disk.reading.Load()
	}
	quotas, err := s.cfg.Meter.quotas.Get(ctx, struct{}{})
	if err != nil {
		return usage, err
	}
	usage.DailyQuota = quotas.ofTeam[team.ID].Bytes
	usage.Warnings, err = s.warnings(ctx, func(q quota) bool { return q.TeamID == team.ID })
	return usage, err
}

// summarise gives the size and the forecast of each of a team's tables, by name.
func (s *Service) summarise(ctx context.Context, teamID int64) (map[string]TableSummary, error) {
	const ofTeam = "tables.team_id = ? AND dropped_at IS NULL"
	var owned []struct {
		ID      int64
		SizeCap Bytes
	}
	var recent []struct {
		TableID int64
		Row     usageRow `gorm:"embedded"`
	}
	db, now := s.cfg.Meta.Read(ctx), s.cfg.Now()
	if err := db.Raw("SELECT id, coalesce(size_cap, 0) AS size_cap FROM tables LEFT JOIN table_limits ON table_id = id WHERE "+ofTeam, teamID).Scan(&owned).Error; err != nil {
		return nil, err
	}
	err := db.Raw("SELECT table_id, domain AS name, day, lines, bytes FROM tables JOIN daily_usages ON table_id = id WHERE day >= ? AND "+ofTeam,
		dayOf(now)-basisDays, teamID).Scan(&recent).Error
	if err != nil {
		return nil, err
	}
	rows, caps := map[int64][]usageRow{}, map[int64]Bytes{}
	for _, each := range recent {
		rows[each.TableID] = append(rows[each.TableID], each.Row)
	}
	var tables []*catalog.Table
	for _, each := range owned {
		if table, err := s.cfg.Catalog.Table(ctx, each.ID); err == nil {
			tables, caps[each.ID] = append(tables, table), each.SizeCap
		} else if !fault.Is(err, fault.NotFound) {
			return nil, err
		}
	}
	partitions, err := s.cfg.Catalog.Partitions(ctx, tables...)
	if err != nil && !fault.Is(err, fault.Busy) {
		return nil, err
	}
	summaries := map[string]TableSummary{}
	for _, table := range tables {
		var summary TableSummary
		if stored := sumOf(partitions[table.ID]); err == nil {
			summary = TableSummary{DiskBytes: &stored.DiskBytes, Forecast: forecast(table, rows[table.ID], stored, caps[table.ID], now)}
		}
		summaries[table.Name] = summary
	}
	return summaries, nil
}
