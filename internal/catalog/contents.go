package catalog

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// Contents is what the batches so far have brought to a table: its fields and its days.
// It grows before the lines can be read, and shrinks after they are gone.
type Contents struct {
	mu     sync.RWMutex
	fields map[string]kindSet
	// roots holds the kinds of all fields by the part of their name before the first dot.
	roots map[string]kindSet
	// counts holds the number of fields of each kind.
	counts [record.KindCount]int
	// days holds each generation's, in order.
	days map[int64][]models.GenerationDay
	// watched gathers the fields that are sent during a recount.
	watched fieldSet

	// inspected remembers the domains in partitions that may be mixed, until those change. Catalog.expiring guards it.
	inspected map[logdb.Partition][]string
}

func (c *Catalog) contentsOf(ctx context.Context, tableID int64) (*Contents, error) {
	if known, ok := c.contents.Load(tableID); ok {
		return known.(*Contents), nil
	}
	var fields []models.Field
	var days []models.GenerationDay
	err := errors.Join(
		c.meta.Read(ctx).Find(&fields, "table_id = ?", tableID).Error,
		c.meta.Read(ctx).Find(&days, "generation_id IN (SELECT id FROM generations WHERE table_id = ?)", tableID).Error)
	if err != nil {
		return nil, fmt.Errorf("load the contents of table %d: %w", tableID, err)
	}
	contents := &Contents{fields: map[string]kindSet{}, roots: map[string]kindSet{}, days: map[int64][]models.GenerationDay{}}
	contents.add(fields, days)
	// No batch can have been opened before the first of several loaders got here.
	first, _ := c.contents.LoadOrStore(tableID, contents)
	return first.(*Contents), nil
}

func (c *Contents) add(fields []models.Field, days []models.GenerationDay) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, field := range fields {
		c.addField(field)
	}
	for _, day := range days {
		c.addDay(day)
	}
}
