package cli

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
)

// flushingReader shows what has been printed before it waits for more.
type flushingReader struct {
	in  io.Reader
	out *bufio.Writer
}

func (r flushingReader) Read(p []byte) (int, error) {
	if err := r.out.Flush(); err != nil {
		return 0, err
	}
	return r.in.Read(p)
}

// readWarnings takes the comments with which a tail opens, since an event parser drops them.
// A failure to read is left for that parser to meet.
func readWarnings(in *bufio.Reader) (warnings []string) {
	for {
		if start, _ := in.Peek(1); string(start) != ":" && string(start) != "r" { // a comment, or retry
			return warnings
		}
		line, _ := in.ReadString('\n')
		var warning string
		if quoted, ok := strings.CutPrefix(line, ": warning "); ok && json.Unmarshal([]byte(quoted), &warning) == nil {
			warnings = append(warnings, warning)
		}
	}
}
