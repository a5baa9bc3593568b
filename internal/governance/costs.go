package governance

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/querylog"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/models"
)

const usualCosts, mostCosts = 50, 500

// CostsRequest chooses entries of the query log, as a search does. The default is the last day.
type CostsRequest struct {
	Query string `query:"q"`
	From  string `query:"from"`
	To    string `query:"to"`
	Limit int    `query:"limit"`
}

// Cost sums up the queries of one fingerprint.
type Cost struct {
	Fingerprint string `json:"fingerprint"`
	Kind        string `json:"kind"`
	Table       string `json:"table"`
	// Shape is empty if an erasure has removed it.
	Shape string `json:"shape"`
	// EngineMS is how long their statements ran, in all.
	EngineMS  float64 `json:"engine_ms"`
	Queries   int     `json:"queries"`
	Users     int     `json:"users"`
	SlowestMS float64 `json:"slowest_ms"`
	RowsRead  float64 `json:"rows_read"`
	Blocked   bool    `json:"blocked"`
}

// Costs lists the fingerprints that took most of the engine's time.
func (s *Service) Costs(ctx context.Context, who access.Principal, req CostsRequest) ([]Cost, error) {
	blocks, err := s.Blocks(ctx, who)
	if err != nil || !s.Logs() {
		return nil, err
	}
	if req.Limit < 0 || req.Limit > mostCosts {
		return nil, fault.InField("limit", "The limit must be from 1 to %d.", mostCosts)
	}
	scope := search.Scope{Table: models.QueryLogTable, Query: req.Query, From: cmp.Or(req.From, "now-1d"), To: req.To}
	sums, err := s.cfg.Search.Aggregate(ctx, who, search.AggregateRequest{
		Scope: scope, By: []string{"fingerprint", "kind", "table"}, Limit: cmp.Or(req.Limit, usualCosts),
		Metrics: []string{"sum(engine_ms)", "count", "uniq(user)", "max(elapsed_ms)", "sum(rows_read)"},
	})
	if err != nil || len(sums.Groups) == 0 {
		return nil, err
	}
	costs := make([]Cost, len(sums.Groups))
	for i, group := range sums.Groups {
		sum := querylog.Sum(group)
		costs[i] = Cost{
			Fingerprint: sum.Text("fingerprint"), Kind: sum.Text("kind"), Table: sum.Text("table"),
			EngineMS: sum.Number(0), Queries: int(sum.Number(1)), Users: int(sum.Number(2)), SlowestMS: sum.Number(3), RowsRead: sum.Number(4),
		}
		costs[i].Blocked = slices.ContainsFunc(blocks, func(block models.QueryBlock) bool { return block.Fingerprint == costs[i].Fingerprint })
	}
	return costs, s.addShapes(ctx, who, scope, costs)
}

// addShapes is a read apart, since only some of a fingerprint's entries may have lost their shape.
func (s *Service) addShapes(ctx context.Context, who access.Principal, scope search.Scope, costs []Cost) error {
	fingerprints := make([]string, len(costs))
	for i, cost := range costs {
		fingerprints[i] = cost.Fingerprint
	}
	scope.Query = `shape:* shape!="" fingerprint=(` + strings.Join(fingerprints, " OR ") + ")"
	shapes, err := s.cfg.Search.Aggregate(ctx, who, search.AggregateRequest{Scope: scope, By: []string{"fingerprint", "shape"}, Limit: len(costs)})
	for _, group := range shapes.Groups {
		sum := querylog.Sum(group)
		costs[slices.Index(fingerprints, sum.Text("fingerprint"))].Shape = sum.Text("shape")
	}
	return err
}
