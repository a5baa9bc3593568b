// Package catalog knows what each table is made of: its generations and their physical
// layout, the fields and days that it holds, and the ledger of its batches.
//
// Changes go to ClickHouse first, then to the records, and only then to writers,
// so nothing that the catalog names can be missing from the server.
package catalog

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// Catalog holds all tables.
type Catalog struct {
	meta   *metadb.DB
	logs   *logdb.DB
	tables *metadb.Cache[int64, *Table]

	// contents change with every batch, so they outlive the revisions that renew tables.
	contents sync.Map // table id to *Contents
	// inFlight holds the ids of the batches that this process is inserting.
	inFlight sync.Map
	crowding crowding
	watchers sync.Map // the keys are *watcher
	// altering makes changes to generations take turns. Writers wait for it, so nothing slow may hold it.
	altering sync.Mutex
	// expiring keeps a retention from being lengthened between the decision to delete and the deed. It comes before altering.
	expiring   sync.Mutex
	recounting sync.Mutex
	settling   sync.Mutex
}

// New returns the Catalog that is recorded in meta and stored in logs.
func New(meta *metadb.DB, logs *logdb.DB) *Catalog {
	c := &Catalog{meta: meta, logs: logs}
	c.tables = metadb.NewCache(meta, c.load)
	return c
}

// Table is a table's definition at one revision. It never changes, though its Contents grow.
type Table struct {
	models.Table
	// Generations are oldest first.
	Generations []*Generation
	Contents    *Contents
}

// Current is the generation that takes the writes.
func (t *Table) Current() *Generation { return t.Generations[len(t.Generations)-1] }

// Layout sums up where new lines keep their values. A read during which it changed may have looked in the wrong places.
type Layout struct {
	generation int64
	columns    int
	usesMap    [record.KindCount]bool
	// extractions widen what a grant hides.
	extractions int
}

// Layout is the table's present Layout.
func (t *Table) Layout() Layout {
	layout := Layout{generation: t.Current().ID, columns: len(t.Current().Columns), extractions: len(t.Extractions)}
	for _, holder := range Maps() {
		layout.usesMap[holder.Kind] = t.UsesMap(t.Current(), holder.Kind)
	}
	return layout
}

// Table returns the present definition of a table.
func (c *Catalog) Table(ctx context.Context, id int64) (*Table, error) {
	table, err := c.tables.Get(ctx, id)
	if err == nil && table.DroppedAt != nil {
		return nil, deleted()
	}
	return table, err
}

// TableEvenIfDropped is Table for those who look after dropped ones.
func (c *Catalog) TableEvenIfDropped(ctx context.Context, id int64) (*Table, error) {
	return c.tables.Get(ctx, id)
}

func (t *Table) physicalNames() []string {
	names := make([]string, len(t.Generations))
	for i, generation := range t.Generations {
		names[i] = generation.Name
	}
	return names
}

func (c *Catalog) load(ctx context.Context, id int64) (*Table, error) {
	table := &Table{}
	var generations []models.Generation
	err := errors.Join(
		c.meta.Read(ctx).Take(&table.Table, id).Error,
		c.meta.Read(ctx).Order("id").Find(&generations, "table_id = ?", id).Error)
	if errors.Is(err, gorm.ErrRecordNotFound) || err == nil && len(generations) == 0 {
		return nil, deleted()
	}
	if err != nil {
		return nil, fmt.Errorf("load table %d: %w", id, err)
	}
	for _, generation := range generations {
		table.Generations = append(table.Generations, newGeneration(generation))
	}
	table.Contents, err = c.contentsOf(ctx, id)
	return table, err
}

func deleted() error { return fault.New(fault.NotFound, "The table has just been deleted.") }
