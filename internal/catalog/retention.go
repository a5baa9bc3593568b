package catalog

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/models"
)

// RetentionDays is how long a domain's lines are kept, or 0 for ever.
func (t *Table) RetentionDays(domain string) int {
	if days, own := t.Settings.DomainRetentionDays[domain]; own {
		return days
	}
	return t.Settings.RetentionDays
}

// Class is the value of ClassColumn for a domain's lines.
func (t *Table) Class(domain string) string {
	if _, own := t.Settings.DomainRetentionDays[domain]; own {
		return domain
	}
	return ""
}

// Cutoff is the time before which lines that are kept for so many days have expired.
func Cutoff(days int, now time.Time) int64 {
	if days == 0 {
		return 0
	}
	return max(0, now.UnixNano()-int64(days)*int64(24*time.Hour))
}

// Cutoffs returns the earliest and the latest Cutoff among the table's domains.
func (t *Table) Cutoffs(now time.Time) (earliest, latest int64) {
	earliest = Cutoff(t.Settings.RetentionDays, now)
	latest = earliest
	for _, days := range t.Settings.DomainRetentionDays {
		earliest, latest = min(earliest, Cutoff(days, now)), max(latest, Cutoff(days, now))
	}
	return earliest, latest
}

// Expired is SQL that holds for the lines that are past their domain's retention.
func (t *Table) Expired(now time.Time) string {
	cutoff := logdb.Time(Cutoff(t.Settings.RetentionDays, now))
	var cases []string
	for _, domain := range slices.Sorted(maps.Keys(t.Settings.DomainRetentionDays)) {
		cases = append(cases, "domain = "+logdb.Quote(domain), logdb.Time(Cutoff(t.RetentionDays(domain), now)))
	}
	if len(cases) > 0 {
		cutoff = "multiIf(" + strings.Join(append(cases, cutoff), ", ") + ")"
	}
	return "timestamp < " + cutoff
}

// KeepsLessThan reports whether some domain's retention is shorter than in other.
func (t *Table) KeepsLessThan(other *Table) bool {
	domains := slices.AppendSeq(slices.Collect(maps.Keys(t.Settings.DomainRetentionDays)), maps.Keys(other.Settings.DomainRetentionDays))
	return slices.ContainsFunc(append(domains, ""), func(domain string) bool {
		days, otherDays := t.RetentionDays(domain), other.RetentionDays(domain)
		return days != 0 && (otherDays == 0 || days < otherDays)
	})
}

// Unexpired is the time in which some domain's lines are still kept.
func (t *Table) Unexpired(now time.Time) Range {
	earliest, _ := t.Cutoffs(now)
	return Range{earliest, AllTime().To}
}

// Span is the time that the table's unexpired lines cover.
func (t *Table) Span(now time.Time) Range { return t.Extent(t.Unexpired(now)).Range }

// Partitions lists what the tables hold on disk, by table id.
func (c *Catalog) Partitions(ctx context.Context, tables ...*Table) (map[int64][]logdb.Partition, error) {
	var names []string
	owner := map[string]int64{}
	for _, table := range tables {
		for _, generation := range table.Generations {
			names, owner[generation.Name] = append(names, generation.Name), table.ID
		}
	}
	if len(names) == 0 {
		return nil, nil
	}
	partitions, err := c.logs.Partitions(ctx, names)
	byTable := map[int64][]logdb.Partition{}
	for _, partition := range partitions {
		byTable[owner[partition.Table]] = append(byTable[owner[partition.Table]], partition)
	}
	return byTable, err
}

// Expire drops each partition in which every domain is past its present retention.
// A TTL clause would either rewrite parts, or keep their old deadlines when retention is lengthened.
func (c *Catalog) Expire(ctx context.Context, now time.Time) error {
	var ids []int64
	if err := c.meta.Read(ctx).Model(&models.Table{}).Pluck("id", &ids).Error; err != nil {
		return err
	}
	var failures []error
	for _, id := range ids {
		failures = append(failures, c.expireTable(ctx, id, now))
	}
	return errors.Join(failures...)
}

func (c *Catalog) expireTable(ctx context.Context, id int64, now time.Time) error {
	// No retention is lengthened between the decision and the drop.
	c.altering.Lock()
	defer c.altering.Unlock()
	table, err := c.Table(ctx, id)
	if err != nil {
		return err
	}
	_, latest := table.Cutoffs(now)
	if table.Extent(Range{0, latest}).Range.Empty() {
		return nil
	}
	partitions, err := c.Partitions(ctx, table)
	if err != nil {
		return err
	}
	for _, partition := range partitions[id] {
		// The whole day must be past, or a line that is being written could go down with it.
		end := (partition.Day + 1) * int64(24*time.Hour)
		if end > latest {
			continue
		}
		domains, err := c.logs.Domains(ctx, partition)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(domains, func(domain string) bool { return end > Cutoff(table.RetentionDays(domain), now) }) {
			if err := c.logs.DropPartition(ctx, partition); err != nil {
				return err
			}
		}
	}
	return nil
}
