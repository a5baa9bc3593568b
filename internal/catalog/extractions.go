package catalog

import (
	"context"
	"errors"
	"slices"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// Widened is what to add to a list of that length. Lines can bring any number of names, so past a limit
// a source is listed as giving any field, and past another, any source is.
func Widened(e models.Extraction, listed int) models.Extraction {
	const most, longestName = 2000, 200
	switch {
	case listed >= 2*most:
		return models.Extraction{}
	case e.FromLine && (listed >= most || len(e.Field) > longestName):
		return models.Extraction{Source: e.Source}
	}
	return e
}

// SetPipeline replaces a table's steps. What they extract is added to what earlier ones did, whose lines are still stored.
func (c *Catalog) SetPipeline(ctx context.Context, tableID int64, steps []models.Step, extractions []models.Extraction, note Note) error {
	return c.meta.Change(ctx, func(tx *gorm.DB) error {
		return errors.Join(
			tx.Model(&models.Table{ID: tableID}).Select("pipeline").Updates(&models.Table{Pipeline: steps}).Error,
			addExtractions(tx, tableID, extractions), note(tx))
	})
}

// RecordExtractions must return before the lines that they were made in are written.
func (c *Catalog) RecordExtractions(ctx context.Context, tableID int64, extractions []models.Extraction) error {
	table, err := c.Table(ctx, tableID)
	if err != nil || len(merged(table.Extractions, extractions)) == len(table.Extractions) {
		return err
	}
	return c.meta.Change(ctx, func(tx *gorm.DB) error { return addExtractions(tx, tableID, extractions) })
}

func addExtractions(tx *gorm.DB, tableID int64, more []models.Extraction) error {
	return editExtractions(tx, tableID, func(known []models.Extraction) []models.Extraction { return merged(known, more) })
}

func editExtractions(tx *gorm.DB, tableID int64, edit func([]models.Extraction) []models.Extraction) error {
	var table models.Table
	if err := tx.Take(&table, tableID).Error; err != nil {
		return err
	}
	return tx.Model(&models.Table{ID: tableID}).Select("extractions").Updates(&models.Table{Extractions: edit(table.Extractions)}).Error
}

func merged(known, more []models.Extraction) []models.Extraction {
	listed := make(map[models.Extraction]bool, len(known))
	for _, extraction := range known {
		listed[extraction] = true
	}
	known = slices.Clip(known)
	for _, extraction := range more {
		if !listed[extraction] {
			extraction = Widened(extraction, len(known))
		}
		if !listed[extraction] {
			listed[extraction], known = true, append(known, extraction)
		}
	}
	return known
}

// forgettingExtractions runs forget, and removes the names from lines that the table knew before it and no longer does.
func (c *Catalog) forgettingExtractions(ctx context.Context, table *Table, forget func() error) error {
	gone := slices.DeleteFunc(slices.Clone(table.Extractions), func(e models.Extraction) bool { return !e.FromLine || !table.Knows(e.Field) })
	if err := forget(); err != nil || len(gone) == 0 {
		return err
	}
	return c.meta.Change(ctx, func(tx *gorm.DB) error {
		return editExtractions(tx, table.ID, func(known []models.Extraction) []models.Extraction {
			return slices.DeleteFunc(known, func(e models.Extraction) bool {
				return slices.Contains(gone, e) && table.Contents.kindsOf(e.Field) == 0 && !table.declares(e.Field)
			})
		})
	})
}

func (t *Table) declares(field string) bool {
	return IsCore(field) || slices.ContainsFunc(t.Generations, func(g *Generation) bool {
		return slices.ContainsFunc(g.Schema.Columns, func(column models.Column) bool { return column.Name == field })
	})
}

// Hide covers each name in any letter case, what is nested under it, its original. twin, and an array that may hold it.
// A * stands for any text. A core column takes along the fields that it is copied from, and is itself hidden with any key
// that can fill it. What was extracted from a hidden field is hidden, and so is what a hidden field was extracted from.
func (t *Table) Hide(names []string) Hiding {
	if len(names) == 0 {
		return Hiding{}
	}
	var also []string
	hiding := t.hide(names, also)
	follow := func(from, to string, isArray bool) {
		hidden := from == "" || hiding.Hides(from, record.String) || isArray && hiding.Hides(from, record.Array)
		if hidden && !slices.Contains(also, to) && (to == "" || !hiding.Hides(to, record.String)) {
			also = append(also, to)
		}
	}
	// A source that is hidden for one of its parts does not take its other parts along, so sources come second.
	for _, sources := range []bool{false, true} {
		for known := -1; known < len(also); {
			known = len(also)
			for _, e := range t.Extractions {
				if !sources || e.Whole {
					follow(e.Source, e.Field, e.Array)
				}
				if sources {
					follow(e.Field, e.Source, e.Array)
				}
			}
			if known < len(also) {
				hiding = t.hide(names, also)
			}
		}
	}
	return hiding
}
