package follow

import (
	"bytes"
	"io"
	"time"

	"github.com/cespare/xxhash/v2"
)

const markBytes = 256

// position is what is remembered of one file, under whatever name it has by now.
type position struct {
	// Name is the path that a pattern matched, and Origin where that led. Rotation changes neither.
	Name   string `json:"name"`
	Origin string `json:"origin"`
	// Since is when Name was first followed. Its rotated files from before then are left alone.
	Since time.Time `json:"since"`
	// Inode is 0 once the file is known to be gone or truncated, when only a copy can stand for it.
	Inode uint64 `json:"inode"`
	// Head is the first line, and Tail what precedes the furthest place sent. Inodes are used again, so these tell files apart.
	Head mark `json:"head"`
	Tail mark `json:"tail"`
	// Offset is how much the server has acknowledged.
	Offset  int64    `json:"offset"`
	Pending *pending `json:"pending,omitempty"`
	// Done is set for a rotated file that has been sent to its end.
	Done bool `json:"done,omitempty"`
	// Missing is since when the file has not been found.
	Missing time.Time `json:"missing,omitzero"`
	Layout  layout    `json:"layout,omitzero"`
}

// pending is a batch that the server may or may not have. It starts at Offset, and is recorded before it is sent.
type pending struct {
	Key string `json:"key"`
	End int64  `json:"end"`
	// Parameters are those of the first try, as a repeat must have the same.
	Parameters string `json:"parameters"`
	// Shortened is set if a truncation has taken away the batch's end.
	Shortened bool `json:"shortened,omitempty"`
}

// mark is the hash of the markBytes, or fewer, before End.
type mark struct {
	End int64  `json:"end"`
	Sum uint64 `json:"sum"`
}

func markOf(before []byte, end int64) mark {
	if end == 0 {
		return mark{}
	}
	return mark{End: end, Sum: xxhash.Sum64(before)}
}

// markAt returns the zero mark if content is shorter than end.
func markAt(content io.ReaderAt, end int64) mark {
	before := make([]byte, min(end, markBytes))
	if n, _ := content.ReadAt(before, end-int64(len(before))); n < len(before) {
		return mark{}
	}
	return markOf(before, end)
}

func (m mark) isIn(content io.ReaderAt) bool { return markAt(content, m.End) == m }

func headOf(start []byte) mark {
	start = start[:min(len(start), markBytes)]
	if end := bytes.IndexByte(start, '\n'); end >= 0 {
		start = start[:end+1]
	}
	return markOf(start, int64(len(start)))
}

// isIn reports whether content is what has been read, and perhaps more.
func (p *position) isIn(content io.ReaderAt) bool {
	return p.Head.isIn(content) && p.Tail.isIn(content)
}

// shorten moves to a copy that was made before the last lines were read.
func (p *position) shorten(content io.ReaderAt, size int64) {
	p.Offset, p.Tail = min(p.Offset, size), markAt(content, size)
	if p.Offset == size {
		p.Pending = nil
	} else if p.Pending != nil {
		p.Pending.End, p.Pending.Shortened = size, true
	}
}
