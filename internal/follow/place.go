package follow

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// place gives each position that lacks a file its candidate, and then starts on the candidates that are new.
// Folders are those whose every file is a candidate.
func (a *agent) place(candidates []*candidate, folders map[string]bool) {
	// Plain files go first, so that one which is just being compressed is found as it was.
	slices.SortStableFunc(candidates, func(x, y *candidate) int { return order(x.packed) - order(y.packed) })
	var lost []*file
	for _, f := range a.files {
		if f.content == nil && !f.dormant {
			lost = append(lost, f)
		}
	}
	for _, holds := range []func(*candidate, *file) bool{a.isItself, a.isItsCopy, a.isItsEarlierCopy} {
		lost = slices.DeleteFunc(lost, func(f *file) bool {
			found := slices.IndexFunc(candidates, func(c *candidate) bool { return !c.claimed && holds(c, f) })
			if found >= 0 {
				a.resume(f, candidates[found])
			}
			return found >= 0
		})
	}
	for _, f := range lost {
		if f.Missing.IsZero() && folders[filepath.Dir(f.Origin)] {
			a.miss(f)
		}
	}
	for _, c := range candidates {
		if !c.claimed {
			a.consider(c)
		}
		if c.close(); c.err != nil && !errors.Is(c.err, errReplaced) && !errors.Is(c.err, fs.ErrNotExist) {
			a.cfg.Notify(fmt.Sprintf("%s cannot be read: %v.", c.path, c.err))
			if !c.packed {
				delete(a.passed, identityOf(c.info)) // it is tried again, as someone may grant access
			}
		}
	}
}

func order(last bool) int {
	if last {
		return 1
	}
	return 0
}

func (a *agent) isItself(c *candidate, f *file) bool {
	if f.Inode == 0 || identityOf(c.info).inode != f.Inode {
		return false
	}
	if c.packs(f) {
		return true
	}
	// Nothing but its inode is known of an empty file, and another may have got that since.
	return (c.startsAs(f) || f.Head.End == 0 && c.path == f.Origin) && c.unpack(a.cfg.State) && f.isIn(c.content)
}

// isItsCopy knows what logrotate's copytruncate and compress make, and a file that a move between disks gave another inode.
func (a *agent) isItsCopy(c *candidate, f *file) bool {
	if !strings.HasPrefix(c.path, stemOf(f.Origin)) || c.path == f.Origin && f.Inode == 0 {
		return false
	}
	isRotated := a.rotated.match(c.path, f.Origin)
	if c.name != "" && c.path != f.Origin && !isRotated || !c.startsAs(f) {
		return false
	}
	if c.packs(f) {
		return true
	}
	return (!f.Done || f.Inode != 0) && (!c.packed || isRotated) && c.unpack(a.cfg.State) && f.Tail.isIn(c.content)
}

// isItsEarlierCopy knows one that lacks the lines which came between the copying and the truncation.
func (a *agent) isItsEarlierCopy(c *candidate, f *file) bool {
	return !f.Done && c.isRecent(f) && a.rotated.match(c.path, f.Origin) && c.startsAs(f) && c.unpack(a.cfg.State) && c.contentInfo.Size() < f.Tail.End
}

func (c *candidate) isRecent(f *file) bool { return !c.info.ModTime().Before(f.Since) }

func (a *agent) resume(f *file, c *candidate) {
	c.claimed = true
	if inode := identityOf(c.info).inode; c.packs(f) || f.Done && c.name == "" && c.contentInfo.Size() == f.Offset {
		a.unsaved = a.unsaved || f.Inode != inode
		f.Inode, f.Missing = inode, time.Time{}
		return
	}
	if size := c.contentInfo.Size(); size < f.Tail.End {
		f.shorten(c.content, size)
	}
	a.follow(f, c)
}

func (a *agent) follow(f *file, c *candidate) {
	f.attach(c)
	f.matched, f.rotated, a.unsaved = c.name != "", c.name != f.Name, true
}

func (a *agent) miss(f *file) {
	f.Missing, a.unsaved = time.Now(), true
	if f.Pending != nil || f.info != nil && f.Offset < f.info.Size() && !f.Done {
		a.cfg.Notify(fmt.Sprintf("%s was truncated or removed before its end was acknowledged, and there is no copy beside it.", f.Name))
	}
}

// consider starts on a file that a pattern matches, or one that came and was rotated away between two looks.
func (a *agent) consider(c *candidate) {
	added := &file{position: position{Name: c.name, Origin: c.path, Since: time.Now().Add(-settleTime)}}
	var elders []*file
	for _, f := range a.files {
		if !f.dormant && (f.Origin == c.path && c.name != "" || a.rotated.match(c.path, f.Origin)) {
			elders, added.Name, added.Origin, added.Since = append(elders, f), f.Name, f.Origin, f.Since
		}
	}
	isRotated := added.Origin != c.path
	isRecent := isRotated && c.isRecent(added)
	if !isRecent && (c.name == "" || c.packed) || !c.open() {
		return
	}
	if isRotated && (len(c.start) == 0 || slices.ContainsFunc(elders, c.mayRepeat)) {
		return
	}
	if !c.isText() {
		a.cfg.Notify(fmt.Sprintf("%s is left out, as it is not UTF-8 text.", c.path))
	} else if c.unpack(a.cfg.State) {
		a.follow(added, c)
		a.files = slices.Insert(a.files, a.turnOf(added), added)
	}
}

// mayRepeat is true if the candidate's lines may be those of a file that is known.
func (c *candidate) mayRepeat(f *file) bool {
	if c.packed {
		return c.startsAs(f)
	}
	// A truncation since the last look would hide that it is a copy. The next scan sorts that out.
	return f.content != nil && (c.isCopyOf(f) || !f.isIn(f.content))
}

// turnOf puts a rotated file before the newer ones of its name.
func (a *agent) turnOf(added *file) int {
	turn := slices.IndexFunc(a.files, func(f *file) bool {
		return f.Name == added.Name && f.content != nil && added.rotated && f.changed.After(added.changed)
	})
	if turn < 0 {
		return len(a.files)
	}
	return turn
}
