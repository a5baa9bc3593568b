package ingest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/logbay/logbay/internal/decode"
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
	// sequence, if set, numbers the lines, and stands for the digest.
	sequence *Sequence
	// line counts the lines so far, and digest hashes them.
	line   int64
	digest *xxhash.Digest
	// stored and checks hold what is still ahead, in order.
	stored []models.Run
	checks []models.Claim
	// total is the number of lines in the whole request, once some try has read to its end.
	total         int64
	totalRecorded bool
	// written holds the claims of this try's chunks that are on disk.
	written []models.Claim
}

// isResend reports whether r follows a Whole request, whose claims are kept in memory and not in the ledger.
func (r *repeat) isResend() bool { return r != nil && r.key == "" }

// newRepeat takes the parameters that decide what the lines become, and so are part of the request.
func newRepeat(key string, earlier []models.Claim, parameters ...string) *repeat {
	r := &repeat{key: key, digest: xxhash.New(), checks: earlier}
	fmt.Fprintf(r.digest, "%q", parameters)
	for _, claim := range earlier {
		r.stored, r.total = append(r.stored, claim.Runs...), max(r.total, claim.Total)
	}
	r.totalRecorded = r.total > 0
	slices.SortFunc(r.stored, func(a, b models.Run) int { return cmp.Compare(a.Line, b.Line) })
	slices.SortFunc(r.checks, func(a, b models.Claim) int { return cmp.Compare(a.Through, b.Through) })
	return r
}

// next moves on to the request's next line, and reports whether that is already stored.
func (r *repeat) next(line *decode.Line) (stored bool, err error) {
	if r.sequence != nil {
		r.line = int64(line.Number)
		return r.isStored(), nil
	}
	if r.line++; r.line == 1 {
		fmt.Fprintf(r.digest, "%q", line.Header)
	} else if r.line == r.total+1 {
		return false, reusedKey()
	}
	_, _ = r.digest.Write(line.Raw) // a hash takes any input
	_, _ = r.digest.WriteString("\n")
	for ; len(r.checks) > 0 && r.checks[0].Through == r.line; r.checks = r.checks[1:] {
		if r.checks[0].Digest != int64(r.digest.Sum64()) {
			return false, reusedKey()
		}
	}
	return r.isStored(), nil
}

func (r *repeat) isStored() bool {
	for len(r.stored) > 0 && r.stored[0].Line+r.stored[0].Count <= r.line {
		r.stored = r.stored[1:]
	}
	return len(r.stored) > 0 && r.stored[0].Line <= r.line
}

// end fails if an earlier request with the key was longer.
func (r *repeat) end() error {
	if len(r.checks) > 0 || r.line < r.total {
		return reusedKey()
	}
	r.total = r.line
	return nil
}

// seal completes a claim for the lines so far.
func (r *repeat) seal(claim *models.Claim) {
	if r.sequence != nil {
		claim.Key, claim.Through, claim.Digest, claim.Held = r.key, r.line, r.sequence.Newest, true
		return
	}
	claim.Key, claim.Through, claim.Digest = r.key, r.line, int64(r.digest.Sum64())
	claim.Total, r.totalRecorded = r.total, r.total > 0
}

// Answering 200 here would lose the new lines without a word.
func reusedKey() error {
	return fault.New(fault.Conflict, "This Idempotency-Key was used for other lines within the last day. Give each request a key of its own.")
}
