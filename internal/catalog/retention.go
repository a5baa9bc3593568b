package catalog

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/logdb"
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
	return max(0, now.UnixNano()-int64(days)*dayLength)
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
