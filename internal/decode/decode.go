// Package decode turns the bytes of a body into records: JSON, CSV or lines of text.
//
// It streams, holding one line at a time and allocating nothing for an ordinary one. A bad
// line is rejected alone, with its cause, and no value of a good line is dropped. Whether a
// record fits its table is left to the writer.
package decode

import (
	"mime"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
)

// The limits of one line.
const (
	MaxLineBytes = 4 << 20
	MaxDepth     = 32
	MaxFields    = 2000
	MaxNameBytes = 1024
	// MaxKeptBytes is how much of a rejected line is worth keeping.
	MaxKeptBytes = 64 << 10
)

// The usual content type of each kind of body.
const (
	JSON = "application/x-ndjson"
	CSV  = "text/csv"
	Text = "text/plain"
)

// The formats of text.
const (
	FormatAuto = "auto" // a JSON object is read as such, other text by the preset that fits, and blank lines are skipped
	FormatNone = "none" // every line, even a blank one, is a message as it is
)

// Options says how to read a body. The zero value reads text in UTC.
type Options struct {
	ContentType string
	// FileName, if it is set, has Sniff decide the content type.
	FileName string
	Format   string
	// Presets find times, levels and fields in text. Without them, a line of text is only a message.
	Presets *Presets
	// Zone is that of times which name none.
	Zone *time.Location
	// Now is the arrival time. A time over a day after it is not believed.
	Now time.Time
	// Domain overrules whatever domain a line gives.
	Domain string
	// DefaultDomain and DefaultHost are for lines that give none.
	DefaultDomain, DefaultHost string
	// CoreKeys holds, by core column, the table's own keys. They go before the usual ones.
	CoreKeys map[string][]string
}

// Line is one line of a body, or one object or row, which may cover several. It is valid only
// until emit returns: Raw and the Record's strings are views into buffers that are used again.
type Line struct {
	// Number is the 1-based line on which it starts. Objects of an array may share one.
	Number int
	// Raw is what was sent. That of a rejected line ends one byte past MaxKeptBytes.
	Raw []byte
	// Header is the CSV header that gives Raw its meaning.
	Header string
	Record record.Record
	// Layout is the preset's that read the line, if one did, and Extracted names what it took from the message.
	Layout    Layout
	Extracted []string
	// Rejected is the cause, if the line is refused. Its Record is then empty.
	Rejected string
}

// contentKind returns JSON, CSV or Text.
func contentKind(contentType string) (string, error) {
	// The type comes back even if one of its parameters is malformed.
	media, _, _ := mime.ParseMediaType(contentType)
	switch media {
	case JSON, "application/json", "application/ndjson", "application/jsonl", "application/x-jsonlines":
		return JSON, nil
	case CSV, "application/csv", "text/tab-separated-values":
		return CSV, nil
	case Text, "text/x-log", "application/octet-stream", "application/x-www-form-urlencoded":
		return Text, nil
	}
	if strings.TrimSpace(contentType) == "" {
		return Text, nil
	}
	return "", fault.New(fault.Invalid,
		"The Content-Type %.80q is not supported. Send the lines as the body itself, as %s, application/json, %s or %s.",
		contentType, JSON, CSV, Text)
}
