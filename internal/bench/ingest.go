package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	senders = 2
	// searchableWait bounds the wait for acknowledged lines to show.
	searchableWait = time.Minute
	busyWait       = 5 * time.Minute
	settleWait     = time.Hour
	// settleNoise is growth that is bookkeeping, such as a journal's, and not a merge.
	settleNoise = 256 << 10
)

// ingester is what the two systems have in common while they take lines.
type ingester interface {
	prepare(ctx context.Context) error
	send(ctx context.Context, lines io.Reader) error
	searchable(ctx context.Context, w window) (int, error)
	peakMemory() (own, children int64)
	diskBytes() (int64, error)
}

type ingestFigures struct {
	linesPerSecond      float64
	memory, childMemory int64
	disk                int64
}

// measureIngest times the lines from the first byte until all are searchable, and then
// waits until the data folder has kept its size for settle.
func measureIngest(ctx context.Context, system ingester, data dataset, settle time.Duration, progress *log.Logger) (ingestFigures, error) {
	var f ingestFigures
	var err error
	if f.linesPerSecond, err = timeIngest(ctx, system, data); err != nil {
		return f, err
	}
	f.memory, f.childMemory = system.peakMemory()

	progress.Printf("%.0f lines a second; waiting for merges to settle", f.linesPerSecond)
	f.disk, err = settledSize(ctx, system.diskBytes, settle)
	return f, err
}

func timeIngest(ctx context.Context, system ingester, data dataset) (linesPerSecond float64, err error) {
	input, err := os.Open(filepath.Join(data.dir, inputFile))
	if err != nil {
		return 0, err
	}
	defer input.Close()
	if err := system.prepare(ctx); err != nil {
		return 0, err
	}

	started := time.Now()
	if err := sendAll(ctx, system, input, data.bodies); err != nil {
		return 0, err
	}
	var found int
	err = poll(ctx, pollInterval, searchableWait, func() (done bool, err error) {
		found, err = system.searchable(ctx, window{data.End.Add(-day), data.End})
		return found == data.Lines, err
	})
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("%w: %d lines were sent, but %d are found", errVoid, data.Lines, found)
	}
	if err != nil {
		return 0, err
	}
	return float64(data.Lines) / time.Since(started).Seconds(), nil
}

func sendAll(ctx context.Context, system ingester, input io.ReaderAt, bodies []section) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(senders)
	for _, body := range bodies {
		group.Go(func() error {
			// A busy server has stored nothing of the body, and the wait counts against it.
			return poll(ctx, time.Second, busyWait, func() (bool, error) {
				err := system.send(ctx, io.NewSectionReader(input, body.offset, body.length))
				if errors.Is(err, errBusy) {
					return false, nil
				}
				return true, err
			})
		})
	}
	return group.Wait()
}

func settledSize(ctx context.Context, measure func() (int64, error), quiet time.Duration) (int64, error) {
	var size, steadySize int64
	steadySince := time.Now()
	err := poll(ctx, time.Second, settleWait+quiet, func() (done bool, err error) {
		size, err = measure()
		if max(size-steadySize, steadySize-size) > settleNoise {
			steadySize, steadySince = size, time.Now()
		}
		return time.Since(steadySince) >= quiet, err
	})
	return size, err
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
