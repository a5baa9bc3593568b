package decode

import (
	"bytes"
	"io"

	"github.com/go-faster/jx"

	"github.com/logbay/logbay/internal/fault"
)

// The limits of a request in another system's protocol, beside MaxWholeBytes.
const (
	MaxBatchLines = 1_000_000
	// maxBatchBytes bounds what the lines add up to, each with its own copy of what they share.
	maxBatchBytes = 1 << 30
)

// batch reads a body in another system's protocol. It walks the body twice, the first time only to weigh
// its lines, so that one which is malformed or too large is refused before any line is stored.
type batch struct {
	*reader
	weighing bool
	// number counts the lines so far, and weight their bytes.
	number, weight int

	// object is the line that is being made, as JSON. It becomes Line.Raw, which can be read again on its own.
	object arena
	// inner and outer are JSON members that lines share: a scope's, and a resource's or a stream's.
	inner, outer arena
	json         jx.Decoder
}

// Held is a body that is all in memory, which spares a protocol's decoder a copy.
type Held struct{ *bytes.Buffer }

// Close does nothing.
func (Held) Close() error { return nil }

func readBatch(body io.Reader, opts Options, emit func(*Line) error, walk func(*batch, []byte) error) (warnings []string, err error) {
	whole, isHeld := body.(Held)
	if !isHeld {
		whole.Buffer = new(bytes.Buffer)
		if _, err := whole.ReadFrom(body); err != nil {
			return nil, err
		}
	}
	b := &batch{reader: &reader{builder: newBuilder(opts), emit: emit}, weighing: true}
	if err := walk(b, whole.Bytes()); err != nil {
		return nil, err
	}
	b.weighing, b.number, b.weight = false, 0, 0
	err = walk(b, whole.Bytes())
	return b.timeWarnings(), err
}

// next counts the line that source holds, and has read emit it.
func (b *batch) next(source []byte, read func(*batch, []byte) error) error {
	size := len(source) + len(b.inner) + len(b.outer)
	b.number, b.weight = b.number+1, b.weight+size
	switch {
	case b.number > MaxBatchLines:
		return fault.New(fault.TooLarge, "The request has over a million lines. Have the shipper send smaller batches.")
	case b.weight > maxBatchBytes:
		return fault.New(fault.TooLarge, "With their shared attributes, the request's lines come to over 1 GiB. Have the shipper send smaller batches.")
	case b.weighing:
		return nil
	case size > MaxLineBytes:
		return b.refuse(nil, tooLong)
	}
	return read(b, source)
}

// refuse rejects the present line. Raw is the line as a JSON object, if it got that far.
func (b *batch) refuse(raw []byte, cause string) error { return b.reject(b.number, view(raw), cause) }
