package ingest

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/recent"
	"github.com/logbay/logbay/models"
)

const (
	// resendTime is how long after its last try a body counts as being sent again. Shippers pause for minutes at most.
	resendTime = time.Hour
	// These bound the memory, at some 30 MiB.
	maxResends    = 10_000
	maxResendRuns = 1 << 20
)

// resends remembers what was stored of the bodies whose shippers were not told so, and will send them again.
// Shippers have no Idempotency-Key, and a body's hash cannot be one: the same lines may well be logged twice.
type resends struct {
	mu      sync.Mutex
	pending recent.Cache[tableKey, resend]
	runs    int
}

type resend struct {
	stored []models.Claim
	runs   int
	tried  time.Time
}

func newResends() *resends {
	r := &resends{}
	r.pending, _ = simplelru.NewLRU(maxResends, func(_ tableKey, gone resend) { r.runs -= gone.runs }) // the size is positive
	return r
}

func (r *resends) take(key tableKey, now time.Time) []models.Claim {
	r.mu.Lock()
	defer r.mu.Unlock()
	earlier, _ := r.pending.Peek(key)
	if r.pending.Remove(key); now.Sub(earlier.tried) > resendTime {
		return nil
	}
	return earlier.stored
}

func (r *resends) expect(key tableKey, stored []models.Claim, now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	next := resend{stored: stored, tried: now}
	for _, claim := range stored {
		next.runs += len(claim.Runs)
	}
	r.pending.Add(key, next)
	for r.runs += next.runs; r.runs > maxResendRuns; {
		r.pending.RemoveOldest()
	}
}

// resume has u leave out what earlier tries of a whole body stored. Call end once no chunk is being written.
func (s *Service) resume(ctx context.Context, body decode.Held, domain string, u *upload) (end func(failure error), err error) {
	// No header can hold a line feed, so this is nobody's Idempotency-Key.
	// It names the sender, as another one's identical body is no retry.
	key := tableKey{u.table.ID, fmt.Sprintf("\n%x %s %s", xxhash.Sum64(body.Bytes()), u.account.trouble.Source.Sender, domain)}
	unlock, err := s.keys.lock(ctx, key)
	if err != nil {
		return nil, err
	}
	earlier := s.resends.take(key, s.cfg.Now())
	u.repeat = newRepeat("", slices.Clone(earlier))
	return func(failure error) {
		defer unlock()
		stored := slices.Concat(earlier, u.repeat.written)
		if len(stored) > 0 && (failure != nil || u.result.OverQuota != nil || ctx.Err() != nil) {
			s.resends.expect(key, stored, s.cfg.Now())
		}
	}, nil
}
