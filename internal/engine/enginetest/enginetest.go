// Package enginetest gives a test binary one real engine, shared by all its tests:
//
//	func TestMain(m *testing.M) { enginetest.Main(m) }
//
// All tests see the same database, so each should use table names of its own.
package enginetest

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/logbay/logbay/internal/engine"
)

const (
	writerVariable = "ENGINETEST_WRITER_DSN"
	readerVariable = "ENGINETEST_READER_DSN"
)

// Main is the whole of a TestMain: it starts the engine, runs the tests and exits.
// It also calls engine.RunIfChild, so tests may start further engines of their own.
func Main(m *testing.M) {
	engine.RunIfChild()
	code, err := run(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, "enginetest:", err)
		code = 1
	}
	os.Exit(code)
}

func run(m *testing.M) (int, error) {
	dir, err := os.MkdirTemp("", "logbay-engine-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)

	e, err := engine.Start(context.Background(), engine.Config{Dir: dir, Progress: os.Stderr})
	if err != nil {
		return 0, err
	}
	defer e.Stop()
	if err := os.Setenv(writerVariable, e.WriterDSN()); err != nil {
		return 0, err
	}
	if err := os.Setenv(readerVariable, e.ReaderDSN()); err != nil {
		return 0, err
	}
	return m.Run(), nil
}

// WriterDSN is the shared engine's engine.Engine.WriterDSN.
func WriterDSN(tb testing.TB) string {
	tb.Helper()
	return dsn(tb, writerVariable)
}

// ReaderDSN is the shared engine's engine.Engine.ReaderDSN.
func ReaderDSN(tb testing.TB) string {
	tb.Helper()
	return dsn(tb, readerVariable)
}

func dsn(tb testing.TB, variable string) string {
	tb.Helper()
	value := os.Getenv(variable)
	if value == "" {
		tb.Fatal("no engine is running: call enginetest.Main from this package's TestMain")
	}
	return value
}
