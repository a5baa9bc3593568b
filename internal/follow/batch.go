package follow

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"github.com/logbay/logbay/internal/decode"
)

const (
	// windowBytes is how much of a file makes a batch. It grows to maxWindowBytes for one long entry, and a longer line is sent in pieces.
	windowBytes    = 1 << 20
	maxWindowBytes = decode.MaxLineBytes
)

// Batch is the body of one request.
type Batch struct {
	// File is the name under which a pattern matched it.
	File string
	// Key is the Idempotency-Key, and Parameters are Config's at the batch's first try.
	Key, Parameters string
	// Domain is for lines that name none.
	Domain, ContentType string
	// Body is compressed with zstd.
	Body []byte

	from *file
	err  error
}

// nextBatch returns the file's pending batch or else a new one, which becomes that. It is nil if there is nothing to send yet.
func (a *agent) nextBatch(f *file) *Batch {
	start := f.Offset
	entries, err := a.nextEntries(f)
	if !f.isIn(f.content) { // what was read may be from after the truncation
		f.Inode = 0
		a.lose(f)
		return nil
	}
	if err != nil {
		a.cfg.Notify(fmt.Sprintf("%s cannot be read: %v.", f.Name, err))
		f.notBefore = time.Now().Add(maxBackoff)
		return nil
	}
	if len(entries) == 0 {
		return nil
	}
	if f.Pending == nil {
		if start == 0 {
			f.Head = headOf(entries)
		}
		end := start + int64(len(entries))
		through := int(min(start, markBytes)) + len(entries)
		f.Tail, a.unsaved = markOf(a.window[max(0, through-markBytes):through], end), true
		// Zeros are the hole that truncation leaves under a writer who does not append.
		if entries[0] == 0 {
			f.Offset, a.backlog = end, true
			return nil
		}
		f.Pending = &pending{Key: rand.Text(), End: end, Parameters: a.cfg.Parameters}
	}
	var body bytes.Buffer
	if len(entries) > windowBytes {
		// Joining a long entry has left garbage of its size, and the body should not grow by doubling beside that.
		debug.FreeOSMemory()
		body.Grow(len(entries))
	}
	a.encoder.Reset(&body)
	f.Layout.writeBody(a.encoder, entries, start == 0)
	_ = a.encoder.Close() // writing to memory does not fail
	return &Batch{
		File: f.Name, Key: f.Pending.Key, Parameters: f.Pending.Parameters, Domain: f.Layout.Domain, ContentType: f.Layout.contentType(),
		Body: body.Bytes(), from: f,
	}
}

// nextEntries returns whole entries from the offset on, or else only zeros.
func (a *agent) nextEntries(f *file) ([]byte, error) {
	if f.Pending != nil {
		return a.read(f, f.Pending.End-f.Offset)
	}
	known := f.extent()
	for size := int64(windowBytes); ; size = maxWindowBytes {
		window, err := a.read(f, min(size, known.size-f.Offset))
		if zeros := len(window) - len(bytes.TrimLeft(window, "\x00")); err != nil || zeros > 0 {
			return window[:zeros], err
		}
		rest, more := known.rest, f.Offset+int64(len(window)) < known.size
		if more {
			rest = writing
		}
		if f.Layout.Kind == "" || f.Offset == 0 {
			f.Layout = a.layoutOf(f, window)
		}
		cut := f.Layout.cut(window, f.Offset == 0, rest)
		if cut == 0 && size >= maxWindowBytes && more {
			cut = cmp.Or(wholeLines(window), len(window))
		}
		if !more {
			f.stuckAt = known
			return window[:cut], nil
		}
		if cut > 0 {
			a.backlog = true
			return window[:cut], nil
		}
	}
}

// read returns size bytes from the offset on. They are valid until the next read, and those that a mark needs lie before them.
func (a *agent) read(f *file, size int64) ([]byte, error) {
	before := min(f.Offset, markBytes)
	a.window = a.window[:before+size]
	if _, err := io.ReadFull(io.NewSectionReader(f.content, f.Offset-before, before+size), a.window); err != nil {
		return nil, err
	}
	return a.window[before:], nil
}
