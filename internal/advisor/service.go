// Package advisor reads a table's query log, and proposes the changes of layout from which those queries would gain.
// It changes nothing itself.
package advisor

import (
	"context"
	"encoding/json"
	"strconv"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/querylog"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/models"
)

const (
	// Days is how far back the log is read.
	Days = 7
	day  = 24 * time.Hour
	// maxHabits bounds the forms of query that are weighed, and sampleLines the lines in which values are counted.
	maxHabits, sampleLines = 1000, 2_000_000
)

// Config is what a Service needs.
type Config struct {
	Access   *access.Control
	Catalog  *catalog.Catalog
	Search   *search.Service
	QueryLog *querylog.Log
	Now      func() time.Time
}

// Service advises the owners of tables.
type Service struct{ cfg Config }

// New returns a Service.
func New(cfg Config) *Service { return &Service{cfg} }

// Advice is what a table's query log suggests.
type Advice struct {
	// Logged is false if the server keeps no query log.
	Logged bool `json:"logged"`
	// Queries counts those that were weighed.
	Queries int `json:"queries"`
	// Proposals are alternatives, each from the present layout. The one that saves most comes first.
	Proposals []Proposal `json:"proposals"`
}

// Proposal is one change.
type Proposal struct {
	// Kind is order_by, index, column or drop_index.
	Kind   string `json:"kind"`
	Title  string `json:"title"`
	Reason string `json:"reason"`
	// Saving is the estimated share of the queries' engine time that it would save.
	Saving float64  `json:"saving"`
	Gains  []Effect `json:"gains"`
	Losses []Effect `json:"losses"`
	// Change is the whole new layout, as the body of a PATCH of the table.
	Change models.Schema `json:"change"`
}

// Effect is what a Proposal means for the queries of one fingerprint. It shows none of their values, and names nobody.
type Effect struct {
	Fingerprint string  `json:"fingerprint"`
	Kind        string  `json:"kind"`
	Shape       string  `json:"shape"`
	Queries     int     `json:"queries"`
	EngineMS    float64 `json:"engine_ms"`
	// Factor is the estimate of what they would read, as a share of what they read now.
	Factor float64 `json:"factor"`
}

// habit is the logged queries of one form.
type habit struct {
	Effect
	uses []gateway.Use
	// span is the usual length of their range, or 0 if that is not known.
	span time.Duration
}

// Advise weighs the layout of a table against the queries that read only it.
func (s *Service) Advise(ctx context.Context, who access.Principal, name string) (Advice, error) {
	advice := Advice{Logged: s.cfg.QueryLog.On(), Proposals: []Proposal{}}
	grant, err := s.cfg.Access.Authorize(ctx, who, access.Manage, name)
	if err != nil || !advice.Logged {
		return advice, err
	}
	table, err := s.cfg.Catalog.Table(ctx, grant.TableID())
	if err != nil {
		return advice, err
	}
	w := workload{table: table, now: s.cfg.Now()}
	if w.habits, err = s.habits(ctx, table.ID); err != nil || len(w.habits) == 0 {
		return advice, err
	}
	if err := s.measure(ctx, grant, &w); err != nil {
		return advice, err
	}
	advice.Queries, advice.Proposals = w.queries(), append(advice.Proposals, w.proposals()...)
	return advice, nil
}

func (s *Service) habits(ctx context.Context, tableID int64) (habits []habit, err error) {
	// A query that ran out of time is one that a better layout would help most, so every outcome counts. The advisor's own reads do not.
	sums, err := s.cfg.Search.Aggregate(ctx, access.Team(models.ServerTeamID), search.AggregateRequest{
		Scope:   search.Scope{Table: models.QueryLogTable, Query: querylog.OnlyOf(tableID) + ` uses:* uses!="" NOT (via=server origin=person)`, From: "now-" + strconv.Itoa(Days) + "d"},
		Metrics: []string{"sum(engine_ms)", "count", "p50(range_seconds)"}, By: []string{"fingerprint", "kind", "shape", "uses"}, Limit: maxHabits,
	})
	for _, group := range sums.Groups {
		sum := querylog.Sum(group)
		h := habit{
			Effect: Effect{Fingerprint: sum.Text("fingerprint"), Kind: sum.Text("kind"), Shape: sum.Text("shape"), EngineMS: sum.Number(0), Queries: int(sum.Number(1))},
			span:   time.Duration(sum.Number(2)) * time.Second,
		}
		if err := json.Unmarshal([]byte(sum.Text("uses")), &h.uses); err != nil {
			return nil, err
		}
		habits = append(habits, h)
	}
	return habits, err
}

// measure counts the lines of the table's newest day, and the values that the pinned fields have in them.
func (s *Service) measure(ctx context.Context, grant access.Grant, w *workload) error {
	held := w.table.Extent(catalog.Range{To: w.now.UnixNano()}).Range
	newest := w.table.Extent(catalog.Range{From: held.To - int64(day), To: held.To})
	w.lines, w.values = newest.Lines, map[string]float64{}
	fields := w.pinnedFields()
	if len(fields) == 0 || w.lines == 0 {
		return nil
	}
	w.dayLength = time.Duration(newest.Range.To - newest.Range.From)
	sample := newest.Range
	sample.From = sample.To - int64(float64(w.dayLength)*min(1, sampleLines/w.lines))
	req := search.AggregateRequest{Scope: search.Scope{Table: grant.TableName(), From: instant(sample.From), To: instant(sample.To)}, Metrics: []string{"count"}}
	for _, field := range fields {
		req.Metrics = append(req.Metrics, "uniq("+field+")")
	}
	counts, err := s.cfg.Search.Aggregate(ctx, access.Team(grant.TeamID()), req)
	for _, group := range counts.Groups {
		for i, field := range fields {
			w.values[field] = querylog.Sum(group).Number(i + 1)
		}
	}
	return err
}

func instant(nanos int64) string { return time.Unix(0, nanos).UTC().Format(time.RFC3339Nano) }
