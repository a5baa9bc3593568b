package querylog

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const (
	// withheld is the message of an entry that has no text.
	withheld = "(text removed by an erasure)"
	// afterErasure is the time in which people check that what they erased is gone.
	afterErasure = time.Hour
)

// latelyErased lists the tables whose new entries get no text. The log is among them, since it may be searched for the same thing.
func (l *Log) latelyErased(ctx context.Context) (ids []int64, err error) {
	err = l.cfg.Meta.Read(ctx).Model(&models.Erasure{}).Distinct().
		Where("finished_at IS NULL OR finished_at > ?", l.cfg.Now().Add(-afterErasure).UTC()).Pluck("table_id", &ids).Error
	if len(ids) > 0 {
		ids = append(ids, models.QueryLogTableID)
	}
	return ids, err
}

// Forget reports whether the entries of a table that is being erased have lost their text. If not, it sees to it.
// Who asked, when and at what cost stays, so an erasure cannot hide that.
func (l *Log) Forget(ctx context.Context, tableID int64) (gone bool, err error) {
	l.writing.Lock()
	defer l.writing.Unlock()
	gone, err = l.cfg.Catalog.Blank(ctx, models.QueryLogTableID, catalog.Blanking{
		Key: tableIDs, Marks: []string{mark(tableID), mark(models.QueryLogTableID)}, Fields: quotingFields(), Message: withheld,
	})
	if fault.Is(err, fault.NotFound) { // there has never been a log
		return true, nil
	}
	if !gone || err != nil {
		return false, err
	}
	return true, l.cfg.Meta.Change(ctx, func(tx *gorm.DB) error {
		return tx.Exec("UPDATE tables SET erasures = erasures + 1 WHERE id = ?", models.QueryLogTableID).Error
	})
}

// HasOldParts reports whether the disk still holds parts of the log that were replaced by a time, in Unix seconds.
func (l *Log) HasOldParts(ctx context.Context, replacedBy int64) (bool, error) {
	traces, err := l.cfg.Catalog.Traces(ctx, models.QueryLogTableID, replacedBy)
	if fault.Is(err, fault.NotFound) {
		return false, nil
	}
	return traces.OldParts, err
}
