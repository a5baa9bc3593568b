package cli

import (
	"bytes"
	"io"
	"os"
)

const spoolMemoryBytes = 16 << 20

// spool holds bytes to be read again: in memory, or in a temporary file once they are many.
type spool struct {
	memory []byte
	file   *os.File
	size   int64
}

func (s *spool) Write(p []byte) (n int, err error) {
	s.size += int64(len(p))
	if s.size <= spoolMemoryBytes {
		s.memory = append(s.memory, p...)
		return len(p), nil
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "logbay-*"); err != nil {
			return 0, err
		}
		// Where an open file can be removed, even a killed process leaves no logs behind.
		os.Remove(s.file.Name())
		if _, err := s.file.Write(s.memory); err != nil {
			return 0, err
		}
		s.memory = nil
	}
	return s.file.Write(p)
}

func (s *spool) reader() *io.SectionReader {
	if s.file != nil {
		return io.NewSectionReader(s.file, 0, s.size)
	}
	return io.NewSectionReader(bytes.NewReader(s.memory), 0, s.size)
}

func (s *spool) discard() {
	if s.file != nil {
		s.file.Close()
		os.Remove(s.file.Name())
	}
}
