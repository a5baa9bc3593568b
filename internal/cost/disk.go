package cost

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
)

const (
	// diskReadingLife is short enough that no sender can fill the reserve between two readings.
	diskReadingLife = 2 * time.Second
	diskRetryAfter  = 30 * time.Second
)

// DiskGuard stops writers before the disk is full. Merges need room, and so do the records, without
// which nobody could sign in to search or shorten a retention.
type DiskGuard struct {
	catalog *catalog.Catalog
	reserve uint64
	log     *slog.Logger
	now     func() time.Time

	reading atomic.Pointer[Disk]
	// due is when the next reading is, in nanoseconds.
	due atomic.Int64
}

// Disk is the room on the disk that holds the logs.
type Disk struct {
	FreeBytes  uint64 `json:"free_bytes"`
	TotalBytes uint64 `json:"total_bytes"`
	// ReserveBytes is the free space below which writers get 503.
	ReserveBytes uint64 `json:"reserve_bytes"`
}

// Full reports whether writers are refused. A disk that has not been measured is not full.
func (d Disk) Full() bool { return d.TotalBytes > 0 && d.FreeBytes < d.ReserveBytes }

// NewDiskGuard returns a guard that keeps so many bytes free.
func NewDiskGuard(stored *catalog.Catalog, reserve uint64, log *slog.Logger, now func() time.Time) *DiskGuard {
	g := &DiskGuard{catalog: stored, reserve: reserve, log: log, now: now}
	g.reading.Store(&Disk{ReserveBytes: reserve})
	return g
}

// Check fails with a Busy error while the disk is nearly full. Only one caller at a time waits for a new reading.
func (g *DiskGuard) Check(ctx context.Context) error {
	if now, due := g.now().UnixNano(), g.due.Load(); now >= due && g.due.CompareAndSwap(due, now+int64(diskReadingLife)) {
		g.measure(ctx)
	}
	if !g.reading.Load().Full() {
		return nil
	}
	full := fault.New(fault.Busy, "The disk that holds the logs is nearly full, so no lines are taken for now. Searches still work. "+
		"An administrator can free some space, and an owner can shorten a table's retention or cap its size.")
	full.RetryAfter = diskRetryAfter
	return full
}

// measure keeps the last reading if the engine does not answer, which a write will then find out for itself.
func (g *DiskGuard) measure(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, diskReadingLife)
	defer cancel()
	room, err := g.catalog.Disk(ctx)
	if err != nil {
		return
	}
	disk := &Disk{room.Free, room.Total, g.reserve}
	switch before := g.reading.Swap(disk); {
	case disk.Full() && !before.Full():
		g.log.Error("the disk is nearly full, so writers get 503", "free", humanize.IBytes(disk.FreeBytes), "min-free-disk", humanize.IBytes(g.reserve))
	case before.Full() && !disk.Full():
		g.log.Info("the disk has room again", "free", humanize.IBytes(disk.FreeBytes))
	}
}
