package decode

import "bytes"

// Splitter finds where a stream can be cut into bodies that read as the whole would:
// after a line, and never inside a CSV row, a JSON object or an array.
type Splitter struct {
	// Header goes before every body but the first. It is empty except for CSV.
	Header string

	kind string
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

// Scan takes the stream's next bytes, and returns the last place in them at which it can
// be cut, or 0 if there is none.
func (s *Splitter) Scan(chunk []byte) (cut int) {
	switch s.kind {
	case Text:
		return bytes.LastIndexByte(chunk, '\n') + 1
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
	return cut
}

// jsonNesting follows the brackets of JSON that may be broken.
type jsonNesting struct {
	jsonQuotes
	depth int
	// outermost is the bracket that opened depth 1; last is the last byte that was not a space.
	outermost, last byte
	lineStart       bool
}

func (n *jsonNesting) step(c byte) {
	// No valid JSON has a brace here, so the object before it was cut short.
	if c == '{' && n.lineStart && n.outermost == '{' && n.last != ':' && n.last != ',' && n.last != '[' {
		n.depth = 0
	}
	if n.lineStart = c == '\n'; !isSpace(c) {
		n.last = c
	}
	change := n.depthChange(c)
	if n.depth == 0 && change > 0 {
		n.outermost = c
	}
	n.depth = max(0, n.depth+change)
}
