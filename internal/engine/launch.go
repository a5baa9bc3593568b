package engine

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"

	"github.com/logbay/logbay/internal/fault"
)

// slowStartNotice is how often a start that has not finished says so. There is no
// deadline, because loading a large store may take any time.
const slowStartNotice = 15 * time.Second

// ClickHouse's error codes for the starts that fail for want of something shared.
const (
	codeCannotOpenFile = 76
	codeNetworkError   = 210
)

// launch starts one engine process and waits until it answers. A Conflict means that
// someone else holds the port or the folder.
func (e *Engine) launch(ctx context.Context) (*process, error) {
	if err := e.settings.write(e.dir); err != nil {
		return nil, unwritable(err, e.dir)
	}
	p, err := spawn(e.dir, e.library, e.log)
	if err != nil {
		return nil, fault.Wrap(err, fault.Internal, "The engine could not be started on a pseudo-terminal; make sure that /dev/ptmx is available, or use --clickhouse")
	}
	notice := time.NewTicker(slowStartNotice)
	defer notice.Stop()
	for {
		select {
		case <-notice.C:
			e.log.Info("the engine is still loading its data")
		case <-ctx.Done():
			p.kill()
			return nil, ctx.Err()
		case <-p.exited:
			return nil, e.explain(p)
		case listening := <-p.output.listening:
			if !listening {
				p.kill() // it would wait at its prompt for ever
				return nil, e.explain(p)
			}
			if err := e.ensureDatabase(ctx); err != nil {
				p.kill()
				return nil, cmp.Or[error](ctx.Err(), fault.Wrap(err, fault.Internal, "The engine could not open its database in %s; check the disk", e.dir))
			}
			go p.yieldMerges(e.settings.MergeThreads())
			return p, nil
		}
	}
}

func (e *Engine) ensureDatabase(ctx context.Context) error {
	options, err := clickhouse.ParseDSN(e.settings.dsn(e.settings.Writer, "system"))
	if err != nil {
		return err
	}
	conn, err := clickhouse.Open(options)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Exec(ctx, "CREATE DATABASE IF NOT EXISTS "+Database+" ENGINE = Atomic")
}

// explain reads the reason for a failed start from the output, since the exit status is 0.
func (e *Engine) explain(p *process) error {
	last := p.output.lastProblem()
	switch {
	case last.code == codeCannotOpenFile && strings.Contains(last.text, "Cannot lock"):
		return folderInUse(e.dir)
	case last.code == codeNetworkError && strings.Contains(last.text, "already in use"):
		return fault.New(fault.Conflict, "Another program has taken the engine's port %d; stop it, or restart Logbay to choose another port.", e.settings.Port)
	case strings.HasPrefix(last.text, loadFailure):
		return fault.New(fault.Invalid, "%s is not a chDB library that this system can load (%s); replace or delete it, or use --clickhouse.",
			e.library, strings.TrimPrefix(last.text, loadFailure))
	default:
		return fault.New(fault.Internal, "The engine stopped while starting in %s (%s); fix that and start again.", e.dir, cmp.Or(last.text, p.status()))
	}
}
