package bench

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/errgroup"

	"github.com/logbay/logbay/internal/loggen"
)

const (
	week = 7 * day
	// stockLines are generated, and then repeated with new times and ids.
	stockLines = 1_000_000
	// leastGrowthLines give every hour some ids to search for.
	leastGrowthLines = 20_000
)

// growth is one table that takes a week of lines. It is measured at a tenth of them, and at the end.
type growth struct {
	*run
	server *logbay
	lines  *loggen.Replay
}

// stage is what was measured at one size.
type stage struct {
	lines int
	// linesPerSecond is since the stage before.
	linesPerSecond float64
	// sendersShare is how much of a core the benchmark itself took meanwhile.
	sendersShare float64
	merging      string
	hours        hourTimes
	memory       int64
}

func (r *run) measureGrowth(ctx context.Context) error {
	if r.GrowthLines < leastGrowthLines {
		return fmt.Errorf("--growth-lines must be at least %d", leastGrowthLines)
	}
	data, err := newDataset(r.Options)
	if err != nil {
		return err
	}
	defer os.RemoveAll(data.dir)
	g := growth{run: r}
	options := loggen.Options{Lines: r.GrowthLines, Seed: r.Seed, Span: week, End: data.End}
	if g.lines, err = loggen.NewReplay(shapeNamed(r.Shape).write, options, min(stockLines, r.GrowthLines/10)); err != nil {
		return err
	}
	if g.server, err = startLogbay(ctx, r.Logbay, data, "--memory", r.GrowthMemory); err != nil {
		return err
	}
	defer g.server.stop()
	if err := g.server.prepare(ctx); err != nil {
		return err
	}
	small, err := g.grow(ctx, 0, r.GrowthLines/10)
	if err != nil {
		return err
	}
	large, err := g.grow(ctx, small.lines, r.GrowthLines)
	if err != nil {
		return err
	}
	g.writeStages(small, large)
	if err := g.measureWeek(ctx); err != nil {
		return err
	}
	return g.measureUpkeep(ctx)
}

func (g growth) grow(ctx context.Context, from, to int) (s stage, err error) {
	started, used := time.Now(), processorTime("/proc/self")
	if err := g.send(ctx, from, to); err != nil {
		return s, err
	}
	took := time.Since(started).Seconds()
	s = stage{lines: to, linesPerSecond: float64(to-from) / took, sendersShare: (processorTime("/proc/self") - used).Seconds() / took}
	// An acknowledged line is searchable, so this only checks.
	if found, err := g.server.searchable(ctx, window{g.lines.End.Add(-week), g.lines.End}); err != nil || found != to {
		return s, cmp.Or(err, fmt.Errorf("%w: %d lines were sent, but %d are found", errVoid, to, found))
	}
	g.progress.Printf("%d lines at %.0f a second; waiting for merges", to, s.linesPerSecond)
	waiting, cancel := context.WithTimeout(ctx, g.GrowthWait)
	defer cancel()
	started = time.Now()
	err = g.server.awaitRest(waiting, g.Settle)
	s.merging = fmt.Sprintf("%.0f s", time.Since(started).Seconds())
	if errors.Is(err, context.DeadlineExceeded) {
		s.merging = "not ended in " + s.merging
	} else if err != nil {
		return s, err
	}
	s.hours, err = g.searchHours(ctx, to)
	own, engine := g.server.peakMemory()
	s.memory = own + engine
	return s, err
}

func (g growth) send(ctx context.Context, from, to int) error {
	group, ctx := errgroup.WithContext(ctx)
	buffers := make(chan []byte, senders)
	for range senders {
		buffers <- nil
	}
	for first := from; first < to && ctx.Err() == nil; first += linesPerBody {
		if first > from && first%(250*linesPerBody) == 0 {
			g.progress.Printf("%d lines are sent", first)
		}
		body := <-buffers
		group.Go(func() error {
			body = g.lines.Append(body[:0], first, min(first+linesPerBody, to))
			defer func() { buffers <- body }()
			return whenFree(ctx, time.Second, func() error { return g.server.send(ctx, bytes.NewReader(body)) })
		})
	}
	return group.Wait() // if it was cancelled, the count of lines fails
}

func (g growth) writeStages(small, large stage) {
	g.printf("\n## Growth to %s lines of the %s shape\n\n- Input: seed %d, over 7 days. An hour holds %s lines at both sizes.\n- Hardware: %s. Logbay has `--memory %s`, which does not bound the system's file cache.\n",
		humanize.Comma(int64(large.lines)), g.Shape, g.Seed, humanize.Comma(int64(large.lines/int(week.Hours()))), hardware(), g.GrowthMemory)
	both := func(name string, figure func(stage) string) row { return cells(name, figure(small), figure(large)) }
	g.writeTable("At two sizes", []row{
		both("lines", func(s stage) string { return humanize.Comma(int64(s.lines)) }),
		both("lines a second, since the size before", func(s stage) string { return humanize.Comma(int64(s.linesPerSecond)) }),
		both("share of a core that making and sending them took", func(s stage) string { return percent(s.sendersShare) }),
		both("merges afterwards", func(s stage) string { return s.merging }),
		both("a random hour, mean of the classes' medians, ms", func(s stage) string { return milliseconds(s.hours.typical) }),
		both("90th percentile, ms", func(s stage) string { return milliseconds(s.hours.p90) }),
		both("99th percentile, ms", func(s stage) string { return milliseconds(s.hours.p99) }),
		both("slowest class", func(s stage) string { return s.hours.slowest }),
		both("peak resident memory, server plus engine", func(s stage) string { return mebibytes(s.memory) }),
	})
	g.addTarget("a random hour, 90th percentile", "under 300 ms", milliseconds(large.hours.p90)+" ms", large.hours.p90 < 0.3)
	g.addTarget("a random hour, 99th percentile", "under 1500 ms", milliseconds(large.hours.p99)+" ms", large.hours.p99 < 1.5)
	g.addTarget("cost of an hour, against a tenth of the lines", "at most 1.5x", ratio(large.hours.typical, small.hours.typical), large.hours.typical <= 1.5*small.hours.typical)
	g.addTarget("ingest, against the first tenth", "at least 80%", percent(large.linesPerSecond/small.linesPerSecond), large.linesPerSecond >= 0.8*small.linesPerSecond)
}

// measureUpkeep comes last, when the merged-away parts have gone.
func (g growth) measureUpkeep(ctx context.Context) error {
	idle, err := g.server.idleShare(ctx, g.IdleTime)
	if err != nil {
		return err
	}
	disk, err := g.server.diskBytes()
	if err != nil {
		return err
	}
	own, engine := g.server.peakMemory()
	g.writeTable("At the end", []row{
		cells("measure", "Logbay"),
		cells("data folder", mebibytes(disk)),
		cells("peak resident memory of the server", mebibytes(own)),
		cells("peak resident memory of its engine", mebibytes(engine)),
	})
	if limit, _ := humanize.ParseBytes(g.GrowthMemory); limit > 0 && own > 0 {
		g.addTarget("peak memory, server plus engine", "within "+g.GrowthMemory, mebibytes(own+engine), uint64(own+engine) <= limit)
	}
	if own > 0 {
		g.addTarget("idle use of a core", "under 2%", percent(idle), idle < 0.02)
	}
	return nil
}
