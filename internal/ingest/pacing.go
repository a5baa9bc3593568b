package ingest

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/logbay/logbay/internal/decode"
)

const (
	// holdTime is how long a slow sender's lines wait for more, at least. It is under twice that.
	holdTime = time.Second
	// Once a line is past longLine, its request counts the longest: once as read, and once in a chunk.
	longLine      = 512 << 10
	longLineShare = 2 * decode.MaxLineBytes
)

// pacedBody is the body of a large request. While the sender keeps the decoder waiting, it has
// the lines so far written, so that a slow upload does not sit on memory.
type pacedBody struct {
	ctx    context.Context
	ticket *ticket
	upload *upload

	// turn guards upload. The request's own goroutine holds it, except while it reads.
	turn    sync.Mutex
	timer   *time.Timer
	stopped bool
	// flushes is the upload's count at the last tick, and failure is that of a write which a tick began.
	flushes int
	failure error

	// lines is the upload's count at the last read, and lineBytes is how much has been read since it changed.
	lines, lineBytes int
	hasLongShare     bool
}

func pace(ctx context.Context, t *ticket, u *upload) *pacedBody {
	b := &pacedBody{ctx: ctx, ticket: t, upload: u}
	b.turn.Lock()
	b.timer = time.AfterFunc(holdTime, b.tick)
	return b
}

func (b *pacedBody) Read(p []byte) (int, error) {
	if lines := b.upload.result.lines(); lines != b.lines {
		b.lines, b.lineBytes = lines, 0
	}
	if b.lineBytes > longLine && !b.hasLongShare {
		if err := b.ticket.reserve(b.ctx, longLineShare); err != nil {
			return 0, err
		}
		b.hasLongShare = true
	}
	b.turn.Unlock()
	n, err := b.ticket.plain.Read(p)
	b.turn.Lock()
	if b.lineBytes += n; b.failure != nil {
		return 0, io.ErrClosedPipe // stop has the cause
	}
	return n, err
}

func (b *pacedBody) tick() {
	b.turn.Lock()
	defer b.turn.Unlock()
	if b.stopped {
		return
	}
	if b.flushes == b.upload.flushes {
		b.failure = b.upload.drain()
	}
	if b.flushes = b.upload.flushes; b.failure == nil {
		b.timer.Reset(holdTime)
	}
}

// stop returns the failure of a write that the request has not seen.
func (b *pacedBody) stop() error {
	defer b.turn.Unlock()
	b.stopped = true
	b.timer.Stop()
	return b.failure
}
