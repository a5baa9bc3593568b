// Package follow reads log files as they grow and rotate, and hands them to a sender in batches.
//
// A batch is a range of one file's bytes. Its end and its key are on disk before it is sent, and the position
// moves only once it is acknowledged, so after a crash the same batch is sent again under the same key.
package follow

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/klauspost/compress/zstd"

	"github.com/logbay/logbay/internal/fault"
)

// pollEvery is how often the files are looked at. Polling also works on network and container file systems.
const pollEvery = time.Second

// Config says what to follow.
type Config struct {
	// Patterns are paths in which * and ** stand for any names. Exclude holds more of them, or patterns of bare names.
	Patterns, Exclude []string
	// State is the folder for the positions.
	State string
	// ContentType is empty to go by each file's name and first line. Verbatim makes every line a message.
	ContentType string
	Verbatim    bool
	// Parameters is handed back with each Batch.
	Parameters string
	// Send returns nil once a batch is stored. It is called for several at once. Any error but a Refusal ends the run.
	Send func(context.Context, *Batch) error
	// Notify is told of trouble, again and again while that lasts. The text may hold any character.
	Notify func(message string)
}

type agent struct {
	cfg     Config
	state   *state
	rotated rotatedNames
	// files has the older ones of a name first.
	files []*file
	// folders holds the time of each file's folder, and passed the matching files that are not open, as of the last scan.
	folders map[string]time.Time
	passed  map[identity]fs.FileInfo
	// unsaved is set if a position has changed, and backlog if a round has left something that could be sent at once.
	unsaved, backlog bool
	// turn is the file with which the next round starts.
	turn int
	// While the server is away, nothing is sent before notBefore.
	notBefore time.Time
	backoff   time.Duration

	// The buffers are shared by all files, so that memory does not grow with their number. Only a long entry touches all of window.
	window  []byte
	encoder *zstd.Encoder
}

// Run follows the files until ctx ends, and then returns nil.
func Run(ctx context.Context, cfg Config) error {
	if !canFollow {
		return fault.New(fault.Invalid, "Following files needs Linux, macOS or another Unix.")
	}
	a, err := newAgent(cfg)
	if err != nil {
		return err
	}
	defer a.close()
	poll := time.NewTicker(pollEvery)
	defer poll.Stop()
	for a.scan(); ctx.Err() == nil; {
		if err := a.round(ctx, poll.C); err != nil {
			return err
		}
		if !a.backlog {
			select {
			case <-ctx.Done():
			case <-poll.C:
				a.scan()
			}
		}
	}
	return nil
}

func newAgent(cfg Config) (a *agent, err error) {
	a = &agent{cfg: cfg, rotated: newRotatedNames(), window: make([]byte, markBytes+maxWindowBytes)}
	if a.cfg.Patterns, err = absolutePatterns(cfg.Patterns); err != nil {
		return nil, err
	}
	for _, pattern := range cfg.Exclude {
		if !doublestar.ValidatePathPattern(pattern) {
			return nil, badPattern(pattern)
		}
	}
	if a.cfg.State, err = filepath.Abs(cfg.State); err != nil {
		return nil, err
	}
	a.encoder, err = zstd.NewWriter(nil,
		zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(128<<10), zstd.WithLowerEncoderMem(true))
	if err != nil {
		return nil, err
	}
	var positions []*position
	if a.state, positions, err = openState(a.cfg.State); err != nil {
		return nil, err
	}
	for _, p := range positions {
		f := &file{position: *p, dormant: !matchesAny(a.cfg.Patterns, p.Name) || a.excludes(p.Name)}
		if _, err := os.Stat(f.Name); !f.dormant || err == nil {
			a.files = append(a.files, f)
		}
	}
	return a, nil
}

func absolutePatterns(patterns []string) (absolute []string, err error) {
	for _, pattern := range patterns {
		path, err := filepath.Abs(pattern)
		if err != nil {
			return nil, err
		}
		switch info, err := os.Stat(path); {
		case err != nil && !doublestar.ValidatePathPattern(path):
			return nil, badPattern(pattern)
		case err != nil:
			// The working folder's own name is no pattern.
			if folder, _ := os.Getwd(); !filepath.IsAbs(pattern) {
				path = filepath.Join(literal(folder), pattern)
			}
		case info.IsDir():
			return nil, fault.New(fault.Invalid, "%q is a folder. Name the files in it, as in '%s'.", pattern, filepath.Join("FOLDER", "*.log"))
		case !info.Mode().IsRegular():
			return nil, fault.New(fault.Invalid, "%q is not a plain file. Send a pipe without --follow.", pattern)
		default:
			path = literal(path)
		}
		absolute = append(absolute, path)
	}
	return absolute, nil
}

func literal(path string) string {
	return regexp.MustCompile(`[*?\[\]{}\\]`).ReplaceAllString(path, `\$0`)
}

func badPattern(pattern string) error {
	return fault.New(fault.Invalid, "The pattern %q has a bracket that is not closed.", pattern)
}

// save goes on after a failure, since a full disk is when logs are wanted most. A crash could then double lines.
func (a *agent) save() {
	if !a.unsaved {
		return
	}
	err := a.state.save(a.files)
	if a.unsaved = err != nil; a.unsaved {
		a.cfg.Notify(fmt.Sprintf("The positions cannot be saved in %s: %v.", a.cfg.State, err))
	}
}

func (a *agent) close() {
	a.save()
	for _, f := range a.files {
		f.detach()
	}
	a.state.lock.Close()
}
