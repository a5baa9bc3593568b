package follow

import (
	"context"
	"crypto/rand"
	"errors"
	mathrand "math/rand/v2"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// roundBytes bounds the compressed batches that are in memory.
	roundBytes = 1 << 20
	// Senders is how many requests are made at once. The server puts those of small files into one insert.
	Senders = 16

	firstBackoff = 250 * time.Millisecond
	maxBackoff   = 10 * time.Second
)

// Refusal is a failure of Send after which the batch is tried again.
type Refusal struct {
	// OnlyThis is set if other files' batches may pass, as with a domain's quota.
	OnlyThis bool
	// KeyUsed is set if the server knows the key with other lines.
	KeyUsed bool
	// Wait is the longest that a retry need wait, if the server said so.
	Wait time.Duration
}

func (*Refusal) Error() string { return "the batch was refused" }

// round sends one batch of each file that has any. It goes on scanning meanwhile, as files rotate while a server hangs.
func (a *agent) round(ctx context.Context, poll <-chan time.Time) error {
	batches := a.gather()
	if a.save(); len(batches) == 0 {
		select {
		case <-poll:
			a.scan()
			a.backlog = true
		default:
		}
		return nil
	}
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		a.send(ctx, batches)
	}()
	for {
		select {
		case <-poll:
			a.scan()
			a.backlog = true
		case <-sent:
			return a.settle(batches)
		}
	}
}

func (a *agent) gather() (batches []*Batch) {
	now, size := time.Now(), 0
	if a.backlog = false; now.Before(a.notBefore) {
		return nil
	}
	// A rotated file's rest goes before the lines that came after it, which may have only their arrival as a time.
	behind := map[string]*file{}
	for _, f := range a.files {
		if f.rotated && f.hasUnsent() && f.extent().rest != writing && behind[f.Name] == nil {
			behind[f.Name] = f
		}
	}
	for range a.files {
		if size >= roundBytes || a.backoff > 0 && size > 0 { // one batch is enough to find out whether the server is back
			a.backlog = true
			break
		}
		a.turn = (a.turn + 1) % len(a.files)
		f := a.files[a.turn]
		if !f.hasUnsent() || now.Before(f.notBefore) || behind[f.Name] != nil && behind[f.Name] != f {
			continue
		}
		if batch := a.nextBatch(f); batch != nil {
			batches, size = append(batches, batch), size+len(batch.Body)
		}
	}
	return batches
}

// send leaves the remaining batches untried once the server is away.
func (a *agent) send(ctx context.Context, batches []*Batch) {
	var senders errgroup.Group
	senders.SetLimit(Senders)
	var away atomic.Bool
	for _, batch := range batches {
		senders.Go(func() error {
			if batch.err = (&Refusal{}); !away.Load() && ctx.Err() == nil {
				batch.err = a.cfg.Send(ctx, batch)
			}
			if refusal, ok := errors.AsType[*Refusal](batch.err); batch.err != nil && (!ok || !refusal.OnlyThis) {
				away.Store(true)
			}
			return nil
		})
	}
	_ = senders.Wait() // each batch holds its own error
}

func (a *agent) settle(batches []*Batch) (failure error) {
	var away *Refusal
	for _, batch := range batches {
		f := batch.from
		switch refusal, refused := errors.AsType[*Refusal](batch.err); {
		case batch.err != nil && !refused:
			failure = batch.err
		case f.Pending == nil: // a truncation has taken its lines meanwhile
		// The server knows a shortened batch's key only if it got the longer one.
		case !refused || refusal.KeyUsed && f.Pending.Shortened:
			f.Offset, f.Pending, f.backoff, a.unsaved = f.Pending.End, nil, 0, true
			a.backlog = a.backlog || f.rotated || f.hasUnsent()
		case refusal.KeyUsed: // a line that is doubled is better than one that is lost
			f.Pending.Key, a.unsaved = rand.Text(), true
		case refusal.OnlyThis:
			f.notBefore = backOff(&f.backoff, max(refusal.Wait, maxBackoff))
		default:
			away = refusal
		}
	}
	if away == nil {
		a.backoff = 0
	} else {
		a.notBefore, a.backlog = backOff(&a.backoff, maxBackoff), false
	}
	return failure
}

// backOff doubles a delay, and returns its end. The random part keeps agents that failed together from coming back together.
func backOff(delay *time.Duration, longest time.Duration) time.Time {
	*delay = min(max(2**delay, firstBackoff), longest)
	return time.Now().Add(*delay/2 + mathrand.N(*delay/2))
}
