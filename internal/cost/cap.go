package cost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
)

// Loss is what a size cap drops.
type Loss struct {
	Days      int    `json:"days"`
	Lines     uint64 `json:"lines"`
	DiskBytes uint64 `json:"disk_bytes"`
	// Through is the last of those days.
	Through string `json:"through,omitempty"`
}

// PreviewLimits says what the size cap among limits would drop at once.
func (s *Service) PreviewLimits(ctx context.Context, who access.Principal, name string, limits Limits) (Loss, error) {
	grant, err := s.cfg.Access.Authorize(ctx, who, access.Manage, name)
	if err != nil {
		return Loss{}, err
	}
	if err := limits.Check(); err != nil || limits.SizeCap == 0 {
		return Loss{}, err
	}
	_, partitions, err := s.onDisk(ctx, grant.TableID())
	_, loss := pastCap(partitions, limits.SizeCap, s.cfg.Now())
	return loss, err
}

func (s *Service) onDisk(ctx context.Context, tableID int64) (*catalog.Table, []logdb.Partition, error) {
	table, err := s.cfg.Catalog.Table(ctx, tableID)
	if err != nil {
		return nil, nil, err
	}
	partitions, err := s.cfg.Catalog.Partitions(ctx, table)
	return table, partitions[tableID], err
}

// pastCap picks whole days, oldest first, until the rest fits. Today stays whatever its size, and so
// does the newest day of a table that has stopped: a cap never leaves a table with nothing.
func pastCap(partitions []logdb.Partition, limit Bytes, now time.Time) (past []logdb.Partition, loss Loss) {
	if len(partitions) == 0 {
		return nil, loss
	}
	slices.SortFunc(partitions, func(a, b logdb.Partition) int { return cmp.Compare(a.Day, b.Day) })
	kept, total := min(dayOf(now), partitions[len(partitions)-1].Day), sumOf(partitions).DiskBytes
	for i, partition := range partitions {
		if i == 0 || partition.Day != partitions[i-1].Day {
			if partition.Day >= kept || total-loss.DiskBytes <= uint64(limit) {
				break
			}
			loss.Days, loss.Through = loss.Days+1, startOf(partition.Day).Format(time.DateOnly)
		}
		past, loss.Lines, loss.DiskBytes = append(past, partition), loss.Lines+partition.Lines, loss.DiskBytes+partition.DiskBytes
	}
	return past, loss
}

func sumOf(partitions []logdb.Partition) (sum logdb.Partition) {
	for _, partition := range partitions {
		sum.Lines, sum.DiskBytes = sum.Lines+partition.Lines, sum.DiskBytes+partition.DiskBytes
	}
	return sum
}

func (s *Service) enforceCaps(ctx context.Context, now time.Time) error {
	var capped []int64
	err := s.cfg.Meta.Read(ctx).Raw("SELECT id FROM table_limits JOIN tables ON id = table_id WHERE size_cap > 0 AND dropped_at IS NULL").Scan(&capped).Error
	failures := []error{err}
	for _, id := range capped {
		failures = append(failures, s.enforceCap(ctx, id, now))
	}
	return errors.Join(failures...)
}

func (s *Service) enforceCap(ctx context.Context, tableID int64, now time.Time) error {
	table, partitions, err := s.onDisk(ctx, tableID)
	if err != nil {
		return err
	}
	// Read last, so that a cap which has just been lifted drops nothing.
	limits, err := readLimits(s.cfg.Meta.Read(ctx), tableID)
	if err != nil || limits.SizeCap == 0 {
		return err
	}
	past, loss := pastCap(partitions, limits.SizeCap, now)
	if len(past) == 0 {
		return nil
	}
	if err := s.cfg.Catalog.DropPartitions(ctx, tableID, past); err != nil {
		return err
	}
	detail := fmt.Sprintf("dropped the days through %s (%s lines, %s) to stay within %s",
		loss.Through, humanize.Comma(int64(loss.Lines)), humanize.Bytes(loss.DiskBytes), limits.SizeCap)
	return s.cfg.Meta.Write(ctx, audit.Event{TeamID: table.TeamID, Action: "table.trim", Target: table.Name, Detail: detail}.Record)
}
