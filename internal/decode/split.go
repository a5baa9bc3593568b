package decode

import (
	"bytes"
	"strings"
)

// Splitter finds where a stream can be cut into bodies that read as the whole would:
// after a line, and never inside a stack trace, a CSV row, a JSON object or an array.
type Splitter struct {
	// Header goes before every body but the first. It is empty except for CSV.
	Header string

	kind string
	text textCuts
	csv  csvQuotes
	json jsonNesting
	// held counts the bytes to come before the first cut, which keep a title with its header.
	held int
}

// NewSplitter takes JSON, CSV or Text, and the stream's first bytes, which it does not consume.
func NewSplitter(contentType, head string) *Splitter {
	s := &Splitter{kind: contentType}
	if contentType != CSV {
		return s
	}
	layout := detectLayout(head, true, newCoreKeys(nil))
	s.csv.separator = layout.separator
	scanner := rowScanner{separator: layout.separator}
	for rows := 0; rows <= layout.titles && s.held < len(head); {
		length, _ := scanner.scan(head[s.held:], true, new(arena))
		s.Header = head[s.held : s.held+length]
		s.held += length
		if filled(scanner.cells) > 0 {
			rows++
		}
	}
	return s
}

// Scan takes the stream's next bytes, and returns the last place at which they show that it can be cut.
// For text that is the start of an entry, known only once its first line is whole, so it can be negative.
func (s *Splitter) Scan(chunk []byte) (cut int, found bool) {
	switch s.kind {
	case Text:
		return s.text.scan(chunk)
	case CSV:
		for i, c := range chunk {
			if s.csv.endsRow(c) && c == '\n' && i+1 >= s.held {
				cut = i + 1
			}
		}
		s.held = max(0, s.held-len(chunk))
	default:
		for i, c := range chunk {
			if s.json.step(c); c == '\n' && s.json.depth == 0 {
				cut = i + 1
			}
		}
	}
	return cut, cut > 0
}

// Stray takes what has come since the last cut, and returns where to cut it if a quote or a bracket
// that will never be closed seems to hold up whole lines, or else 0. Text is cut after its last whole line.
// That is a guess, for a pipe that has paused.
func (s *Splitter) Stray(rest []byte) (cut int) {
	cut = bytes.LastIndexByte(rest, '\n') + 1
	before := bytes.LastIndexByte(rest[:max(0, cut-1)], '\n') + 1
	last, separator := strings.TrimRight(view(rest[before:cut]), jsonSpace), string(s.csv.separator)
	switch {
	case s.kind == Text:
		return cut
	case before == 0:
		return 0
	case s.kind == CSV && s.held == 0 && !strings.Contains(last, `"`) && strings.Count(last, separator) >= strings.Count(s.Header, separator):
		s.csv = csvQuotes{separator: s.csv.separator}
	case s.kind == JSON && s.json.outermost == '{' && strings.HasPrefix(last, "{") && strings.HasSuffix(last, "}"):
		s.json = jsonNesting{}
	default:
		return 0
	}
	s.Scan(rest[cut:])
	return cut
}

// CutShort takes what has come since the last cut of a stream that will not go on,
// and returns it without its unfinished line, so that the whole objects of an open array are kept.
func (s *Splitter) CutShort(rest []byte) []byte {
	if s.kind != JSON {
		return rest[:s.Stray(rest)]
	}
	if s.json.depth > 0 && s.json.outermost == '[' {
		return append(rest, "\n"+strings.Repeat("]", s.json.depth)...)
	}
	return rest[:bytes.LastIndexByte(rest, '\n')+1]
}

// jsonNesting follows the brackets of JSON that may be broken, or mixed with lines of text.
type jsonNesting struct {
	jsonQuotes
	depth int
	// outermost is the bracket that opened depth 1; last is the last byte that was not a space.
	outermost, last byte
	lineStart       bool
	// opening holds the first bytes of a value, but for spaces, until it is known to be JSON.
	opening []byte
	// inText is set for the rest of a line that is not JSON, whose brackets mean nothing.
	inText bool
}

func (n *jsonNesting) step(c byte) {
	if n.inText {
		n.inText, n.lineStart = c != '\n', c == '\n'
		return
	}
	// No valid JSON has a brace here, so the object before it was cut short.
	if c == '{' && n.lineStart && n.outermost == '{' && n.last != ':' && n.last != ',' && n.last != '[' {
		n.depth, n.opening = 0, n.opening[:0]
	}
	if n.lineStart = c == '\n'; !isSpace(c) {
		if n.last = c; (n.depth == 0 || len(n.opening) > 0) && !n.mayOpen(c) {
			*n = jsonNesting{inText: true}
			return
		}
	}
	change := n.depthChange(c)
	if n.depth == 0 && change > 0 {
		n.outermost = c
	}
	n.depth = max(0, n.depth+change)
}

// mayOpen reports whether an object or an array of them can start with the bytes so far, and c.
func (n *jsonNesting) mayOpen(c byte) bool {
	if len(n.opening) == 0 && c != '{' && c != '[' {
		return c == ',' || strings.IndexByte(byteOrderMark, c) >= 0
	}
	n.opening = append(n.opening, c)
	possible, known := c == '"' || c == '}', len(n.opening) > 1
	if n.opening[0] == '[' {
		possible, known = opensArray(view(n.opening))
	}
	if known {
		n.opening = n.opening[:0]
	}
	return possible || !known
}
