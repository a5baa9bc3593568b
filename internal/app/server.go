package app

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/logbay/logbay/alerting"
	"github.com/logbay/logbay/internal/engine"
	"github.com/logbay/logbay/internal/ingest"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/internal/querylog"
	"github.com/logbay/logbay/web"
)

// drainTime is how long requests in flight may take to finish at a stop.
const drainTime = 30 * time.Second

// Server is a running Logbay.
type Server struct {
	// URL is where users reach it. SetupURL is set while there is no user.
	URL, SetupURL string
	// Intake is the one way in.
	Intake *ingest.Service

	// Alerts lets a test evaluate rules without waiting for a tick.
	Alerts *alerting.Service
	// QueryLog lets a test write the log without waiting for its pause.
	QueryLog *querylog.Log

	cfg    Config
	jobs   *jobs
	failed chan error
	// undo holds what Stop must do, in the order of the start.
	undo []func() error
}

// Start returns once the server takes requests. ctx bounds only the start.
func Start(ctx context.Context, cfg Config) (*Server, error) {
	if cfg.Now == nil {
		cfg.Now = time.Now
	}
	s := &Server{cfg: cfg, failed: make(chan error, 1)}
	if err := s.start(ctx); err != nil {
		_ = s.Stop()
		return nil, err
	}
	return s, nil
}

// Stop finishes the requests in flight, and then stops the engine.
func (s *Server) Stop() error {
	var failures []error
	for _, undo := range slices.Backward(s.undo) {
		failures = append(failures, undo())
	}
	s.undo = nil
	return errors.Join(failures...)
}

// RunJobs does now what the background jobs do on their timers.
func (s *Server) RunJobs(ctx context.Context) error { return s.jobs.runAll(ctx) }

func (s *Server) onStop(undo func()) {
	s.undo = append(s.undo, func() error {
		undo()
		return nil
	})
}

func (s *Server) start(ctx context.Context) error {
	public, err := s.cfg.publicURL()
	if err := cmp.Or(err, s.cfg.check()); err != nil {
		return err
	}
	data, err := openFolder(s.cfg.Data)
	if err != nil {
		return err
	}
	s.undo = append(s.undo, data.lock.Close)
	// Before the engine, so that a taken port is reported ahead of a long download.
	listener, err := listen(ctx, s.cfg.Listen)
	if err != nil {
		return err
	}
	s.onStop(func() { _ = listener.Close() }) // serving closes it too
	s.URL = cmp.Or(public, localURL(listener.Addr())).String()

	meta, logs, err := s.openStores(ctx, data)
	if err != nil {
		return err
	}
	portal, err := s.wire(ctx, data, meta, logs)
	if err != nil {
		return err
	}
	portal.PublicURL = public
	s.serve(listener, web.New(portal))
	s.onStop(portal.Search.EndTails)
	return nil
}

func (s *Server) openStores(ctx context.Context, data *folder) (*metadb.DB, *logdb.DB, error) {
	path, err := data.privateFile("logbay.db")
	if err != nil {
		return nil, nil, err
	}
	meta, err := metadb.Open(path)
	if err != nil {
		return nil, nil, err
	}
	s.undo = append(s.undo, meta.Close)

	writer, reader := s.cfg.ClickHouse, cmp.Or(s.cfg.ClickHouseReader, s.cfg.ClickHouse)
	if writer == "" {
		embedded, err := engine.Start(ctx, engine.Config{
			Dir: data.file("engine"), Library: s.cfg.EngineLibrary, Memory: uint64(s.cfg.EngineMemory), SharedMemory: uint64(s.cfg.Memory),
			Log: s.cfg.Log, Progress: s.cfg.Progress,
		})
		if err != nil {
			return nil, nil, err
		}
		s.onStop(embedded.Stop)
		writer, reader = embedded.WriterDSN(), embedded.ReaderDSN()
	}
	logs, err := logdb.Open(ctx, writer, reader)
	if err != nil {
		return nil, nil, err
	}
	s.undo = append(s.undo, logs.Close)
	return meta, logs, nil
}

func (s *Server) serve(listener net.Listener, handler http.Handler) {
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(s.cfg.Log.Handler(), slog.LevelWarn),
	}
	// gRPC clients speak HTTP/2 without TLS.
	server.Protocols = new(http.Protocols)
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetUnencryptedHTTP2(true)
	go func() { s.failed <- server.Serve(listener) }()
	s.undo = append(s.undo, func() error {
		ctx, cancel := context.WithTimeout(context.Background(), drainTime)
		defer cancel()
		if server.Shutdown(ctx) != nil {
			return server.Close()
		}
		return nil
	})
}
