package decode

import (
	"io"
	"strings"
	"unsafe"

	"github.com/logbay/logbay/internal/grok"
	"github.com/logbay/logbay/internal/record"
)

// Causes of a rejection that every kind of body shares.
const (
	tooLong       = "The line is longer than the limit of 4 MiB."
	tooDeep       = "The line is nested deeper than the limit of 32 levels."
	tooManyFields = "The line has more than the limit of 2,000 fields."
	nameTooLong   = "A field's name is longer than the limit of 1,024 bytes."
)

// Read calls emit for each line of body, in order, and stops at emit's first error. If the
// body breaks off, the lines before the break are emitted and the error says so. A warning
// about a line starts with "Line N".
func Read(body io.Reader, opts Options, emit func(*Line) error) (warnings []string, err error) {
	kind, err := contentKind(opts.ContentType)
	if err != nil {
		return nil, err
	}
	if err := CheckFormat(opts.Format); err != nil {
		return nil, err
	}
	in, err := newWindow(body, opts.FileName != "")
	if err != nil {
		return nil, err
	}
	if opts.FileName != "" {
		kind = Sniff(opts.FileName, in.unread)
	}
	r := &reader{in: in, builder: newBuilder(opts), emit: emit}
	switch kind {
	case JSON:
		err = r.readJSON()
	case CSV:
		err = r.readCSV()
	default:
		err = r.readText(opts.Format == FormatNone)
	}
	return append(r.warnings, r.timeWarnings()...), err
}

// reader is the state of one Read.
type reader struct {
	*builder
	in       *window
	emit     func(*Line) error
	line     Line
	matcher  grok.Matcher
	warnings []string
	// wrapper holds the fields that came around the text which is being read.
	wrapper []record.Field
}

// acceptFields emits the record that the builder's fields make.
func (r *reader) acceptFields(number int, raw string) error {
	if isWrapped(r.fields) {
		return r.acceptWrapped(number, raw)
	}
	r.build(number, &r.line.Record)
	return r.accept(number, raw)
}

// acceptMessage emits a record that is only a message.
func (r *reader) acceptMessage(number int, raw, message string) error {
	r.line.Record = record.Record{Domain: r.opts.Domain, Message: message}
	r.applyDefaults(&r.line.Record)
	return r.accept(number, raw)
}

func (r *reader) accept(number int, raw string) error {
	r.line.Number, r.line.Rejected = number, ""
	r.line.Raw = unsafe.Slice(unsafe.StringData(raw), len(raw))
	return r.emit(&r.line)
}

func (r *reader) reject(number int, raw, cause string) error {
	r.line = Line{Number: number, Raw: unsafe.Slice(unsafe.StringData(raw), min(len(raw), MaxKeptBytes+1)), Header: r.line.Header, Rejected: cause}
	return r.emit(&r.line)
}

// PastLimit reports whether the line was rejected for its size, depth or fields, and not for its syntax.
func (l *Line) PastLimit() bool {
	return strings.HasPrefix(l.Rejected, tooLong) || l.Rejected == tooDeep || l.Rejected == tooManyFields || l.Rejected == nameTooLong
}
