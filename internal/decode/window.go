package decode

import (
	"errors"
	"io"
	"strings"

	"github.com/logbay/logbay/internal/fault"
)

const (
	firstWindowBytes = 16 << 10 // most bodies are a few lines
	usualWindowBytes = 128 << 10
	maxWindowBytes   = MaxLineBytes + 1024 // the longest line, and a look at what follows it
)

// window is the part of a body that is in memory.
type window struct {
	source io.Reader
	ends   LineEnds
	buffer []byte
	// unread is a view of buffer, valid until the next call of more.
	unread string
	// line is the 1-based line on which unread starts.
	line int
	// err is why source gives no more: io.EOF, or a failure.
	err error
	// skipped is the start of what was last passed over as a bad line.
	skipped []byte
}

// newWindow reads as far as the first line feed, or the whole head.
func newWindow(body io.Reader, wholeHead bool) (*window, error) {
	source, err := UTF8(body)
	if err != nil {
		return nil, err
	}
	w := &window{source: source, line: 1}
	for len(w.unread) < HeadBytes && (wholeHead || !strings.Contains(w.unread, "\n")) && w.more() {
		continue
	}
	w.ends = NewLineEnds(w.unread)
	w.unread = view(w.ends.Convert(w.buffer[:len(w.unread)]))
	return w, nil
}

// more makes unread longer, or finds the end of the body, and reports whether it did either.
// It fills the whole buffer, so that a parser that starts its line again does so rarely.
func (w *window) more() bool {
	if w.err != nil || w.full() {
		return false
	}
	if size := len(w.buffer); size < usualWindowBytes || len(w.unread) > size/2 && size < maxWindowBytes {
		w.buffer = make([]byte, min(max(2*size, firstWindowBytes), maxWindowBytes))
	}
	filled := copy(w.buffer, w.unread)
	for filled < len(w.buffer) && w.err == nil {
		var n int
		n, w.err = w.source.Read(w.buffer[filled:])
		filled += len(w.ends.Convert(w.buffer[filled : filled+n]))
	}
	w.unread = view(w.buffer[:filled])
	return true
}

func (w *window) full() bool { return len(w.unread) >= maxWindowBytes }

// whole reports whether unread is all that is left of a body that ended properly.
func (w *window) whole() bool { return w.err == io.EOF } //nolint:errorlint // a wrapped EOF is a failure

// failure is the error to report once what is in the window is used up, or nil.
func (w *window) failure() error {
	if w.err == nil || w.whole() {
		return nil
	}
	return brokeOff(w.err, w.line)
}

func brokeOff(err error, line int) error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	return fault.Wrap(err, fault.Invalid, "The body broke off at line %d. Send it again.", line)
}

// take consumes n bytes.
func (w *window) take(n int) string {
	taken := w.unread[:n]
	w.unread = w.unread[n:]
	w.line += strings.Count(taken, "\n")
	return taken
}

// peek returns the next byte, or false at the end.
func (w *window) peek() (byte, bool) {
	for w.unread == "" {
		if !w.more() {
			return 0, false
		}
	}
	return w.unread[0], true
}

// skipByte consumes the byte that peek returned.
func (w *window) skipByte() {
	if w.unread[0] == '\n' {
		w.line++
	}
	w.unread = w.unread[1:]
}

func (w *window) noteSkipped(text string) {
	w.skipped = append(w.skipped, text[:min(len(text), MaxKeptBytes+1-len(w.skipped))]...)
}

// skipLine consumes a line of any length. It fails if the body breaks off in that line.
func (w *window) skipLine() error {
	for w.skipped = w.skipped[:0]; ; {
		if end := strings.IndexByte(w.unread, '\n'); end >= 0 {
			w.noteSkipped(w.take(end + 1)[:end])
			return nil
		}
		w.noteSkipped(w.unread)
		w.unread = ""
		if !w.more() {
			return w.failure()
		}
	}
}
