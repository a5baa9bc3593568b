package bench

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"
)

const (
	settleWait = time.Hour
	// settleNoise is growth that is bookkeeping, such as a journal's, and not a merge.
	settleNoise = 256 << 10
)

// folderWatch knows since when a folder has had its size, so that the time of the searches counts as settling.
type folderWatch struct {
	measure     func() (int64, error)
	steadySize  int64
	steadySince time.Time
}

func (w *folderWatch) look() (int64, error) {
	size, err := w.measure()
	if w.steadySince.IsZero() || max(size-w.steadySize, w.steadySize-size) > settleNoise {
		w.steadySize, w.steadySince = size, time.Now()
	}
	return size, err
}

// settledSize waits until the folder has kept its size for quiet.
func (w *folderWatch) settledSize(ctx context.Context, quiet time.Duration) (size int64, err error) {
	err = poll(ctx, time.Second, settleWait+quiet, func() (done bool, err error) {
		size, err = w.look()
		return time.Since(w.steadySince) >= quiet, err
	})
	return size, err
}

func (r *run) measureDisk(ctx context.Context) (err error) {
	var sizes [2]int64
	for i, folder := range r.folders {
		if sizes[i], err = folder.settledSize(ctx, r.Settle); err != nil {
			return err
		}
	}
	ours, theirs := float64(sizes[0]), float64(sizes[1])
	r.writeTable("Disk", []row{
		{[]string{"measure", "Logbay"}, []string{"peer", "ratio"}},
		{[]string{fmt.Sprintf("data folder, after %.0f s unchanged", r.Settle.Seconds()), mebibytes(sizes[0])}, []string{mebibytes(sizes[1]), ratio(ours, theirs)}},
	})
	if most := r.data.targets().disk; r.theirs != nil {
		r.addTarget("disk", bound("at most", most), ratio(ours, theirs), ours <= most*theirs)
	}
	return nil
}

// diskBytes adds up every file in the data folder.
func (s *server) diskBytes() (int64, error) {
	var total int64
	err := filepath.WalkDir(s.dataDir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var info fs.FileInfo
			if info, err = entry.Info(); err == nil {
				total += info.Size()
			}
		}
		if errors.Is(err, fs.ErrNotExist) && entry != nil {
			return nil // merged away as we walked
		}
		return err
	})
	return total, err
}
