package follow

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

const (
	// settleTime covers the coarse clock of a folder's time, and a rotation that is under way.
	settleTime = 3 * time.Second
	// forgetDelay keeps the position of a missing file, whose volume may only be late.
	forgetDelay = 24 * time.Hour
)

// scan notices what has happened to the files, and starts on new ones.
func (a *agent) scan() {
	open := make(map[identity]*file, len(a.files))
	for _, f := range a.files {
		if f.content != nil && a.keepOpen(f) {
			open[f.id], f.matched, f.rotated = f, false, true
		}
	}
	candidates, isNew := a.match(open)
	if changed := a.changedFolders(); isNew || len(changed) > 0 {
		a.place(append(candidates, neighbours(changed, open, candidates)...), changed)
	}
	a.files = slices.DeleteFunc(a.files, func(f *file) bool {
		return !f.Missing.IsZero() && (time.Since(f.Missing) > forgetDelay || f.Done && time.Since(f.Missing) > time.Minute)
	})
}

func (a *agent) keepOpen(f *file) bool {
	switch {
	case !f.look():
		f.Inode = 0
	case f.isSpent():
		if f.Done = true; !f.packed && isDeleted(f.info) {
			f.Inode = 0
		}
	default:
		return true
	}
	a.lose(f)
	return false
}

// lose closes a file, and has its folder searched for it or its copy.
func (a *agent) lose(f *file) {
	f.detach()
	delete(a.folders, filepath.Dir(f.Origin))
	a.unsaved = true
}

// match marks the open files that the patterns match, and returns the others. isNew is set if any has changed since the last time.
func (a *agent) match(open map[identity]*file) (candidates []*candidate, isNew bool) {
	passed, names := map[identity]fs.FileInfo{}, 0
	for _, pattern := range a.cfg.Patterns {
		for _, name := range glob(pattern) {
			info, err := os.Stat(name)
			if err != nil || !info.Mode().IsRegular() || a.excludes(name) {
				continue
			}
			names++
			id := identityOf(info)
			if f := open[id]; f != nil {
				f.matched, f.rotated = true, f.rotated && f.Name != name
			} else if path, err := filepath.EvalSymlinks(name); err == nil && passed[id] == nil {
				before := a.passed[id]
				isNew = isNew || before == nil || before.Size() != info.Size() || before.Mode() != info.Mode()
				passed[id], candidates = info, append(candidates, newCandidate(name, path, info))
			}
		}
	}
	if names == 0 && a.passed == nil {
		a.cfg.Notify("No file matches yet. Waiting for one.")
	}
	a.passed = passed
	return candidates, isNew
}

func glob(pattern string) []string {
	// Following links could lead ** in circles.
	names, _ := doublestar.FilepathGlob(pattern, doublestar.WithNoFollow()) // the pattern has been checked
	return names
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := doublestar.PathMatch(pattern, name) // the pattern has been checked
		return matches
	})
}

func (a *agent) excludes(name string) bool {
	return matchesAny(a.cfg.Exclude, name) || matchesAny(a.cfg.Exclude, filepath.Base(name)) || strings.HasPrefix(name, a.cfg.State+string(filepath.Separator))
}

// changedFolders returns those of the files in which a name may have come or gone.
func (a *agent) changedFolders() map[string]bool {
	changed, times := map[string]bool{}, make(map[string]time.Time, len(a.folders))
	for _, f := range a.files {
		folder := filepath.Dir(f.Origin)
		if _, seen := times[folder]; seen || f.dormant {
			continue
		}
		var modified time.Time
		if info, err := os.Stat(folder); err == nil {
			modified = info.ModTime()
		}
		if before, known := a.folders[folder]; !known || !before.Equal(modified) || time.Since(modified).Abs() < settleTime {
			changed[folder] = true
		}
		times[folder] = modified
	}
	a.folders = times
	return changed
}

// neighbours returns the files in those folders that are neither open nor among the matched ones.
func neighbours(folders map[string]bool, open map[identity]*file, matched []*candidate) (others []*candidate) {
	listed := map[identity]bool{}
	for _, c := range matched {
		listed[identityOf(c.info)] = true
	}
	for folder := range folders {
		entries, _ := os.ReadDir(folder) // one that is gone has none
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && open[identityOf(info)] == nil && !listed[identityOf(info)] {
				listed[identityOf(info)] = true
				others = append(others, newCandidate("", filepath.Join(folder, entry.Name()), info))
			}
		}
	}
	return others
}
