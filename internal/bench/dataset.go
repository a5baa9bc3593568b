package bench

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/logbay/logbay/internal/loggen"
)

const (
	day          = 24 * time.Hour
	linesPerBody = 20_000
	minLines     = 10_000
	inputFile    = "input.ndjson"
	manifestFile = "run.json"
)

// dataset is the lines of one run. Its exported fields are what a later run needs to
// search them again.
type dataset struct {
	Shape string
	Lines int
	Seed  uint64
	End   time.Time
	Bytes int64
	// Password is that of the administrator in the run's own Logbay.
	Password string
	// Samples holds, by class, a value from the lines for each round.
	Samples map[string][]string

	dir    string
	bodies []section
}

// section is the part of the input file that makes one request.
type section struct{ offset, length int64 }

// newDataset makes the run's folder.
func newDataset(o Options) (d dataset, err error) {
	d = dataset{Shape: o.Shape, Lines: o.Lines, Seed: o.Seed, End: time.Now().UTC().Truncate(time.Second), Password: rand.Text()}
	parent := cmp.Or(o.Dir, os.TempDir())
	if err = os.MkdirAll(parent, 0o700); err == nil {
		d.dir, err = os.MkdirTemp(parent, "logbay-bench-")
	}
	return d, err
}

// generateDataset writes all the lines to a new folder, so that making them is not timed.
func generateDataset(ctx context.Context, o Options) (dataset, error) {
	if o.Lines < minLines {
		return dataset{}, fmt.Errorf("--lines must be at least %d, so that the last hour has ids to search for", minLines)
	}
	d, err := newDataset(o)
	if err != nil {
		return d, err
	}
	file, err := os.Create(filepath.Join(d.dir, inputFile))
	if err != nil {
		return d, err
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { file.Close() })()

	err = shapeNamed(d.Shape).write(file, loggen.Options{Lines: d.Lines, Seed: d.Seed, Span: day, End: d.End})
	if err == nil {
		err = file.Sync() // or the kernel would write it back during the first ingest
	}
	if err == nil {
		err = d.index(io.NewSectionReader(file, 0, 1<<62))
	}
	return d, cmp.Or(ctx.Err(), err)
}

// index cuts the input into bodies, and takes the values that the id classes look for.
func (d *dataset) index(input io.Reader) error {
	patterns := map[string]*regexp.Regexp{}
	for _, c := range shapeNamed(d.Shape).classes {
		if c.sample != "" {
			patterns[c.name] = regexp.MustCompile(c.sample)
		}
	}
	d.Samples = map[string][]string{}
	lines := bufio.NewScanner(input)
	for n := 0; lines.Scan(); n++ {
		if n%linesPerBody == 0 {
			d.bodies = append(d.bodies, section{offset: d.Bytes})
		}
		size := int64(len(lines.Bytes()) + 1)
		d.bodies[len(d.bodies)-1].length += size
		d.Bytes += size

		age := time.Duration(float64(day) * (1 - float64(n)/float64(d.Lines)))
		if age > sampleAge(0) {
			continue
		}
		for name, pattern := range patterns {
			if round := len(d.Samples[name]); round < rounds && age <= sampleAge(round) {
				if match := pattern.FindSubmatch(lines.Bytes()); match != nil {
					d.Samples[name] = append(d.Samples[name], string(match[1]))
				}
			}
		}
	}
	if err := lines.Err(); err != nil {
		return err
	}
	for name := range patterns {
		if len(d.Samples[name]) < rounds {
			return fmt.Errorf("the last hour has too few values for the class %q; raise --lines", name)
		}
	}
	return nil
}

// finish marks the folder as fit for reuse, and frees the space of the input.
func (d dataset) finish() error {
	manifest, err := json.MarshalIndent(d, "", "  ")
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(filepath.Join(d.dir, manifestFile), manifest, 0o600), os.Remove(filepath.Join(d.dir, inputFile)))
}

func loadDataset(dir string) (dataset, error) {
	d := dataset{dir: dir}
	manifest, err := os.ReadFile(filepath.Join(dir, manifestFile))
	if err == nil {
		err = json.Unmarshal(manifest, &d)
	}
	if err != nil {
		return d, fmt.Errorf("--reuse needs the folder of a run with --keep that finished its ingest: %w", err)
	}
	return d, nil
}
