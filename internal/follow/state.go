package follow

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"github.com/logbay/logbay/internal/fault"
)

// state is the folder in which one agent keeps its positions.
type state struct {
	folder string
	lock   *flock.Flock
	text   bytes.Buffer
}

func openState(folder string) (*state, []*position, error) {
	s := &state{folder: folder, lock: flock.New(filepath.Join(folder, "lock"))}
	locked, err := false, os.MkdirAll(folder, 0o700)
	if err == nil {
		locked, err = s.lock.TryLock()
	}
	if err != nil {
		return nil, nil, fault.New(fault.Invalid, "The positions cannot be kept (%v). Choose another folder with --state.", err)
	}
	if !locked {
		return nil, nil, fault.New(fault.Conflict, "Another agent keeps its positions in %s. Give it these files too, or give this one its own --state.", folder)
	}
	positions, err := s.load()
	if err != nil {
		s.lock.Close()
		return nil, nil, fault.New(fault.Invalid, "%s cannot be read (%v). Delete it to send every file from its start.", s.path(), err)
	}
	return s, positions, nil
}

func (s *state) path() string { return filepath.Join(s.folder, "positions.jsonl") }

func (s *state) load() (positions []*position, err error) {
	text, err := os.ReadFile(s.path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for line := range bytes.Lines(text) {
		var p position
		if err := json.Unmarshal(line, &p); err != nil {
			return nil, err
		}
		if p.Offset < 0 || p.Head.End < 0 || p.Tail.End < 0 || p.Pending != nil && (p.Pending.End <= p.Offset || p.Pending.End-p.Offset > maxWindowBytes) {
			return nil, errors.New("a position is out of range")
		}
		positions = append(positions, &p)
	}
	return positions, err
}

// save returns once the positions are on disk.
func (s *state) save(files []*file) error {
	s.text.Reset()
	lines := json.NewEncoder(&s.text)
	for _, f := range files {
		if err := lines.Encode(&f.position); err != nil {
			return err
		}
	}
	return atomic.WriteFile(s.path(), &s.text)
}
