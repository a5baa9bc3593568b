package catalog

import (
	"context"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// fieldSet holds up to MaxFieldNames names, and every kind of each.
type fieldSet map[string]kindSet

func (s fieldSet) add(name string, kinds kindSet) {
	if _, listed := s[name]; listed || len(s) < MaxFieldNames {
		s[name] |= kinds
	}
}

// recountFields lists a table's fields anew: those that its stored lines have, and those that are sent meanwhile.
func (c *Catalog) recountFields(ctx context.Context, table *Table) error {
	c.recounting.Lock()
	defer c.recounting.Unlock()
	contents := table.Contents
	contents.watch(fieldSet{})
	defer contents.watch(nil)
	// A batch that began too early to be watched is in the ledger once a later transaction has had its turn.
	if err := c.meta.Write(ctx, func(*gorm.DB) error { return nil }); err != nil {
		return err
	}
	if err := c.AwaitBatches(ctx, table.ID); err != nil {
		return err
	}
	inUse, err := c.storedFields(ctx, table.ID)
	if err != nil {
		return err
	}
	return c.meta.Write(ctx, func(tx *gorm.DB) error {
		contents.mu.Lock()
		defer contents.mu.Unlock()
		for name, kinds := range contents.watched {
			inUse.add(name, kinds)
		}
		var fields []models.Field
		for name, kinds := range inUse {
			for _, kind := range kinds.all() {
				fields = append(fields, models.Field{TableID: table.ID, Name: name, Kind: uint8(kind)})
			}
		}
		err := tx.Delete(&models.Field{}, "table_id = ?", table.ID).Error
		if err == nil && len(fields) > 0 {
			err = tx.Create(fields).Error
		}
		if err != nil {
			return err
		}
		contents.fields, contents.roots, contents.counts = map[string]kindSet{}, map[string]kindSet{}, [record.KindCount]int{}
		for _, field := range fields {
			contents.addField(field)
		}
		return nil
	})
}

func (c *Contents) watch(sent fieldSet) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.watched = sent
}

// storedFields reads which custom fields the lines on disk have, apart from those in declared columns.
func (c *Catalog) storedFields(ctx context.Context, tableID int64) (fieldSet, error) {
	table, err := c.tables.Get(ctx, tableID) // with every column that was promoted before the watch
	if err != nil {
		return nil, err
	}
	found := fieldSet{}
	for _, generation := range table.Generations {
		partitions, err := c.logs.Partitions(ctx, []string{generation.Name})
		if err != nil {
			return nil, err
		}
		for _, partition := range partitions {
			if err := c.addStoredFields(ctx, found, generation, partition); err != nil {
				return nil, err
			}
		}
	}
	return found, nil
}

func (c *Catalog) addStoredFields(ctx context.Context, found fieldSet, generation *Generation, partition logdb.Partition) error {
	for _, holder := range Maps() {
		if err := c.logs.EachKey(ctx, partition, holder.Name, func(name string) { found.add(name, 1<<holder.Kind) }); err != nil {
			return err
		}
	}
	for _, column := range generation.Columns {
		if kind := KindOf(column.Type); column.Promoted && !found[column.Field].has(kind) {
			holds, err := c.logs.Holds(ctx, generation.Name, "_partition_id = "+logdb.Quote(partition.ID)+" AND "+column.Name+" IS NOT NULL")
			if err != nil {
				return err
			}
			if holds {
				found.add(column.Field, 1<<kind)
			}
		}
	}
	return nil
}
