package ingest

import (
	"bytes"
	"context"
	"io"
	"time"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
)

// wholeBodyTime bounds how long a sender can sit on the memory for a body that has yet to arrive.
const wholeBodyTime = 2 * time.Minute

// admitRequest is admit for any kind of request.
func (a *admission) admitRequest(ctx context.Context, req Request) (*ticket, error) {
	if !req.Whole {
		return a.admit(ctx, req.Body, req.ContentEncoding)
	}
	t := &ticket{admission: a, small: true}
	if a.requests.Add(1) > maxRequests {
		return t, overloaded()
	}
	var used, counted int64
	budget := decode.Budget{Limit: int(min(decode.MaxWholeBytes, a.wideBytes)), Reserve: func(more int64) error {
		if used += more; used < smallBody {
			return nil
		}
		more, counted = used-counted, used
		return t.grow(ctx, more)
	}}
	plain, err := a.decoders.Whole(hurriedBody{req.Body, time.Now().Add(wholeBodyTime)}, req.Length, req.ContentEncoding, budget)
	t.plain = decode.Held{Buffer: bytes.NewBuffer(plain)}
	return t, err
}

// grow is reserve for a request that cannot let go of what it holds. So once it
// is wide, it gives way at once to the other wide ones, which may be waiting for it.
func (t *ticket) grow(ctx context.Context, more int64) error {
	if t.heldWide == 0 {
		return t.reserve(ctx, more)
	}
	a := t.admission
	if more = min(more, a.wideBytes-t.held); more == 0 {
		return nil
	}
	if !a.wide.TryAcquire(more) {
		return overloaded()
	}
	t.heldWide += more
	waiting, cancel := context.WithTimeout(ctx, admissionWait)
	defer cancel()
	if a.bytes.Acquire(waiting, more) != nil {
		return overloaded()
	}
	t.held += more
	return nil
}

type hurriedBody struct {
	io.Reader
	deadline time.Time
}

func (b hurriedBody) Read(p []byte) (int, error) {
	if time.Now().After(b.deadline) {
		return 0, fault.New(fault.Busy, "The body took over %s to arrive. Have the shipper send smaller batches.", wholeBodyTime)
	}
	return b.Reader.Read(p)
}
