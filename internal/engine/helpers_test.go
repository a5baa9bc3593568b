//go:build linux || darwin

package engine

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"testing"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/stretchr/testify/require"
)

// parentArgument makes the test binary a small server that a test can kill.
const parentArgument = "--run-as-parent"

func TestMain(m *testing.M) {
	RunIfChild()
	if len(os.Args) == 3 && os.Args[1] == parentArgument {
		runParent(os.Args[2])
		return
	}
	os.Exit(m.Run())
}

// runParent prints its engine's id and DSN, and the id again at each Ctrl-C.
func runParent(dir string) {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	e, err := Start(context.Background(), Config{Dir: dir})
	if err != nil {
		panic(err)
	}
	go func() {
		for ; ; <-interrupts {
			fmt.Println(e.PID(), e.WriterDSN())
		}
	}()
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func start(t *testing.T, cfg Config) *Engine {
	t.Helper()
	if cfg.Dir == "" {
		cfg.Dir = t.TempDir()
	}
	e, err := Start(t.Context(), cfg)
	require.NoError(t, err)
	t.Cleanup(e.Stop)
	return e
}

// execute and ask each use a new connection, so that none is left from an earlier engine.
func execute(t *testing.T, dsn string, statements ...string) error {
	t.Helper()
	db, err := sql.Open("clickhouse", dsn)
	require.NoError(t, err)
	defer db.Close()
	for _, statement := range statements {
		if _, err := db.ExecContext(t.Context(), statement); err != nil {
			return err
		}
	}
	return nil
}

func ask(t *testing.T, dsn, query string) string {
	t.Helper()
	db, err := sql.Open("clickhouse", dsn)
	require.NoError(t, err)
	defer db.Close()
	var answer string
	require.NoError(t, db.QueryRowContext(t.Context(), query).Scan(&answer))
	return answer
}

func fill(t *testing.T, writerDSN string) {
	t.Helper()
	require.NoError(t, execute(t, writerDSN,
		"CREATE TABLE lines (n UInt64) ENGINE = MergeTree PARTITION BY n % 2 ORDER BY n",
		"INSERT INTO lines SELECT arrayJoin(range(1000))"))
}

func requireFilled(t *testing.T, dsn string) {
	t.Helper()
	require.Equal(t, "1000", ask(t, dsn, "SELECT count() FROM lines"))
}

func requireCode(t *testing.T, err error, code int32) {
	t.Helper()
	var exception *clickhouse.Exception
	require.ErrorAs(t, err, &exception)
	require.Equal(t, code, exception.Code, exception.Message)
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "waited in vain for: %s", what)
	}
}

// syncBuffer is a log that a test can read while the engine writes to it.
type syncBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
