package ingest

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const maxKeyBytes = 256

// keyLocks makes requests with the same key take turns.
type keyLocks struct {
	held sync.Map // tableKey to a channel that is closed at the release
}

type tableKey struct {
	table int64
	key   string
}

func (l *keyLocks) lock(ctx context.Context, key tableKey) (unlock func(), err error) {
	mine := make(chan struct{})
	for {
		other, taken := l.held.LoadOrStore(key, mine)
		if !taken {
			return func() {
				l.held.Delete(key)
				close(mine)
			}, nil
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// repeat follows a request that has an Idempotency-Key along what earlier tries of it stored.
type repeat struct {
	key string
	// line counts the lines so far, and digest hashes them.
	line   int64
	digest *xxhash.Digest
	// stored and checks hold what is still ahead, in order.
	stored []models.Run
	checks []models.Claim
}

func newRepeat(key, domain string, earlier []models.Claim) *repeat {
	r := &repeat{key: key, digest: xxhash.New(), checks: earlier}
	_, _ = r.digest.WriteString(domain + "\n") // a hash takes any input
	for _, claim := range earlier {
		r.stored = append(r.stored, claim.Runs...)
	}
	slices.SortFunc(r.stored, func(a, b models.Run) int { return cmp.Compare(a.Line, b.Line) })
	slices.SortFunc(r.checks, func(a, b models.Claim) int { return cmp.Compare(a.Through, b.Through) })
	return r
}

// next moves on to the request's next line, and reports whether that is already stored.
func (r *repeat) next(raw []byte) (stored bool, err error) {
	r.line++
	_, _ = r.digest.Write(raw)
	_, _ = r.digest.WriteString("\n")
	for ; len(r.checks) > 0 && r.checks[0].Through == r.line; r.checks = r.checks[1:] {
		if r.checks[0].Digest != int64(r.digest.Sum64()) {
			return false, reusedKey()
		}
	}
	for len(r.stored) > 0 && r.stored[0].Line+r.stored[0].Count <= r.line {
		r.stored = r.stored[1:]
	}
	return len(r.stored) > 0 && r.stored[0].Line <= r.line, nil
}

// end fails if an earlier request with the key was longer.
func (r *repeat) end() error {
	if len(r.checks) > 0 {
		return reusedKey()
	}
	return nil
}

// seal completes a claim for the lines so far.
func (r *repeat) seal(claim *models.Claim) {
	claim.Key, claim.Through, claim.Digest = r.key, r.line, int64(r.digest.Sum64())
}

// Answering 200 here would lose the new lines without a word.
func reusedKey() error {
	return fault.New(fault.Conflict, "This Idempotency-Key was used for other lines within the last day. Give each request a key of its own.")
}
