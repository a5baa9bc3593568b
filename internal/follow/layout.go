package follow

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/logbay/logbay/internal/decode"
)

// Beside decode's content types, these are the kinds of file.
const (
	verbatimKind  = "verbatim"
	containerKind = "container"
)

// layout says how a file's bytes become bodies. It is settled by the first line, and saved so that a repeat has the same body.
type layout struct {
	Kind string `json:"kind"`
	// Domain is for lines that name none.
	Domain string `json:"domain"`
	// Header is a CSV file's.
	Header string `json:"header,omitempty"`
	// Fields are added to each line of a container.
	Fields [][2]string `json:"fields,omitempty"`
}

func (a *agent) layoutOf(f *file, start []byte) layout {
	head := string(start[:min(len(start), decode.HeadBytes)])
	l := layout{Kind: cmp.Or(a.cfg.ContentType, decode.Sniff(f.Name, head)), Domain: filepath.Base(f.Name)}
	first, _, _ := bytes.Cut(start, []byte("\n"))
	switch _, isContainer := new(containerReader).parse(first); {
	case a.cfg.Verbatim:
		l.Kind = verbatimKind
	case isContainer:
		name, fields := describeContainer(f.Name, f.Origin)
		l.Kind, l.Domain, l.Fields = containerKind, cmp.Or(name, l.Domain), fields
	case l.Kind == decode.CSV:
		l.Header = decode.NewSplitter(decode.CSV, head).Header
	}
	return l
}

func (l layout) contentType() string {
	switch l.Kind {
	case verbatimKind:
		return decode.Text
	case containerKind:
		return decode.JSON
	}
	return l.Kind
}

// cut returns how much of window makes whole entries. atStart is set if it begins the file.
func (l layout) cut(window []byte, atStart bool, r rest) int {
	switch {
	case r == ended:
		return len(window)
	case l.Kind == verbatimKind:
		return wholeLines(window)
	case l.Kind == containerKind:
		return cutContainer(window, r)
	}
	splitter := decode.NewSplitter(l.Kind, l.Header)
	if !atStart {
		splitter.Scan([]byte(l.Header))
	}
	cut, _ := splitter.Scan(window)
	if r == paused {
		cut += splitter.Stray(window[cut:])
	}
	return cut
}

func wholeLines(window []byte) int { return bytes.LastIndexByte(window, '\n') + 1 }

// writeBody writes what is sent for entries, which cut has marked off. Body must be one that cannot fail.
func (l layout) writeBody(body io.Writer, entries []byte, atStart bool) {
	const byteOrderMark = "\ufeff" // with one of its own, a body cannot start with log text that only looks like one
	if fmt.Fprint(body, byteOrderMark); atStart {
		entries = bytes.TrimPrefix(entries, []byte(byteOrderMark))
	} else {
		fmt.Fprint(body, strings.TrimPrefix(l.Header, byteOrderMark))
	}
	if l.Kind == containerKind {
		writeContainer(body, entries, l.Fields)
	} else if _, _ = body.Write(entries); !bytes.HasSuffix(entries, []byte("\n")) {
		fmt.Fprintln(body)
	}
}
