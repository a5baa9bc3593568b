package follow

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"time"
	"unsafe"

	"github.com/go-faster/jx"

	"github.com/logbay/logbay/internal/decode"
)

const (
	// maxJoinedBytes bounds a line of fragments. The rest of it starts another.
	maxJoinedBytes = 2 << 20
	// A stream's last entry is over once the other stream has gone on for entryDelay, or for overtakenBytes.
	overtakenBytes = 256 << 10
)

// entry is some text of one stream, which came from the bytes between start and end.
type entry struct {
	start, end  int
	first, last time.Time
	stream      string
	text        []byte
	attributes  []byte
}

func (e *entry) isOpen() bool { return e.end > 0 }

func (e *entry) extend(more *entry) {
	if !e.isOpen() {
		e.start, e.first, e.stream, e.attributes, e.text = more.start, more.first, more.stream, more.attributes, e.text[:0]
	}
	e.end, e.last, e.text = more.end, more.last, append(e.text, more.text...)
}

// joiner joins one stream's fragments into lines, and its lines into entries.
type joiner struct {
	line, entry entry
	entries     decode.Entries
}

func (j *joiner) endLine(emit func(*entry)) {
	if !j.line.isOpen() {
		return
	}
	j.line.text = bytes.TrimSuffix(j.line.text, []byte("\r"))
	if j.entries.Continues(unsafe.String(unsafe.SliceData(j.line.text), len(j.line.text))) {
		j.entry.text = append(j.entry.text, '\n')
	} else {
		j.endEntry(emit)
	}
	if j.entry.isOpen() {
		j.entry.extend(&j.line)
	} else {
		j.entry, j.line = j.line, j.entry // which spares a long line its copy
	}
	j.line.end = 0
}

func (j *joiner) endEntry(emit func(*entry)) {
	if j.entry.isOpen() {
		emit(&j.entry)
		j.entry.end = 0
	}
}

// join emits the entries that lines show to be over, and returns the streams with what is still open, and the last time.
// A line that is not in the runtime's format is an entry as it is.
func join(lines []byte, emit func(*entry)) (streams *[2]joiner, latest time.Time) {
	var reader containerReader
	streams = new([2]joiner)
	var piece entry
	for raw := range bytes.Lines(lines) {
		piece = entry{start: piece.end, end: piece.end + len(raw), text: bytes.TrimSuffix(raw, []byte("\n")), first: latest}
		line, ok := reader.parse(piece.text)
		if !ok {
			emit(&piece)
			continue
		}
		j := &streams[0]
		if piece.stream = "stdout"; line.isStderr {
			j, piece.stream = &streams[1], "stderr"
		}
		piece.first, piece.last, piece.text, piece.attributes, latest = line.time, line.time, line.text, line.attributes, line.time
		if j.line.extend(&piece); !line.partial || len(j.line.text) >= maxJoinedBytes {
			j.endLine(emit)
		}
	}
	return streams, latest
}

// cutContainer returns the last place in window that lies within no entry of either stream.
func cutContainer(window []byte, r rest) int {
	end := wholeLines(window)
	var spans [][2]int
	note := func(e *entry) { spans = append(spans, [2]int{e.start, e.end}) }
	streams, latest := join(window[:end], note)
	cut := end
	for i := range streams {
		line, last := &streams[i].line, &streams[i].entry
		unfinished := line.isOpen() && end-line.end < overtakenBytes
		if unfinished {
			cut = min(cut, line.start)
		} else if line.isOpen() {
			note(line)
		}
		if last.isOpen() {
			if note(last); r == writing && (unfinished || end-last.end < overtakenBytes && latest.Sub(last.last) < entryDelay) {
				cut = min(cut, last.start)
			}
		}
	}
	slices.SortFunc(spans, func(a, b [2]int) int { return cmp.Compare(b[0], a[0]) })
	for _, span := range spans {
		if span[0] < cut && cut < span[1] {
			cut = span[0]
		}
	}
	return cut
}

// writeContainer writes a line of JSON for each entry that is not blank.
func writeContainer(body io.Writer, lines []byte, fields [][2]string) {
	var out jx.Writer
	write := func(e *entry) {
		if len(bytes.TrimSpace(e.text)) == 0 {
			return
		}
		out.Reset()
		out.RawStr(`{"message":`)
		out.ByteStr(bytes.TrimRight(e.text, "\n"))
		if !e.first.IsZero() {
			out.RawStr(`,"timestamp":"`)
			out.Buf = append(e.first.AppendFormat(out.Buf, time.RFC3339Nano), '"')
		}
		if e.stream != "" {
			out.RawStr(`,"stream":`)
			out.Str(e.stream)
		}
		if e.attributes != nil {
			out.RawStr(`,"attrs":`)
			out.Raw(e.attributes)
		}
		for _, field := range fields {
			out.Comma()
			out.FieldStart(field[0])
			out.Str(field[1])
		}
		out.RawStr(`,"` + decode.WrappedKey + `":true}` + "\n")
		_, _ = body.Write(out.Buf)
	}
	streams, _ := join(lines, write)
	for i := range streams {
		streams[i].endLine(write)
		streams[i].endEntry(write)
	}
}
