//go:build unix

package follow

import (
	"compress/gzip"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/record"
)

// rig drives an agent step by step, against a server that reads bodies and keys as the real one does.
type rig struct {
	t      *testing.T
	folder string
	cfg    Config
	agent  *agent
	unpack *zstd.Decoder

	mu sync.Mutex
	// down stores nothing, and mute stores without answering.
	down, mute bool
	bodies     map[string]string
	lines      []line
	notices    []string
}

type line struct {
	message, domain string
	fields          map[string]string
	time            int64
}

func newRig(t *testing.T, patterns ...string) *rig {
	folder, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	r := &rig{t: t, folder: folder, bodies: map[string]string{}}
	r.unpack, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	require.NoError(t, err)
	r.cfg = Config{State: t.TempDir(), Send: r.receive, Notify: func(message string) { r.notices = append(r.notices, message) }}
	for _, pattern := range patterns {
		r.cfg.Patterns = append(r.cfg.Patterns, r.path(pattern))
	}
	t.Cleanup(r.kill)
	return r
}

func (r *rig) receive(_ context.Context, batch *Batch) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.down {
		return &Refusal{}
	}
	body, err := r.unpack.DecodeAll(batch.Body, nil)
	if earlier, repeated := r.bodies[batch.Key]; repeated && earlier != string(body) {
		return &Refusal{KeyUsed: true, OnlyThis: true}
	} else if !repeated && err == nil {
		r.bodies[batch.Key] = string(body)
		_, err = decode.Read(strings.NewReader(string(body)), decode.Options{ContentType: batch.ContentType, DefaultDomain: batch.Domain}, func(l *decode.Line) error {
			r.lines = append(r.lines, lineOf(l.Record, l.Rejected))
			return nil
		})
	}
	if r.mute {
		return &Refusal{}
	}
	return err
}

func lineOf(rec record.Record, rejected string) line {
	l := line{message: strings.Clone(rec.Message + rejected), domain: strings.Clone(rec.Domain), time: rec.Time, fields: map[string]string{}}
	for _, field := range rec.Fields {
		l.fields[strings.Clone(field.Name)] = strings.Clone(field.String())
	}
	return l
}

// step scans, and sends all that it can, as if the files had rested that long.
func (r *rig) step(rested time.Duration) {
	if r.agent == nil {
		var err error
		r.agent, err = newAgent(r.cfg)
		require.NoError(r.t, err)
	}
	a := r.agent
	a.scan()
	a.notBefore = time.Time{}
	for _, f := range a.files {
		f.changed = f.looked.Add(-rested)
	}
	for before := -1; before != len(r.bodies) || a.backlog; {
		before = len(r.bodies)
		require.NoError(r.t, a.round(r.t.Context(), nil))
	}
}

func (r *rig) settle() {
	for range 3 {
		r.step(rotatedDelay)
	}
}

// kill saves nothing.
func (r *rig) kill() {
	if r.agent != nil {
		r.agent.unsaved = false
		r.agent.close()
		r.agent = nil
	}
}

func (r *rig) messages() (texts []string) {
	for _, l := range r.lines {
		texts = append(texts, l.message)
	}
	return texts
}

func (r *rig) path(name string) string { return filepath.Join(r.folder, name) }

func (r *rig) write(name, text string) {
	require.NoError(r.t, os.MkdirAll(filepath.Dir(r.path(name)), 0o700))
	file, err := os.OpenFile(r.path(name), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	require.NoError(r.t, err)
	defer file.Close()
	_, err = file.WriteString(text)
	require.NoError(r.t, err)
}

func (r *rig) read(name string) string {
	text, err := os.ReadFile(r.path(name))
	require.NoError(r.t, err)
	return string(text)
}

func (r *rig) rename(from, to string) { require.NoError(r.t, os.Rename(r.path(from), r.path(to))) }

func (r *rig) truncate(name string) { require.NoError(r.t, os.Truncate(r.path(name), 0)) }

func (r *rig) remove(name string) { require.NoError(r.t, os.Remove(r.path(name))) }

// compress leaves the plain file, as gzip does until it has finished.
func (r *rig) compress(name string) {
	var packed strings.Builder
	out := gzip.NewWriter(&packed)
	fmt.Fprint(out, r.read(name))
	require.NoError(r.t, out.Close())
	r.write(name+".gz", packed.String())
}
