package catalog

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/logbay/logbay/models"
)

// Definition is all that an owner chooses about a table.
type Definition struct {
	Settings models.TableSettings
	Schema   models.Schema
}

// Definition is the table's present one.
func (t *Table) Definition() Definition { return Definition{t.Settings, t.Current().Schema} }

// With is the table as it would be with other settings.
func (t *Table) With(settings models.TableSettings) *Table {
	changed := *t
	changed.Settings = settings
	return &changed
}

// SameSchema reports whether two schemas differ at most in the order in which they list columns and indexes.
func SameSchema(a, b models.Schema) bool {
	return slices.Equal(a.OrderBy, b.OrderBy) && sameMembers(a.Columns, b.Columns) && sameMembers(a.Indexes, b.Indexes)
}

func sameMembers[T comparable](a, b []T) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(member T) bool { return !slices.Contains(b, member) })
}

// Note writes what must be recorded with a change, in its transaction.
type Note func(tx *gorm.DB) error

// Create makes a table with its first generation. The schema must have been checked.
func (c *Catalog) Create(ctx context.Context, table models.Table, schema models.Schema, note Note) error {
	return explainTaken(table.Name, c.withGeneration(ctx, table.Name, models.Generation{Schema: schema}, func(tx *gorm.DB) (int64, error) {
		err := errors.Join(tx.Create(&table).Error, note(tx))
		return table.ID, err
	}))
}

// Update replaces a table's definition by what edit makes of it. A new schema
// starts a new generation; stored lines stay where they are.
func (c *Catalog) Update(ctx context.Context, id int64, edit func(Definition) (Definition, Note, error)) error {
	c.expiring.Lock()
	defer c.expiring.Unlock()
	c.altering.Lock()
	defer c.altering.Unlock()
	table, err := c.Table(ctx, id)
	if err != nil {
		return err
	}
	wanted, note, err := edit(table.Definition())
	if err != nil {
		return err
	}
	schema := wanted.Schema
	save := func(tx *gorm.DB) (int64, error) {
		changed := &models.Table{Settings: wanted.Settings, PastCoreKeys: table.coreKeysSoFar()}
		return id, errors.Join(tx.Model(&models.Table{ID: id}).Select("settings", "past_core_keys").Updates(changed).Error, note(tx))
	}
	if SameSchema(schema, table.Current().Schema) {
		return c.meta.Change(ctx, func(tx *gorm.DB) error {
			_, err := save(tx)
			return err
		})
	}
	stillCustom := slices.DeleteFunc(slices.Clone(table.Current().Promoted), func(promoted models.Column) bool {
		return slices.ContainsFunc(schema.Columns, func(declared models.Column) bool { return declared.Name == promoted.Name })
	})
	return c.withGeneration(ctx, table.Name, models.Generation{Schema: schema, Promoted: stillCustom}, save)
}

// withGeneration creates a physical table, and records it for the table that save writes.
func (c *Catalog) withGeneration(ctx context.Context, table string, generation models.Generation, save func(*gorm.DB) (int64, error)) error {
	ctx = context.WithoutCancel(ctx) // a caller who leaves must not leave a stray table
	// The name is random so that a new data folder never adopts the tables of an old one on the same server.
	generation.Name = physicalPrefix(table) + "_" + strings.ToLower(rand.Text()[:10])
	if err := c.logs.Exec(ctx, newGeneration(generation).createStatement()); err != nil {
		return err
	}
	err := c.meta.Change(ctx, func(tx *gorm.DB) error {
		id, err := save(tx)
		if err != nil {
			return err
		}
		generation.TableID = &id
		numbered := tx.Raw("SELECT coalesce(max(number), 0) + 1 FROM generations WHERE table_id = ?", id).Scan(&generation.Number)
		return errors.Join(numbered.Error, tx.Create(&generation).Error)
	})
	if err != nil {
		return errors.Join(err, c.logs.DropTable(ctx, generation.Name))
	}
	return nil
}
