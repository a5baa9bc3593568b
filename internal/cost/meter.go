package cost

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/models"
)

const (
	// OtherDomains stands for a table's domains past the day's first maxDomains. One with a quota is always counted by itself.
	OtherDomains = "(other domains)"
	maxDomains   = 1000
	// saveEvery is how much counting a crash can lose. Saving with each batch would slow every sender.
	saveEvery = 5 * time.Second
)

// Amount is some lines of one table.
type Amount struct {
	Lines int64 `json:"lines"`
	// Bytes is the size of those lines as they were sent, before any compression.
	Bytes int64 `json:"bytes"`
	// Refused counts the further lines that a quota kept out, at each try.
	Refused int64 `json:"refused"`
}

func (a *Amount) add(other Amount) {
	a.Lines, a.Bytes, a.Refused = a.Lines+other.Lines, a.Bytes+other.Bytes, a.Refused+other.Refused
}

// Meter counts what each domain sends. It keeps the day's totals in memory, so that a quota costs a request no query of them.
type Meter struct {
	meta   *metadb.DB
	now    func() time.Time
	quotas *metadb.Cache[struct{}, quotas]
	saving sync.Mutex

	mu  sync.Mutex
	day int64
	// byTeam and byDomain hold that day's bytes, the second by table.
	byTeam   map[int64]int64
	byDomain map[int64]map[string]int64
	unsaved  map[usageKey]Amount
}

type usageKey struct {
	tableID, teamID, day int64
	domain               string
}

// NewMeter returns a Meter that goes on from what is recorded for today.
func NewMeter(ctx context.Context, meta *metadb.DB, now func() time.Time) (*Meter, error) {
	m := &Meter{meta: meta, now: now, unsaved: map[usageKey]Amount{}}
	m.quotas = metadb.NewCache(meta, func(ctx context.Context, _ struct{}) (quotas, error) { return loadQuotas(meta.Read(ctx)) })
	m.turnDay()
	var today []models.DailyUsage
	if err := meta.Read(ctx).Find(&today, "day = ?", m.day).Error; err != nil {
		return nil, fmt.Errorf("load today's usage: %w", err)
	}
	for _, use := range today {
		m.addToday(use.TableID, use.TeamID, use.Domain, use.Bytes)
	}
	return m, nil
}

// turnDay starts the totals again after midnight. It needs mu.
func (m *Meter) turnDay() {
	if day := dayOf(m.now()); day > m.day {
		m.day, m.byTeam, m.byDomain = day, map[int64]int64{}, map[int64]map[string]int64{}
	}
}

func (m *Meter) addToday(tableID, teamID int64, domain string, bytes int64) {
	if m.byDomain[tableID] == nil {
		m.byDomain[tableID] = map[string]int64{}
	}
	m.byDomain[tableID][domain] += bytes
	m.byTeam[teamID] += bytes
}

func (m *Meter) count(a *Allowance, amounts map[string]Amount) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.turnDay()
	for domain, amount := range amounts {
		known := m.byDomain[a.tableID]
		if _, listed := known[domain]; !listed && a.domains[domain] == 0 && (len(known) >= maxDomains || len(domain) > maxDomainBytes) {
			domain = OtherDomains
		}
		m.addToday(a.tableID, a.teamID, domain, amount.Bytes)
		m.addUnsaved(usageKey{a.tableID, a.teamID, m.day, strings.ReplaceAll(domain, "\x00", "\ufffd")}, amount)
	}
}

func (m *Meter) addUnsaved(key usageKey, amount Amount) {
	amount.add(m.unsaved[key])
	m.unsaved[key] = amount
}

// used is today's bytes of the team, or else of the table's domain, that a quota is about.
func (m *Meter) used(q quota) int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.turnDay(); q.TableID == 0 {
		return m.byTeam[q.TeamID]
	}
	return m.byDomain[q.TableID][q.Domain]
}

// save adds what has been counted to the records, and keeps it for the next time if that fails.
func (m *Meter) save(ctx context.Context) error {
	m.saving.Lock() // so that whoever saves before reading also sees a save that was under way
	defer m.saving.Unlock()
	m.mu.Lock()
	taken := m.unsaved
	m.unsaved = map[usageKey]Amount{}
	m.mu.Unlock()
	if len(taken) == 0 {
		return nil
	}
	rows := make([]models.DailyUsage, 0, len(taken))
	for key, amount := range taken {
		rows = append(rows, models.DailyUsage{
			TableID: key.tableID, TeamID: key.teamID, Day: key.day, Domain: key.domain,
			Lines: amount.Lines, Bytes: amount.Bytes, Refused: amount.Refused,
		})
	}
	err := m.meta.Write(context.WithoutCancel(ctx), func(tx *gorm.DB) error {
		return tx.Clauses(clause.OnConflict{
			Columns: []clause.Column{{Name: "table_id"}, {Name: "day"}, {Name: "domain"}, {Name: "team_id"}},
			DoUpdates: clause.Assignments(map[string]any{
				"lines": gorm.Expr("lines + excluded.lines"), "bytes": gorm.Expr("bytes + excluded.bytes"), "refused": gorm.Expr("refused + excluded.refused"),
			}),
		}).Create(rows).Error
	})
	if err != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		for key, amount := range taken {
			m.addUnsaved(key, amount)
		}
		return fmt.Errorf("save the usage: %w", err)
	}
	return nil
}

// Start saves the counts every few seconds, and once more at stop. That is no leased job: each process has its own.
func (m *Meter) Start(log *slog.Logger) (stop func()) {
	stopping := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		for last := false; !last; {
			select {
			case <-stopping:
				last = true
			case <-time.After(saveEvery):
			}
			if err := m.save(context.Background()); err != nil {
				log.Warn("usage is counted, but not yet saved", "err", err)
			}
		}
	})
	return func() {
		close(stopping)
		running.Wait()
	}
}
