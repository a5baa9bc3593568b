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
	// requestBytes is the most that one request holds: a chunk that it fills, and one that is being written.
	requestBytes = 2 * chunkBytes
	// MinMemory leaves room for one request of any size.
	MinMemory = requestBytes
	// A body up to smallBody is read before it is admitted, so it is charged only its real size.
	smallBody = 128 << 10
	// admissionWait lets a burst pass without errors.
	admissionWait = 5 * time.Second
	maxRequests   = 1024
)

// admission bounds the memory of the requests in flight. It decides once, before a request's first line is written.
type admission struct {
	bytes    *semaphore.Weighted
	requests atomic.Int64
}

// admit returns the whole of body again, and what to call when its lines are written.
func (a *admission) admit(ctx context.Context, body io.Reader) (whole io.Reader, release func(), err error) {
	defer func() {
		if err != nil {
			a.requests.Add(-1)
		}
	}()
	if a.requests.Add(1) > maxRequests {
		return nil, nil, overloaded()
	}
	start, readErr := io.ReadAll(io.LimitReader(body, smallBody))
	charge := int64(requestBytes)
	switch {
	case readErr != nil:
		charge, body = smallBody, failingReader{readErr}
	case len(start) < smallBody:
		charge = int64(len(start))
	}
	waiting, cancel := context.WithTimeout(ctx, admissionWait)
	defer cancel()
	if err := a.bytes.Acquire(waiting, charge); err != nil {
		return nil, nil, overloaded()
	}
	return io.MultiReader(bytes.NewReader(start), body), func() {
		a.bytes.Release(charge)
		a.requests.Add(-1)
	}, nil
}

func overloaded() error {
	return fault.New(fault.Busy, "Logbay is taking in as much as it can. Nothing of this request was stored; send it again in a moment.")
}

// failingReader hands an early read error on to the decoder, which words it.
type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }
