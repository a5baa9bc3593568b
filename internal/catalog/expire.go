package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/models"
)

const dayLength = int64(24 * time.Hour)

// Expire drops each partition in which every domain is past its present retention, in dropped tables too.
// A TTL clause would either rewrite parts, or keep their old deadlines when retention is lengthened.
func (c *Catalog) Expire(ctx context.Context, now time.Time) error {
	var ids []int64
	if err := c.meta.Read(ctx).Model(&models.Table{}).Pluck("id", &ids).Error; err != nil {
		return err
	}
	var failures []error
	for _, id := range ids {
		if err := c.expireTable(ctx, id, now); !fault.Is(err, fault.NotFound) {
			failures = append(failures, err)
		}
	}
	return errors.Join(append(failures, c.retireGenerations(ctx, now))...)
}

func (c *Catalog) expireTable(ctx context.Context, id int64, now time.Time) error {
	c.expiring.Lock()
	defer c.expiring.Unlock()
	table, err := c.tables.Get(ctx, id)
	if err != nil {
		return err
	}
	if _, latest := table.Cutoffs(now); table.Extent(Range{0, latest - latest%dayLength}).Range.Empty() {
		return nil
	}
	// Asked first, or a rewrite that ends just after the look at a partition would be asked for again.
	rewriting, stuck := c.rewriting(ctx, table.physicalNames())
	partitions, err := c.Partitions(ctx, table)
	if err != nil {
		return err
	}
	expired, mixed, err := c.sortOut(ctx, table, partitions[id], now)
	if err != nil {
		return err
	}
	if err := c.dropPartitions(ctx, table, expired); err != nil || rewriting || stuck != nil {
		return errors.Join(err, stuck)
	}
	return c.rewrite(ctx, table, mixed, now)
}

// sortOut finds the partitions that can go whole, and those that hold expired domains beside others.
// Only a domain that got its own retention after its lines were stored makes one of the second kind.
func (c *Catalog) sortOut(ctx context.Context, table *Table, partitions []logdb.Partition, now time.Time) (expired, mixed []logdb.Partition, err error) {
	_, latest := table.Cutoffs(now)
	inspected := map[logdb.Partition][]string{}
	for _, partition := range partitions {
		// The whole day must be past, or a line that is being written could go down with it.
		end := (partition.Day + 1) * dayLength
		if end > latest || partition.Lines == 0 {
			continue
		}
		domains := []string{partition.Class}
		if partition.Class == "" && len(table.Settings.DomainRetentionDays) > 0 {
			state := logdb.Partition{Table: partition.Table, ID: partition.ID, Lines: partition.Lines, LastBlock: partition.LastBlock}
			if domains = table.Contents.inspected[state]; domains == nil {
				if domains, err = c.logs.Domains(ctx, partition); err != nil {
					return nil, nil, err
				}
			}
			inspected[state] = domains
		}
		past := func(domain string) bool { return end <= Cutoff(table.RetentionDays(domain), now) }
		switch {
		// Unless its class is past too, the partition can still get late lines.
		case past(partition.Class) && !slices.ContainsFunc(domains, func(domain string) bool { return !past(domain) }):
			expired = append(expired, partition)
		case slices.ContainsFunc(domains, past):
			mixed = append(mixed, partition)
		}
	}
	table.Contents.inspected = inspected
	return expired, mixed, nil
}

// rewrite takes the expired lines out of mixed partitions.
func (c *Catalog) rewrite(ctx context.Context, table *Table, mixed []logdb.Partition, now time.Time) error {
	ids := map[string][]string{}
	for _, partition := range mixed {
		ids[partition.Table] = append(ids[partition.Table], partition.ID)
	}
	for generation, partitions := range ids {
		if err := c.logs.StartDeleting(ctx, generation, fmt.Sprintf("_partition_id IN (%s) AND %s", logdb.QuoteAll(partitions), table.Expired(now))); err != nil {
			return err
		}
	}
	return nil
}

// rewriting reports whether parts of some generations are being rewritten, and fails if that does.
func (c *Catalog) rewriting(ctx context.Context, generations []string) (bool, error) {
	rewrites, err := c.logs.Rewrites(ctx, generations)
	for _, rewrite := range rewrites {
		if rewrite.Failure != "" {
			return true, fault.New(fault.Conflict, "ClickHouse could not rewrite a part of %s (%s), and keeps trying.", rewrite.Table, rewrite.Failure)
		}
	}
	return len(rewrites) > 0, err
}

// DropPartitions deletes some of a table's partitions, whatever its retention.
func (c *Catalog) DropPartitions(ctx context.Context, tableID int64, partitions []logdb.Partition) error {
	table, err := c.tables.Get(ctx, tableID)
	if err != nil {
		return err
	}
	// No read cuts these lines off by itself, so caches must learn of it from the revision.
	return errors.Join(c.dropPartitions(ctx, table, partitions), c.meta.Change(ctx, func(*gorm.DB) error { return nil }))
}

func (c *Catalog) dropPartitions(ctx context.Context, table *Table, partitions []logdb.Partition) error {
	for _, partition := range partitions {
		if err := c.logs.DropPartition(ctx, partition); err != nil {
			return err
		}
	}
	return c.forgetEmptyDays(ctx, table)
}
