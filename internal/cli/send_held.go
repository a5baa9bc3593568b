package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/ingest"
)

// maxHeldBytes keeps a storm that a quota refuses from filling the sender's disk instead.
const maxHeldBytes = 1 << 30

// held is the lines of one input that a quota refused. They go to a file, so that the lines
// of other domains need not wait behind them, and so that they outlast the command.
type held struct {
	from                input
	contentType, format string

	// path is empty until there is a line.
	path  string
	lines int
	bytes int64
	// retryAfter is from the server's last refusal.
	retryAfter time.Duration
}

func everyLine() [][2]int { return [][2]int{{1, math.MaxInt}} }

// keep adds a batch's lines at those places. It returns the ones among them that the server could never take.
func (h *held) keep(b *batch, runs [][2]int) (unreadable []ingest.LineError, err error) {
	if h.bytes >= maxHeldBytes {
		return nil, errors.New("the lines that a quota refused have reached the limit of 1 GiB")
	}
	plain, err := decompress(b.body.reader())
	if err != nil {
		return nil, err
	}
	defer plain.Close()
	file, err := h.open()
	if err != nil {
		return nil, fmt.Errorf("keep the lines that a quota refused: %w", err)
	}
	out, place, over := bufio.NewWriter(file), 0, ingest.OverQuota{Runs: runs}
	h.contentType = b.contentType
	_, err = decode.Read(plain, decode.Options{ContentType: b.contentType, Format: h.format}, func(line *decode.Line) error {
		switch place++; {
		case !over.Refused(place):
		case line.Rejected != "":
			unreadable = append(unreadable, ingest.LineError{Line: line.Number, Reason: line.Rejected})
		default:
			if h.lines == 0 && line.Header != "" {
				fmt.Fprintln(out, line.Header)
			}
			fmt.Fprintf(out, "%s\n", line.Raw)
			h.lines, h.bytes = h.lines+1, h.bytes+int64(len(line.Raw))+1
		}
		return nil
	})
	return unreadable, errors.Join(err, out.Flush(), file.Close())
}

// open gives the file its input's name, which may be the domain of its lines, in a folder that only the user can read.
func (h *held) open() (*os.File, error) {
	if h.path == "" {
		parent, err := os.UserCacheDir()
		if parent = filepath.Join(parent, "logbay"); err != nil || os.MkdirAll(parent, 0o700) != nil {
			parent = os.TempDir()
		}
		folder, err := os.MkdirTemp(parent, "over-quota-")
		if err != nil {
			return nil, err
		}
		h.path = filepath.Join(folder, cmp.Or(h.from.domain(), "stdin"))
	}
	return os.OpenFile(h.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

func (h *held) remove() {
	if h.path != "" {
		os.Remove(h.path)
		os.Remove(filepath.Dir(h.path))
	}
}

// advice says where the lines are, and how to send them.
func (h *held) advice() string {
	how := "that file"
	if h.from.isStdin() {
		how += " as standard input"
	}
	if format := map[string]string{decode.JSON: "json", decode.CSV: "csv"}[h.contentType]; format != "" {
		how += ", with --format " + format
	}
	return fmt.Sprintf("%s of %s did not fit a daily quota, and can be found in %s. Once there is room, run this command on %s.",
		countLines(h.lines), h.from, oneLine(h.path), how)
}

// sendHeld tries the held lines again until they are in or RetryFor is over, as someone may raise the quota.
func (s *sender) sendHeld(ctx context.Context) error {
	for deadline := time.Now().Add(s.RetryFor); len(s.held) > 0 && time.Now().Before(deadline); {
		wait := min(max(s.held[0].retryAfter, time.Second), time.Until(deadline))
		s.report.notify(fmt.Sprintf("Waiting %s to send the refused lines again. Ctrl-C leaves them in their file.", wait.Round(100*time.Millisecond)))
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return errInterrupted
		}
		for range len(s.held) {
			left, err := s.resend(ctx, s.held[0])
			if s.held = s.held[1:]; left.lines > 0 {
				s.held = append(s.held, left)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// resend returns what is still held. After a failure it goes on to the end, so that no line is both stored and held.
func (s *sender) resend(ctx context.Context, old *held) (*held, error) {
	file, err := os.Open(old.path)
	if err != nil {
		return old, err
	}
	defer file.Close()
	reading, stopReading := context.WithCancel(context.WithoutCancel(ctx))
	defer stopReading()
	posting, stopPosting := outlast(ctx)
	defer stopPosting()
	s.query.Set("default_domain", old.from.domain())

	left := &held{from: old.from, format: old.format, retryAfter: old.retryAfter}
	var keepErr error
	b := &batcher{contentType: old.contentType, batches: make(chan *batch)}
	go b.run(reading, readChunks(reading, file))
	for batch := range b.batches {
		if err == nil {
			if err = errInterrupted; ctx.Err() == nil {
				err = s.post(posting, input{path: old.path}, batch, left)
			}
		}
		if err != nil && keepErr == nil {
			_, keepErr = left.keep(batch, everyLine())
		}
		batch.body.discard()
	}
	if lost := cmp.Or(keepErr, b.err); lost != nil {
		left.remove()
		return old, fault.New(fault.Invalid, "%v. Some lines of %s may have been stored.", lost, oneLine(old.path))
	}
	old.remove()
	return left, err
}
