package bench

import (
	"bytes"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/logbay/logbay/internal/loggen"
)

const (
	// crowdFeedRate is the lines a second that arrive while the users search, in a body each feedPause.
	crowdFeedRate = 20_000
	crowdBody     = int(crowdFeedRate * feedPause / time.Second)
	// shippers is how many bodies may be unanswered before the next must wait.
	shippers = 10
	// keptUpShare allows for the last bodies' answers.
	keptUpShare = 0.95
)

// feedBodies are made beforehand and sent over and over, so that the generator takes nothing from the systems.
// Their lines are later than the loaded ones.
func feedBodies(data dataset) ([][]byte, error) {
	const span = 5 * time.Second
	var lines bytes.Buffer
	err := shapeNamed(data.Shape).write(&lines, loggen.Options{Lines: crowdFeedRate * int(span.Seconds()), Seed: data.Seed + 1, Span: span, End: data.End.Add(span)})
	var bodies [][]byte
	for body := range slices.Chunk(slices.Collect(bytes.Lines(lines.Bytes())), crowdBody) {
		bodies = append(bodies, bytes.Join(body, nil))
	}
	return bodies, err
}

// startFeed sends each body when it is due. stop waits for those under way, and gives the rate at which lines were taken.
func startFeed(ctx context.Context, system ingester, bodies [][]byte) (stop func() (linesPerSecond float64, err error)) {
	var sending errgroup.Group
	sending.SetLimit(shippers)
	started, stopping, sent := time.Now(), make(chan struct{}), make(chan int)
	go func() {
		for count := 1; ; count++ {
			sending.Go(func() error {
				return whenFree(ctx, feedPause, func() error { return system.send(ctx, bytes.NewReader(bodies[count%len(bodies)])) })
			})
			time.Sleep(time.Until(started.Add(time.Duration(count) * feedPause)))
			select {
			case <-stopping:
				sent <- count
				return
			default:
			}
		}
	}()
	return func() (float64, error) {
		close(stopping)
		count := <-sent
		err := sending.Wait()
		return float64(count*crowdBody) / time.Since(started).Seconds(), err
	}
}
