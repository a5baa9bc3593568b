// Package flow shows how lines reach each table: from which sources, how fast, how late, and which were rejected.
package flow

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/logbay/logbay/internal/ingest"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/models"
)

const (
	// saveEvery is how much a crash can lose. Saving with each request would slow every sender.
	saveEvery = 5 * time.Second
	// A source with more domains or hosts than maxNames, or with longer ones, is not told apart by them.
	maxNames     = 20
	maxNameBytes = 256
	// maxUnsavedBytes bounds a table's rejected lines that wait to be saved. Each counts lineOverhead more than its size.
	maxUnsavedBytes = 2 << 20
	lineOverhead    = 400
)

// Monitor gathers what ingest reports, in memory, and saves it every few seconds and before each read.
type Monitor struct {
	meta   *metadb.DB
	now    func() time.Time
	saving sync.Mutex

	mu      sync.Mutex
	unsaved map[int64]*news // by table
}

// news is what has happened to one table since the last save.
type news struct {
	sources       map[models.SourceKey]*models.FlowSource
	minutes       map[minuteKey]models.FlowCounts
	rejected      []models.RejectedLine
	rejectedBytes int
}

type minuteKey struct {
	source models.SourceKey
	minute int64
}

// NewMonitor returns a Monitor.
func NewMonitor(meta *metadb.DB, now func() time.Time) *Monitor {
	return &Monitor{meta: meta, now: now, unsaved: map[int64]*news{}}
}

// Observe takes a report from ingest.
func (m *Monitor) Observe(report ingest.Report) {
	now := m.now()
	seen := models.FlowSource{FirstSeen: now.UnixNano(), Domains: models.Names{List: report.Domains}, Hosts: models.Names{List: report.Hosts}}
	if report.Counts.Lines > 0 {
		seen.LastSeen = now.UnixNano()
	}
	if report.Refusal != "" {
		seen.RefusedAt, seen.Refusal = now.UnixNano(), report.Refusal
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	table := m.unsaved[report.Source.TableID]
	if table == nil {
		table = &news{sources: map[models.SourceKey]*models.FlowSource{}, minutes: map[minuteKey]models.FlowCounts{}}
		m.unsaved[report.Source.TableID] = table
	}
	if table.sources[report.Source] == nil {
		table.sources[report.Source] = &models.FlowSource{SourceKey: report.Source, FirstSeen: seen.FirstSeen}
	}
	merge(table.sources[report.Source], seen)
	key := minuteKey{report.Source, minuteOf(now)}
	report.Counts.Add(table.minutes[key])
	table.minutes[key] = report.Counts
	for _, line := range report.Rejected {
		if table.rejectedBytes < maxUnsavedBytes {
			line.At = now.UnixNano()
			table.rejected, table.rejectedBytes = append(table.rejected, line), table.rejectedBytes+line.Size+lineOverhead
		}
	}
}

func minuteOf(t time.Time) int64 { return t.Unix() / 60 }

func merge(into *models.FlowSource, other models.FlowSource) {
	into.FirstSeen, into.LastSeen = min(into.FirstSeen, other.FirstSeen), max(into.LastSeen, other.LastSeen)
	if other.RefusedAt > into.RefusedAt {
		into.RefusedAt, into.Refusal = other.RefusedAt, other.Refusal
	}
	into.Domains, into.Hosts = union(into.Domains, other.Domains), union(into.Hosts, other.Hosts)
}

func union(a, b models.Names) models.Names {
	if a.Many || b.Many {
		return models.Names{Many: true}
	}
	for _, name := range b.List {
		if at, known := slices.BinarySearch(a.List, name); !known {
			if len(a.List) == maxNames || len(name) > maxNameBytes {
				return models.Names{Many: true}
			}
			a.List = slices.Insert(a.List, at, name)
		}
	}
	return a
}

// Start saves every few seconds, and once more at stop. That is no leased job: each process has its own news.
func (m *Monitor) Start(log *slog.Logger) (stop func()) {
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
				log.Warn("the flow monitor has lost a few seconds", "err", err)
			}
		}
	})
	return func() {
		close(stopping)
		running.Wait()
	}
}
