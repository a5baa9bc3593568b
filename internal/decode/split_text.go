package decode

import "bytes"

// textCuts finds the starts of entries in a stream that comes in pieces of any size.
type textCuts struct {
	entries Entries
	// line holds the start of the unfinished line, as much as could still be joined, and length is all of it.
	line   []byte
	length int
}

// scan returns where the last entry starts whose first line chunk completes, which may be before chunk.
// After a line that nothing can continue, that is the line's end.
func (t *textCuts) scan(chunk []byte) (cut int, found bool) {
	for at := 0; ; {
		piece, _, whole := bytes.Cut(chunk[at:], []byte("\n"))
		line, start := piece, at-t.length
		if !whole || t.length > 0 {
			t.line = append(t.line, piece[:min(len(piece), MaxEntryBytes-len(t.line))]...)
			line, t.length = t.line, t.length+len(piece)
		}
		if !whole {
			return cut, found
		}
		if !t.entries.Continues(view(line)) {
			cut, found = start, true
		}
		if at, t.line, t.length = at+len(piece)+1, t.line[:0], 0; t.entries.closed() {
			cut = at
		}
	}
}
