package app

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/logbay/logbay/internal/fault"
)

// folder is the data folder, held by this process alone.
type folder struct {
	path string
	lock *flock.Flock
}

func openFolder(path string) (*folder, error) {
	f := &folder{path: path}
	f.lock = flock.New(f.file("lock"))
	var held bool
	err := os.MkdirAll(path, 0o700)
	if err == nil {
		held, err = f.lock.TryLock()
	}
	if err != nil {
		return nil, fault.New(fault.Invalid, "The data folder cannot be used (%v); choose another with --data.", err)
	}
	if !held {
		return nil, fault.New(fault.Conflict, "Another Logbay is using the folder %s; stop it, or choose another folder with --data.", path)
	}
	return f, nil
}

func (f *folder) file(name string) string { return filepath.Join(f.path, name) }

// privateFile makes sure that a file exists which only this user can read, though the folder may be open to others.
func (f *folder) privateFile(name string) (string, error) {
	file, err := os.OpenFile(f.file(name), os.O_CREATE|os.O_RDONLY, 0o600)
	if err != nil {
		return "", err
	}
	return file.Name(), file.Close()
}

// random returns the random text in a file, which the first call writes.
func (f *folder) random(name string) (string, error) {
	stored, err := os.ReadFile(f.file(name))
	if !errors.Is(err, fs.ErrNotExist) {
		return string(stored), err
	}
	text := rand.Text() + rand.Text()
	return text, atomic.WriteFile(f.file(name), strings.NewReader(text))
}
