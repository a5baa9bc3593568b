package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/schollz/progressbar/v3"

	"github.com/logbay/logbay/internal/fault"
)

const (
	// brokenMark starts the last line of an export that broke off. Its quote is never closed, so no parser accepts the file.
	brokenMark    = `"THIS EXPORT IS INCOMPLETE. `
	transferBytes = 256 << 10
)

// transfer copies an export, counts its lines, and makes sure that one that breaks off looks broken.
type transfer struct {
	csv bool
	// escape spells out the characters that would command a terminal.
	escape bool
	bar    *progressbar.ProgressBar // nil without a terminal

	records int
	// inCell is set while a quoted cell of a CSV runs over a line break.
	inCell  bool
	unshown int // bytes that the bar has not been told of
}

// lines leaves out a CSV's header.
func (t *transfer) lines() int {
	if t.csv {
		return max(t.records-1, 0)
	}
	return t.records
}

func (t *transfer) copy(to io.Writer, from io.Reader) error {
	in, out := bufio.NewReaderSize(from, transferBytes), bufio.NewWriterSize(to, transferBytes)
	var reason string // the server's, while its mark is the last line
	for {
		line, err := readLine(in)
		if err != nil {
			if errors.Is(err, io.EOF) && len(line) == 0 && reason == "" && !t.inCell {
				return out.Flush()
			}
			return t.breakOff(out, reason, err)
		}
		// A whole cell that merely starts with the mark's words has its closing quote.
		if reason = ""; !t.inCell && bytes.HasPrefix(line, []byte(brokenMark)) && opensCell(line) {
			reason = strings.TrimSpace(string(line[len(brokenMark):]))
		}
		t.count(line, reason != "")
		if _, err := out.Write(t.shown(line)); err != nil {
			return err
		}
	}
}

// breakOff marks the output, unless the server has.
func (t *transfer) breakOff(out *bufio.Writer, reason string, cause error) error {
	if reason == "" {
		reason = fmt.Sprintf("The transfer ended early (%s).", strings.ReplaceAll(cause.Error(), `"`, "'"))
		mark := brokenMark
		if t.inCell {
			mark = mark[1:] // the open quote is there already
		}
		fmt.Fprintln(out, mark+oneLine(reason))
	}
	return cmp.Or[error](out.Flush(), fault.New(fault.Busy, "The export broke off after %s. %s", countLines(t.lines()), oneLine(reason)))
}

func (t *transfer) count(line []byte, isMark bool) {
	if t.csv && opensCell(line) {
		t.inCell = !t.inCell
	}
	if !t.inCell && !isMark {
		t.records++
	}
	if t.unshown += len(line); t.bar != nil && t.unshown >= transferBytes {
		t.bar.Describe("Exporting: " + countLines(t.lines()))
		_ = t.bar.Add(t.unshown) // a terminal that cannot be written to is no reason to fail
		t.unshown = 0
	}
}

func (t *transfer) shown(line []byte) []byte {
	switch {
	case !t.escape:
		return line
	case t.csv:
		return []byte(printable(string(line), "\n"))
	}
	return []byte(printableJSON(string(line[:len(line)-1])) + "\n")
}

// opensCell reports whether a line leaves a quote open, or closes one that was.
func opensCell(line []byte) bool { return bytes.Count(line, []byte{'"'})%2 == 1 }

// readLine copies only a line that is longer than the buffer. The result is good until the next read.
func readLine(in *bufio.Reader) ([]byte, error) {
	line, err := in.ReadSlice('\n')
	if !errors.Is(err, bufio.ErrBufferFull) {
		return line, err
	}
	line = bytes.Clone(line)
	rest, err := in.ReadBytes('\n')
	return append(line, rest...), err
}
