package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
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
)

// ingester is what the two systems have in common while they take lines.
type ingester interface {
	prepare(ctx context.Context) error
	send(ctx context.Context, lines io.Reader) error
	searchable(ctx context.Context, w window) (int, error)
}

// timeIngest counts from the first byte until all the lines are searchable.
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
			return whenFree(ctx, time.Second, func() error { return system.send(ctx, io.NewSectionReader(input, body.offset, body.length)) })
		})
	}
	return group.Wait()
}

// whenFree repeats a request while the server is busy. It has then done nothing of it, and the wait counts against it.
func whenFree(ctx context.Context, pause time.Duration, try func() error) error {
	return poll(ctx, pause, busyWait, func() (bool, error) {
		if err := try(); !errors.Is(err, errBusy) {
			return true, err
		}
		return false, nil
	})
}
