package catalog

import (
	"context"
	"fmt"
	"time"

	"github.com/logbay/logbay/models"
)

// Arrival is a batch as a cache sees it.
type Arrival struct {
	// End is above the _ids of its lines, and Times holds their timestamps.
	End   int64
	Times Range
}

// Standing is what says whether something that was read from a table still holds.
type Standing struct {
	Progress
	Revision int64
	// Erasing is set while an erasure removes lines, which the Revision only tells afterwards.
	Erasing bool
}

// Standing reads a table's from the records.
func (c *Catalog) Standing(ctx context.Context, tableID int64) (standing Standing, err error) {
	err = c.meta.Read(ctx).Raw(`SELECT revision, EXISTS (SELECT 1 FROM erasures WHERE table_id = ? AND state = ?) FROM installation`,
		tableID, models.ErasureDeleting).Row().Scan(&standing.Revision, &standing.Erasing)
	if err != nil {
		return standing, fmt.Errorf("read the revision: %w", err)
	}
	standing.Progress, err = c.Progress(ctx, tableID)
	return standing, err
}

// Arrivals lists, in order, the batches with some _ids that were given out within the last age.
// If those may have been pruned, one Arrival of all time stands for them.
func (c *Catalog) Arrivals(ctx context.Context, tableID int64, ids Range, age time.Duration) ([]Arrival, error) {
	if age > batchLifetime/2 {
		return []Arrival{{ids.To, AllTime()}}, nil
	}
	var batches []models.Batch
	err := c.meta.Read(ctx).Order("first_line_id").Find(&batches,
		"generation_id IN (SELECT id FROM generations WHERE table_id = ?) AND first_line_id + lines > ? AND first_line_id < ?", tableID, ids.From, ids.To).Error
	arrivals := make([]Arrival, len(batches))
	for i, batch := range batches {
		arrivals[i] = Arrival{batch.FirstLineID + batch.Lines, Range{batch.Oldest, batch.Newest + 1}}
	}
	return arrivals, err
}

// ExpiredBetween holds the timestamps of the lines that had expired at one of two moments, but not at the other.
func (t *Table) ExpiredBetween(one, other time.Time) (times []Range) {
	add := func(days int) {
		a, b := Cutoff(days, one), Cutoff(days, other)
		times = append(times, Range{min(a, b), max(a, b)})
	}
	add(t.Settings.RetentionDays)
	for _, days := range t.Settings.DomainRetentionDays {
		add(days)
	}
	return times
}
