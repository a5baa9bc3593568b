package follow

import (
	"io/fs"
	"os"
	"time"
)

const (
	// entryDelay is how long a file must rest before its last entry counts as having no stack trace to come.
	// It is just under pollEvery, so that the next look is enough.
	entryDelay = 900 * time.Millisecond
	// rotatedDelay is how long a rotated file must rest before its unfinished line is sent, or a deleted one is let go.
	rotatedDelay = 5 * time.Second
	// abandonedDelay is the same for any other file.
	abandonedDelay = time.Hour
)

type identity struct{ device, inode uint64 }

// file is a position and, while it is being followed, its content.
type file struct {
	position
	// content is nil for a file that is done or missing. For a compressed one it is an unpacked copy.
	content *os.File
	id      identity
	packed  bool
	info    fs.FileInfo
	// changed is when it last grew, as of looked.
	changed, looked time.Time
	// matched is set if a pattern matches the file, and rotated if that is not under its first name.
	matched, rotated bool
	// dormant is set for a position that other patterns made.
	dormant bool
	// stuckAt is the size and the rest at which nothing could be sent, so that the file is not read again for nothing.
	stuckAt extent
	// notBefore and backoff delay a batch that was refused.
	notBefore time.Time
	backoff   time.Duration
}

// rest is how sure it is that nothing more will come.
type rest int

const (
	writing rest = iota
	paused       // the last whole line ends its entry
	ended        // the last line will not be finished
)

type extent struct {
	size int64
	rest rest
}

func (f *file) attach(c *candidate) {
	f.content, f.info, f.id, f.packed, c.content = c.content, c.contentInfo, identityOf(c.info), c.packed, nil
	f.Inode, f.Done, f.Missing, f.stuckAt = f.id.inode, false, time.Time{}, extent{}
	f.learnHead()
	if f.looked, f.changed = time.Now(), c.info.ModTime(); f.changed.After(f.looked) {
		f.changed = f.looked
	}
}

func (f *file) learnHead() {
	if f.Head.End == 0 {
		start := make([]byte, markBytes)
		n, _ := f.content.ReadAt(start, 0) // a short file gives what it has
		f.Head = headOf(start[:n])
	}
}

func (f *file) detach() {
	if f.content != nil {
		f.content.Close()
		f.content = nil
	}
}

// look learns the file's size, and reports false if it has been truncated.
func (f *file) look() (intact bool) {
	now := time.Now()
	info, err := f.content.Stat()
	if err != nil { // as on a network file system that has lost it
		return false
	}
	if info.Size() != f.info.Size() || !info.ModTime().Equal(f.info.ModTime()) {
		if !f.isIn(f.content) {
			return false
		}
		f.changed, f.stuckAt = now, extent{}
		f.learnHead()
	}
	f.info, f.looked = info, now
	return true
}

func (f *file) extent() extent {
	switch resting := f.looked.Sub(f.changed); {
	case f.packed || resting >= abandonedDelay || f.rotated && resting >= rotatedDelay:
		return extent{f.info.Size(), ended}
	case resting >= entryDelay:
		return extent{f.info.Size(), paused}
	}
	return extent{f.info.Size(), writing}
}

func (f *file) hasUnsent() bool {
	return f.content != nil && (f.Pending != nil || f.Offset < f.info.Size() && f.extent() != f.stuckAt)
}

// isSpent is true of a file that nothing will write to any more. A program may write to a renamed one for long.
func (f *file) isSpent() bool {
	if f.hasUnsent() || f.extent().rest != ended {
		return false
	}
	return f.packed || !f.matched && (isDeleted(f.info) || f.looked.Sub(f.changed) >= abandonedDelay)
}
