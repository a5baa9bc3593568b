package ingest

import (
	"bytes"
	"context"
	"io"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/logbay/logbay/internal/fault"
)

const (
	// MinMemory is the most that one request holds: a chunk that it fills, and one that is being written.
	MinMemory = 2 * chunkBytes
	// A body under smallBody needs no share of the memory, so large uploads never hold up a shipper's few lines.
	// maxRequests bounds those.
	smallBody   = 128 << 10
	maxRequests = 1024
	// admissionWait lets a burst pass without errors.
	admissionWait = 5 * time.Second
)

// admission bounds the memory of the requests in flight. It decides once, before a request's first line is written.
type admission struct {
	bytes    *semaphore.Weighted
	requests atomic.Int64
}

// ticket is an admitted request.
type ticket struct {
	body io.Reader
	// chunkBytes is how far it may fill a chunk.
	chunkBytes int
	release    func()
}

// admit lets in a request whose plain body is expected to be of some size, or -1. A wrong size costs only speed.
func (a *admission) admit(ctx context.Context, body io.Reader, expected int64) (ticket, error) {
	t := ticket{chunkBytes: 8 * smallBody, release: func() { a.requests.Add(-1) }}
	if a.requests.Add(1) > maxRequests {
		t.release()
		return t, overloaded()
	}
	start, err := io.ReadAll(io.LimitReader(body, smallBody))
	if err != nil {
		body = failingReader{err}
	}
	if t.body = io.MultiReader(bytes.NewReader(start), body); len(start) < smallBody {
		return t, nil
	}
	if t.chunkBytes = chunkBytes; expected >= 0 {
		t.chunkBytes = int(min(chunkBytes, max(8*smallBody, 2*min(expected, chunkBytes))))
	}
	share, leave := 2*int64(t.chunkBytes), t.release
	waiting, cancel := context.WithTimeout(ctx, admissionWait)
	defer cancel()
	if a.bytes.Acquire(waiting, share) != nil {
		leave()
		return t, overloaded()
	}
	t.release = func() {
		a.bytes.Release(share)
		leave()
	}
	return t, nil
}

func overloaded() error {
	return fault.New(fault.Busy, "Logbay is taking in as much as it can. Nothing of this request was stored; send it again in a moment.")
}

// failingReader hands an early read error on to the decoder, which words it.
type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }
