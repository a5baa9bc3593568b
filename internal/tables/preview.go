package tables

import (
	"cmp"
	"context"
	"slices"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/syntax"
)

// Plan is what an Update would do.
type Plan struct {
	// Changes are in words, and empty if the table is already as asked.
	Changes       []string `json:"changes"`
	NewGeneration bool     `json:"new_generation"`
	Loss          Loss     `json:"loss"`
}

// Loss is the lines that can be found now, and that a shorter retention would delete.
type Loss struct {
	Lines uint64 `json:"lines"`
	// DiskBytes is an estimate: those lines' share of their partitions.
	DiskBytes uint64 `json:"disk_bytes"`
	// Domains come largest first.
	Domains []DomainLoss `json:"domains"`
}

// DomainLoss is one domain's part of a Loss.
type DomainLoss struct {
	Domain    string `json:"domain"`
	Lines     uint64 `json:"lines"`
	DiskBytes uint64 `json:"disk_bytes"`
}

// Preview returns the statement that Create would run.
func (s *Service) Preview(ctx context.Context, who access.Principal, req Request) (string, error) {
	if _, err := s.access.AuthorizeUser(ctx, who); err != nil {
		return "", err
	}
	definition, err := req.definition()
	if err != nil {
		return "", err
	}
	return catalog.PreviewDDL(req.Name, definition.Schema), nil
}

// PreviewUpdate checks req as Update does, and says what Update would do. It changes nothing.
func (s *Service) PreviewUpdate(ctx context.Context, who access.Principal, name string, req Request) (Plan, error) {
	grant, err := s.authorizeUpdate(ctx, who, name, req)
	if err != nil {
		return Plan{}, err
	}
	table, err := s.catalog.Table(ctx, grant.TableID())
	if err != nil {
		return Plan{}, err
	}
	before := table.Definition()
	after, err := req.apply(before)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Changes: differences(before, after), NewGeneration: !catalog.SameSchema(before.Schema, after.Schema)}
	plan.Loss, err = s.loss(ctx, who, grant, table, table.With(after.Settings))
	return plan, err
}

func (s *Service) loss(ctx context.Context, who access.Principal, grant access.Grant, table, changed *catalog.Table) (Loss, error) {
	loss, now := Loss{Domains: []DomainLoss{}}, s.now()
	if !changed.KeepsLessThan(table) {
		return loss, nil
	}
	_, latest := changed.Cutoffs(now)
	targets := []query.Target{{Grant: grant, Table: table, Arrival: catalog.AllTime()}}
	kept, err := query.Select(targets, query.Criteria{Filter: syntax.All{}, Range: catalog.Range{To: latest}, Now: now})
	if err != nil {
		return loss, err
	}
	q := s.gateway.Begin(ctx, gateway.Ask{Who: who, Kind: "retention", Targets: targets})
	groups, _, err := gateway.Run(ctx, q, kept.ExpiredIn(changed, now))
	q.End(err)
	if err != nil {
		return loss, err
	}
	partitions, err := s.catalog.Partitions(ctx, table)
	bytesPerLine := map[query.Place]float64{}
	for _, partition := range partitions[table.ID] {
		bytesPerLine[query.Place{Generation: partition.Table, Partition: partition.ID}] = float64(partition.DiskBytes) / float64(max(1, partition.Lines))
	}
	byDomain := map[string]DomainLoss{}
	for _, group := range groups {
		sum, bytes := byDomain[group.Domain], uint64(float64(group.Lines)*bytesPerLine[group.Place])
		byDomain[group.Domain] = DomainLoss{group.Domain, sum.Lines + group.Lines, sum.DiskBytes + bytes}
		loss.Lines, loss.DiskBytes = loss.Lines+group.Lines, loss.DiskBytes+bytes
	}
	for _, domain := range byDomain {
		loss.Domains = append(loss.Domains, domain)
	}
	slices.SortFunc(loss.Domains, func(a, b DomainLoss) int {
		return cmp.Or(cmp.Compare(b.Lines, a.Lines), cmp.Compare(a.Domain, b.Domain))
	})
	return loss, err
}
