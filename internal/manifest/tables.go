package manifest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/logbay/logbay/internal/cost"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/models"
)

// Table is a table, with what belongs to it. A key that is left out has its default.
type Table struct {
	Name                string              `yaml:"name"`
	RetentionDays       *int                `yaml:"retention_days"`
	DomainRetentionDays map[string]int      `yaml:"domain_retention_days,omitempty"`
	TimeZone            string              `yaml:"time_zone,omitempty"`
	SearchFields        []string            `yaml:"search_fields,omitempty,flow"`
	CoreKeys            map[string][]string `yaml:"core_keys,omitempty"`
	TimeRoundingSeconds int                 `yaml:"time_rounding_seconds,omitempty"`
	SampledCharts       bool                `yaml:"sampled_charts,omitempty"`
	SampleAbove         int                 `yaml:"sample_above,omitempty"`
	Columns             []models.Column     `yaml:"columns,omitempty"`
	OrderBy             []string            `yaml:"order_by,omitempty,flow"`
	Indexes             []models.Index      `yaml:"indexes,omitempty"`
	Pipeline            []models.Step       `yaml:"pipeline,omitempty"`
	Grants              []Grant             `yaml:"grants,omitempty"`
	DomainQuotas        map[string]string   `yaml:"domain_quotas,omitempty"`
	SizeCap             string              `yaml:"size_cap,omitempty"`

	// These are set for a table that exists.
	size   *tables.Size
	limits cost.Limits
}

func readTables(ctx context.Context, o owner, file *File) error {
	list, err := o.Tables.OfTeam(ctx, o.who, o.team)
	for _, table := range list {
		if table.SampleAbove == models.UsualSampleAbove {
			table.SampleAbove = 0
		}
		file.Tables = append(file.Tables, Table{
			Name: table.Name, RetentionDays: &table.RetentionDays, DomainRetentionDays: table.DomainRetentionDays, TimeZone: table.TimeZone,
			SearchFields: unlessDefault(table.SearchFields, syntax.DefaultSearchFields()...), CoreKeys: table.CoreKeys,
			TimeRoundingSeconds: table.TimeRoundingSeconds, SampledCharts: table.SampledCharts, SampleAbove: table.SampleAbove,
			Columns: table.Columns, OrderBy: unlessDefault(table.OrderBy, record.Timestamp), Indexes: table.Indexes, size: table.Size,
		})
	}
	return err
}

func unlessDefault(names []string, usual ...string) []string {
	if slices.Equal(names, usual) {
		return nil
	}
	return names
}

// request sets every key, because one that is nil would stay as it is.
func (t Table) request(team string) tables.Request {
	return tables.Request{
		Name: t.Name, Team: team, RetentionDays: cmp.Or(t.RetentionDays, new(tables.DefaultRetentionDays)),
		DomainRetentionDays: notNil(t.DomainRetentionDays), TimeZone: &t.TimeZone, CoreKeys: notNil(t.CoreKeys),
		TimeRoundingSeconds: &t.TimeRoundingSeconds, SampledCharts: &t.SampledCharts, SampleAbove: &t.SampleAbove,
		SearchFields: append([]string{}, t.SearchFields...), OrderBy: append([]string{}, t.OrderBy...),
		Columns: append([]models.Column{}, t.Columns...), Indexes: append([]models.Index{}, t.Indexes...),
	}
}

func notNil[V any](m map[string]V) map[string]V {
	if m == nil {
		return map[string]V{}
	}
	return m
}

func planTables(ctx context.Context, p *planner) error {
	first := map[string]string{}
	for i, table := range p.wanted.Tables {
		path := item("tables", i)
		if other, twice := first[table.Name]; twice && table.Name != "" {
			p.refuse(join(path, "name"), "The table %.100q is already on line %d.", table.Name, p.lines[other])
			continue
		}
		first[table.Name] = path
		if err := p.blame(path, planTable(ctx, p, path, table)); err != nil {
			return err
		}
	}
	if p.prune && len(p.wanted.Tables) == 0 && len(p.present.Tables) > 0 {
		p.refuse("tables", "The file lists no table, so pruning would drop them all. If that is meant, drop each on its page.")
	}
	for _, table := range p.present.Tables {
		if first[table.Name] != "" {
			continue
		}
		if err := planUnlisted(ctx, p, table); err != nil {
			return err
		}
	}
	return nil
}

func planTable(ctx context.Context, p *planner, path string, table Table) error {
	req, present := table.request(p.team), p.present.table(table.Name)
	if present == nil {
		preview, err := p.Tables.PreviewCreate(ctx, p.who, req)
		p.add(Change{Verb: Create, Kind: "table", Name: table.Name, Details: preview.Changes, apply: func(ctx context.Context) ([]string, error) {
			_, err := p.Tables.Create(ctx, p.who, req)
			return nil, err
		}})
		return err
	}
	preview, err := p.Tables.PreviewUpdate(ctx, p.who, table.Name, req)
	if err != nil || len(preview.Changes) == 0 {
		return err
	}
	change := Change{Verb: Update, Kind: "table", Name: table.Name, Details: preview.Changes, LinesRemoved: preview.Loss.Lines, BytesRemoved: preview.Loss.DiskBytes}
	change.apply = func(ctx context.Context) ([]string, error) {
		_, err := p.Tables.Update(ctx, p.who, table.Name, req)
		return nil, err
	}
	p.add(change)
	if change.LinesRemoved == 0 {
		return nil
	}
	// Forgetting a key must not cost lines.
	const unsaid = "This key is left out, and its default would remove up to %s. If that is meant, write \"%s\"."
	if key := join(path, "retention_days"); !p.has(key) && *present.RetentionDays != tables.DefaultRetentionDays {
		p.refuse(key, unsaid, countLines(change.LinesRemoved), fmt.Sprint("retention_days: ", tables.DefaultRetentionDays))
	}
	if key := join(path, "domain_retention_days"); !p.has(key) && len(present.DomainRetentionDays) > 0 {
		p.refuse(key, unsaid, countLines(change.LinesRemoved), "domain_retention_days: {}")
	}
	return nil
}

func planUnlisted(ctx context.Context, p *planner, table Table) error {
	if !p.prune {
		p.notes = append(p.notes, fmt.Sprintf("Table %s is not in the file, and stays as it is. Pruning would drop it.", table.Name))
		return nil
	}
	readers, err := readersDetail(ctx, p, table.Name)
	size := cmp.Or(table.size, &tables.Size{})
	p.add(Change{
		Verb: Delete, Kind: "table", Name: table.Name, Details: append([]string{"with its lines, tokens and grants; it can be restored for 7 days"}, readers...),
		LinesRemoved: size.Lines, BytesRemoved: size.DiskBytes,
		apply: func(ctx context.Context) ([]string, error) { return nil, p.Tables.Delete(ctx, p.who, table.Name) },
	})
	return err
}
