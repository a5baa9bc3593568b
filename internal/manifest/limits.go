package manifest

import (
	"context"

	"github.com/logbay/logbay/internal/cost"
	"github.com/logbay/logbay/internal/fault"
)

func readLimits(ctx context.Context, o owner, file *File) (err error) {
	for i := range file.Tables {
		table := &file.Tables[i]
		if table.limits, err = o.Cost.Limits(ctx, o.who, table.Name); err != nil {
			return err
		}
		table.DomainQuotas = map[string]string{}
		for domain, quota := range table.limits.DomainQuotas {
			table.DomainQuotas[domain] = quota.String()
		}
		if table.limits.SizeCap != 0 {
			table.SizeCap = table.limits.SizeCap.String()
		}
	}
	return nil
}

func planLimits(ctx context.Context, p *planner) error {
	for i, table := range p.wanted.Tables {
		path := item("tables", i)
		if err := p.blame(path, planLimitsOf(ctx, p, table.Name, wantedLimits(p, path, table))); err != nil {
			return err
		}
	}
	return nil
}

func wantedLimits(p *planner, path string, table Table) cost.Limits {
	size := func(key, text string) cost.Bytes {
		size, err := cost.ParseBytes(text)
		if err != nil {
			p.refuse(key, "%s", fault.From(err).Message)
		}
		return size
	}
	limits := cost.Limits{DomainQuotas: map[string]cost.Bytes{}}
	for domain, quota := range table.DomainQuotas {
		limits.DomainQuotas[domain] = size(join(join(path, "domain_quotas"), domain), quota)
	}
	if table.SizeCap != "" {
		limits.SizeCap = size(join(path, "size_cap"), table.SizeCap)
	}
	return limits
}

func planLimitsOf(ctx context.Context, p *planner, table string, wanted cost.Limits) error {
	err := wanted.Check()
	change := Change{Verb: Update, Kind: "limits", Name: table, Details: cost.Limits{}.Changes(wanted)}
	if present := p.present.table(table); present != nil && err == nil {
		if change.Details = present.limits.Changes(wanted); present.limits.SizeCap != wanted.SizeCap {
			var loss cost.Loss
			loss, err = p.Cost.PreviewLimits(ctx, p.who, table, wanted)
			change.LinesRemoved, change.BytesRemoved = loss.Lines, loss.DiskBytes
		}
	}
	change.apply = func(ctx context.Context) ([]string, error) {
		_, err := p.Cost.SetLimits(ctx, p.who, table, wanted)
		return nil, err
	}
	if len(change.Details) > 0 {
		p.add(change)
	}
	return err
}
