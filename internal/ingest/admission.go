package ingest

import (
	"bytes"
	"context"
	"io"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
)

const (
	// MinMemory lets one request run at full speed, with a chunk that it fills and one that is being written.
	MinMemory = 2*chunkBytes + entryShare
	// A body under smallBody, once it is plain, needs no share of the memory, so large uploads never hold up
	// a shipper's few lines. maxRequests bounds those.
	smallBody   = 128 << 10
	maxRequests = 1024
	// entryShare is what any larger request needs to get on at all: its buffers, and two of the smallest chunks.
	entryShare = 2*smallBody + 2*leastChunkBytes
	// A request that needs more than wideShare for as long as it lasts, for a zstd window or for long lines, is wide.
	wideShare = 3 << 20
	// admissionWait lets a burst pass without errors.
	admissionWait = 5 * time.Second
)

// admission bounds the memory of the requests in flight. A request waits only for what it cannot do
// without. Larger chunks are lent while there is room, and come back within moments.
type admission struct {
	bytes *semaphore.Weighted
	// wide keeps the wide requests to half of the memory, so that they can hold up only each other.
	wide      *semaphore.Weighted
	wideBytes int64
	requests  atomic.Int64
	decoders  decode.Decompressor
}

func newAdmission(memory int64) *admission {
	return &admission{bytes: semaphore.NewWeighted(memory), wide: semaphore.NewWeighted(memory / 2), wideBytes: memory / 2}
}

// ticket is an admitted request.
type ticket struct {
	admission *admission
	// plain is the body, decompressed. If small is set, all of it has arrived.
	plain io.ReadCloser
	small bool
	// held is its share of the memory, and heldWide how much of that counts as wide.
	held, heldWide int64
}

// admit lets a request in. Its ticket must be released, even after an error.
func (a *admission) admit(ctx context.Context, body io.Reader, contentEncoding string) (*ticket, error) {
	t := &ticket{admission: a}
	if a.requests.Add(1) > maxRequests {
		return t, overloaded()
	}
	start, err := io.ReadAll(io.LimitReader(body, smallBody))
	if err != nil {
		body = decode.FailingReader{Err: err}
	} else if len(start) < smallBody {
		if plain, ok := a.decoders.Small(start, contentEncoding, smallBody); ok {
			t.plain, t.small = io.NopCloser(bytes.NewReader(plain)), true
			return t, nil
		}
	}
	plain, err := a.decoders.Open(io.MultiReader(bytes.NewReader(start), body), contentEncoding, func(more int64) error { return t.reserve(ctx, more) })
	if err != nil {
		return t, err
	}
	t.plain = plain
	return t, t.reserve(ctx, 0)
}

// reserve adds to the ticket's share, which starts at entryShare.
func (t *ticket) reserve(ctx context.Context, more int64) error {
	a := t.admission
	waiting, cancel := context.WithTimeout(ctx, admissionWait)
	defer cancel()
	need := min(max(t.held, entryShare)+more, a.wideBytes)
	if need == t.held {
		return nil
	}
	// Requests that kept a part while they waited for the rest could block each other.
	t.giveBack()
	if need > wideShare {
		if a.wide.Acquire(waiting, need) != nil {
			return overloaded()
		}
		t.heldWide = need
	}
	if a.bytes.Acquire(waiting, need) != nil {
		return overloaded()
	}
	t.held = need
	return nil
}

func (t *ticket) giveBack() {
	t.admission.bytes.Release(t.held)
	t.admission.wide.Release(t.heldWide)
	t.held, t.heldWide = 0, 0
}

// closeBody frees the decoder, which has no part in the wait for the disk.
func (t *ticket) closeBody() {
	if t.plain != nil {
		_ = t.plain.Close() // reading has reported any failure
		t.plain = nil
	}
	if t.held > entryShare {
		t.admission.bytes.Release(t.held - entryShare)
		t.admission.wide.Release(t.heldWide)
		t.held, t.heldWide = entryShare, 0
	}
}

func (t *ticket) release() {
	t.closeBody()
	t.giveBack()
	t.admission.requests.Add(-1)
}

func overloaded() error {
	return fault.New(fault.Busy, "Logbay is taking in as much as it can. Send the request again in a moment.")
}
