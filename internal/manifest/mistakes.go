package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/fault"
)

const maxMistakes = 50

// Mistake is one thing that is wrong with a file.
type Mistake struct {
	Line int `json:"line"`
	// Key is a path such as tables[0].retention_days, or empty if the text is not YAML.
	Key     string `json:"key"`
	Message string `json:"message"`
}

func (m Mistake) String() string {
	return strings.TrimSuffix(fmt.Sprintf("Line %d, %s", m.Line, m.Key), ", ") + ": " + m.Message
}

// Mistakes is the error of a faulty file. They are in the order of their lines.
type Mistakes []Mistake

func (m Mistakes) Error() string { return m.Unwrap().Error() }

// Unwrap gives the fault that names the first.
func (m Mistakes) Unwrap() error {
	if len(m) == 1 {
		return fault.New(fault.Invalid, "%s", m[0])
	}
	return fault.New(fault.Invalid, "%s (And %d more.)", m[0], len(m)-1)
}

// source knows where in a file each key stands, and what is wrong with the file.
type source struct {
	lines    map[string]int // by path
	mistakes Mistakes
}

// has reports whether the file spells out the key at path.
func (s *source) has(path string) bool { return s.lines[path] != 0 }

// refuse notes a mistake at a key or, if the file leaves that out, at the nearest one around it.
func (s *source) refuse(path, format string, args ...any) {
	near := path
	for near != "" && !s.has(near) {
		near = near[:max(0, strings.LastIndexAny(near, ".["))]
	}
	s.refuseAt(s.lines[near], path, format, args...)
}

func (s *source) refuseAt(line int, path, format string, args ...any) {
	if len(s.mistakes) < maxMistakes {
		s.mistakes = append(s.mistakes, Mistake{max(line, 1), path, fmt.Sprintf(format, args...)})
	}
}

func (s *source) err() error {
	if len(s.mistakes) == 0 {
		return nil
	}
	slices.SortStableFunc(s.mistakes, func(a, b Mistake) int { return cmp.Compare(a.Line, b.Line) })
	return s.mistakes
}

func join(path, key string) string {
	if path == "" || key == "" {
		return path + key
	}
	return fmt.Sprintf("%s.%.100s", path, key)
}

func item(path string, index int) string { return fmt.Sprintf("%s[%d]", path, index) }
