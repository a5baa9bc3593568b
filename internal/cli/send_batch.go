package cli

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/logbay/logbay/internal/decode"
)

const (
	batchBytes = 4 << 20
	// sniffDelay and flushDelay together are the longest that a slow pipe's finished entry waits.
	sniffDelay = 200 * time.Millisecond
	flushDelay = 400 * time.Millisecond
	// entryDelay is how long a pipe must be quiet before its last line counts as having no stack trace to come.
	entryDelay = time.Second
	// strayDelay is how long whole lines wait behind a quote or a bracket that is still open.
	strayDelay = 2 * time.Second
)

// batch is the body of one request.
type batch struct {
	contentType string
	body        spool // compressed
	// firstLine is the input's line with which it starts, after headerLines that are repeated.
	firstLine, headerLines int
}

// inputLine turns a line of the body into one of the input.
func (b *batch) inputLine(bodyLine int) int { return b.firstLine + bodyLine - 1 - b.headerLines }

// renumber does so for the line that a server's message names.
func (b *batch) renumber(message string) string {
	place := regexp.MustCompile(`(?:^Line|at line) (\d+)`).FindStringSubmatchIndex(message)
	if place == nil {
		return message
	}
	line, _ := strconv.Atoi(message[place[2]:place[3]]) // digits only
	return message[:place[2]] + strconv.Itoa(b.inputLine(line)) + message[place[3]:]
}

// batcher cuts an input into batches, by size and by time.
type batcher struct {
	name, contentType string
	batches           chan *batch
	// isFile is set for an input that never pauses for its writer.
	isFile bool
	// err is why the input ended early. It is set once batches is closed.
	err error

	ends     decode.LineEnds
	splitter *decode.Splitter
	encoder  *zstd.Encoder
	// open is the batch being filled, size its plain bytes, and due when it has to go.
	open *batch
	size int
	due  <-chan time.Time
	// lines counts those that are in batches.
	lines int
	// rest is what was read after the last place to cut. Once it is large it goes into a
	// batch of its own, and that is partial until the next such place.
	rest    []byte
	partial bool
	// stuck is when rest has gone too long without a cut.
	stuck <-chan time.Time
}

func (b *batcher) run(ctx context.Context, chunks <-chan chunk) {
	defer close(b.batches)
	next := readHead(ctx, chunks)
	b.ends = decode.NewLineEnds(string(next.data))
	next.data = b.ends.Convert(next.data)
	b.contentType = cmp.Or(b.contentType, decode.Sniff(b.name, string(next.data)))
	b.splitter = decode.NewSplitter(b.contentType, string(next.data))
	b.encoder, b.err = zstd.NewWriter(nil,
		zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(decode.LeastZstdWindow))
	for b.err == nil {
		if b.add(next.data); next.err != nil {
			b.end(next.err)
			break
		}
		select {
		case next = <-chunks:
			next.data = b.ends.Convert(next.data)
		case <-ctx.Done():
			next = chunk{b.ends.Convert(alreadyRead(chunks)), errInterrupted}
		case <-b.stuck:
			next, b.stuck = chunk{}, nil
			b.passStray()
		case <-b.due:
			next = chunk{}
			b.flush()
		}
	}
	if b.open != nil {
		b.open.body.discard()
	}
}

func alreadyRead(chunks <-chan chunk) []byte {
	select {
	case last := <-chunks:
		return last.data
	default:
		return nil
	}
}

// readHead gathers enough of an input to tell what it is, but does not wait long for more than a line.
func readHead(ctx context.Context, chunks <-chan chunk) (head chunk) {
	var due <-chan time.Time
	for head.err == nil && len(head.data) < chunkBytes {
		if due == nil && bytes.ContainsAny(bytes.TrimLeft(head.data, " \r\n"), "\r\n") {
			due = time.After(sniffDelay)
		}
		select {
		case next := <-chunks:
			head = chunk{append(head.data, next.data...), next.err}
		case <-ctx.Done():
			head.err = errInterrupted
		case <-due:
			return head
		}
	}
	return head
}

func (b *batcher) add(data []byte) {
	cut, found := b.splitter.Scan(data)
	cut, b.rest = cut+len(b.rest), append(b.rest, data...)
	if found && cut >= 0 { // else that place has gone into a partial batch
		b.write(b.rest[:cut])
		b.rest, b.partial, b.stuck = b.rest[:copy(b.rest, b.rest[cut:])], false, nil
	}
	if len(data) > 0 && len(b.rest) > 0 && (b.stuck == nil || b.contentType == decode.Text) {
		b.awaitCut()
	}
	if b.size >= batchBytes || len(b.rest) >= batchBytes {
		b.flush()
	}
	if len(b.rest) >= batchBytes {
		b.write(b.rest)
		b.rest, b.partial, b.due = b.rest[:0], true, nil
	}
}

func (b *batcher) awaitCut() {
	switch {
	case b.contentType != decode.Text:
		b.stuck = time.After(strayDelay)
	case !b.isFile:
		b.stuck = time.After(entryDelay)
	}
}

// passStray sends the last entry of text, or the lines that a stray quote or bracket holds up, in a batch that ends with them.
func (b *batcher) passStray() {
	if cut := b.splitter.Stray(b.rest); cut > 0 {
		b.write(b.rest[:cut])
		b.rest, b.partial = b.rest[cut:], false
		b.flush()
	}
}

// end sends what is left. After a failure, that excludes the line which it cut off.
func (b *batcher) end(cause error) {
	if cause == io.EOF { //nolint:errorlint // a wrapped EOF is a failure
		if b.write(b.rest); len(b.rest) > 0 && b.contentType == decode.Text {
			b.write([]byte("\n")) // in a body without one, a carriage return would end a line
		}
		b.partial, cause = false, nil
	} else if kept := b.splitter.CutShort(b.rest); len(kept) > 0 {
		b.write(kept)
		b.partial = false
	}
	b.flush()
	b.err = cmp.Or(b.err, cause)
}

func (b *batcher) write(data []byte) {
	if len(data) == 0 {
		return
	}
	if b.open == nil {
		b.open = &batch{contentType: b.contentType, firstLine: b.lines + 1}
		b.due = time.After(flushDelay)
		b.encoder.Reset(&b.open.body)
		// With a BOM of its own, a batch cannot start with log text that only looks like one.
		b.compress([]byte("\ufeff"))
		if b.lines > 0 {
			b.open.headerLines = strings.Count(b.splitter.Header, "\n")
			b.compress([]byte(b.splitter.Header))
		}
	}
	b.compress(data)
	b.size += len(data)
	b.lines += bytes.Count(data, []byte("\n"))
}

func (b *batcher) compress(data []byte) {
	if b.err == nil {
		_, b.err = b.encoder.Write(data)
	}
}

func (b *batcher) flush() {
	if b.open == nil || b.partial || b.err != nil {
		return
	}
	if b.err = b.encoder.Close(); b.err == nil {
		b.batches <- b.open
		b.open, b.size, b.due = nil, 0, nil
		b.awaitCut() // a wait for the server is no pause of the pipe
	}
}
