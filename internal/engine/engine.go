// Package engine runs the embedded ClickHouse: this same executable started again as a
// child, which loads the chDB library and serves the native protocol on loopback.
//
// It finds or downloads the library, restarts a crashed engine at the same address, and
// never lets one outlive its parent. Tables and queries are left to others, who reach
// the engine through a DSN as they would any ClickHouse server.
package engine

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/logbay/logbay/internal/fault"
)

// Database holds all of Logbay's tables. It exists once Start has returned.
const Database = "logbay"

const (
	// lockWait covers the moment that a killed owner of the folder takes to go.
	lockWait = 2 * time.Second
	// predecessorWait covers a killed engine that is still stuck in a write to disk.
	predecessorWait = time.Minute
	lockInterval    = 25 * time.Millisecond

	minBackoff = 100 * time.Millisecond
	maxBackoff = 10 * time.Second
	// steadyAfter is how long an engine must live for its crash to count as a new problem.
	steadyAfter = 10 * time.Second
)

// Config says where an engine lives. Only Dir is required.
type Config struct {
	// Dir is the engine's own folder. It is created, and closed to other users.
	Dir string
	// Library is the path of libchdb.so. If empty, FindLibrary finds or downloads it.
	Library string
	// Memory is the engine's soft cap in bytes. If zero, it is a share of SharedMemory.
	Memory uint64
	// SharedMemory is what the engine and this process may use together. If zero, it is the machine's.
	SharedMemory uint64
	// Log receives the engine's warnings, crashes and restarts.
	Log *slog.Logger
	// Progress shows the one download of the library.
	Progress io.Writer
}

// Engine is a running ClickHouse that is restarted whenever it dies, until Stop.
type Engine struct {
	dir      string
	library  string
	settings settings
	log      *slog.Logger

	serving atomic.Pointer[process]
	cancel  context.CancelFunc
	stopped chan struct{}
}

// Start returns once the engine answers queries. ctx bounds only the start: the engine
// outlives it, so that a server can finish its writes after Ctrl-C and then call Stop.
// The program must have called RunIfChild first.
func Start(ctx context.Context, cfg Config) (*Engine, error) {
	lock, err := claimFolder(ctx, cfg.Dir)
	if err != nil {
		return nil, err
	}
	e := &Engine{
		dir:      cfg.Dir,
		settings: newSettings(cmp.Or(cfg.Memory, shareOf(cfg.SharedMemory))),
		log:      cmp.Or(cfg.Log, slog.New(slog.DiscardHandler)),
		stopped:  make(chan struct{}),
	}
	var first *process
	if e.library, err = FindLibrary(ctx, cfg.Library, cfg.Progress); err == nil {
		first, err = e.launchFirst(ctx)
	}
	if err != nil {
		_ = lock.Close()
		return nil, err
	}
	e.serving.Store(first)

	ctx, e.cancel = context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		defer close(e.stopped)
		defer lock.Close()
		e.supervise(ctx, first)
	}()
	return e, nil
}

// WriterDSN may create, alter, drop, fill and read the tables of Database, read the
// system tables and kill queries. It stays valid across restarts.
func (e *Engine) WriterDSN() string { return e.settings.dsn(e.settings.Writer, Database) }

// ReaderDSN may only read the tables of Database. It stays valid across restarts.
func (e *Engine) ReaderDSN() string { return e.settings.dsn(e.settings.Reader, Database) }

// Ready is false from a crash until the next engine answers, and after Stop.
func (e *Engine) Ready() bool { return e.serving.Load() != nil }

// PID is the engine's process id, or 0 while it is not Ready. Check for 0 before
// signalling it: to kill(2), that means the caller's whole process group.
func (e *Engine) PID() int {
	if p := e.serving.Load(); p != nil {
		return p.pid()
	}
	return 0
}

// Stop returns once the engine has exited. Close connections first, or it waits a
// few seconds for them. It may be called more than once.
func (e *Engine) Stop() {
	e.cancel()
	<-e.stopped
}

// claimFolder makes dir private and locks it, before anything in it is rewritten.
func claimFolder(ctx context.Context, dir string) (*flock.Flock, error) {
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		err = os.Chmod(dir, 0o700)
	}
	if err != nil {
		return nil, unwritable(err, dir)
	}
	wait, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(dir, "owner.lock"))
	switch _, err := lock.TryLockContext(wait, lockInterval); {
	case err == nil:
		return lock, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case wait.Err() != nil:
		return nil, folderInUse(dir)
	default:
		return nil, unwritable(err, dir)
	}
}

func unwritable(cause error, dir string) error {
	return fault.Wrap(cause, fault.Invalid, "Logbay cannot write to %s; fix its permissions or free some space, or choose another folder with --data", dir)
}

func folderInUse(dir string) error {
	return fault.New(fault.Conflict, "Another server is using %s; stop it, or choose another folder with --data.", dir)
}

// launchFirst also chooses the port, which no DSN has yet fixed.
func (e *Engine) launchFirst(ctx context.Context) (*process, error) {
	deadline := time.Now().Add(predecessorWait)
	for {
		var err error
		if e.settings.Port, err = freePort(); err != nil {
			return nil, err
		}
		p, err := e.launch(ctx)
		if !fault.Is(err, fault.Conflict) || time.Now().After(deadline) {
			return p, err
		}
		// Either the last engine on this folder is still exiting, or we lost a race for the port.
		if !sleep(ctx, minBackoff) {
			return nil, ctx.Err()
		}
	}
}

// supervise replaces p each time it dies, and stops it when ctx ends.
func (e *Engine) supervise(ctx context.Context, p *process) {
	backoff := minBackoff
	for {
		started := time.Now()
		select {
		case <-ctx.Done():
			e.serving.Store(nil)
			p.stop()
			return
		case <-p.exited:
		}
		e.serving.Store(nil)
		e.log.Error("the engine stopped and will be restarted", "status", p.status())
		if time.Since(started) > steadyAfter {
			backoff = minBackoff
		}
		for p = nil; p == nil; backoff = min(2*backoff, maxBackoff) {
			if !sleep(ctx, backoff) {
				return
			}
			var err error
			if p, err = e.launch(ctx); err != nil && ctx.Err() == nil {
				e.log.Error("the engine could not be restarted; trying again", "err", err)
			}
		}
		e.serving.Store(p)
		e.log.Info("the engine is running again", "pid", p.pid())
	}
}

// sleep reports whether d passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
