package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"time"
)

const (
	firstBackoff = 250 * time.Millisecond
	maxBackoff   = 5 * time.Second
)

var errInterrupted = errors.New("interrupted")

// patience says how long a call is tried again.
type patience struct {
	total time.Duration
	// unreached applies until a connection has been made, because a wrong address never mends.
	unreached time.Duration
	// notify is told of each wait.
	notify func(message string)
}

// readPatience is for a command that somebody is waiting on.
func readPatience(stderr io.Writer) patience {
	return patience{total: 30 * time.Second, notify: func(message string) { fmt.Fprintln(stderr, message) }}
}

// retry is do, repeated while the failure may pass.
func (c *client) retry(ctx context.Context, call call, answer any, p patience) error {
	return c.persist(ctx, p, func() error { return c.do(ctx, call, answer) })
}

// persist repeats an attempt while its failure may pass.
func (c *client) persist(ctx context.Context, p patience, attempt func() error) error {
	var firstFailure time.Time
	for backoff := firstBackoff; ; backoff = min(2*backoff, maxBackoff) {
		err := attempt()
		failure, ok := errors.AsType[*callError](err)
		if !ok || !failure.transient {
			return err
		}
		if firstFailure.IsZero() {
			firstFailure = time.Now()
		}
		limit := p.total
		if !c.reached {
			limit = min(limit, p.unreached)
		}
		// The random part keeps senders that failed together from coming back together.
		wait := max(failure.retryAfter, backoff/2) + rand.N(backoff/2)
		if time.Since(firstFailure)+wait > limit {
			return err
		}
		p.notify(fmt.Sprintf("%s Waiting %s to try again.", failure.message, wait.Round(100*time.Millisecond)))
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return errInterrupted
		}
	}
}
