//go:build linux || darwin

package engine

import (
	"log/slog"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	codeTooManySessions = 700
	codeLoginFailed     = 516
	codeAccessDenied    = 497
)

func TestAccounts(t *testing.T) {
	t.Parallel()
	e := start(t, Config{})
	fill(t, e.WriterDSN())

	t.Run("the reader only reads", func(t *testing.T) {
		for _, statement := range []string{
			"INSERT INTO lines SELECT 1",
			"CREATE TABLE more (n UInt64) ENGINE = MergeTree ORDER BY n",
			"ALTER TABLE lines DROP PARTITION 0",
			"TRUNCATE TABLE lines",
			"DROP TABLE lines",
			"SELECT count() FROM system.processes",
		} {
			requireCode(t, execute(t, e.ReaderDSN(), statement), codeAccessDenied)
		}
		requireFilled(t, e.ReaderDSN())
	})

	t.Run("the prompt's account is closed to others", func(t *testing.T) {
		dsn := e.settings.dsn(account{Name: "default"}, "system")
		requireCode(t, execute(t, dsn, "SELECT 1"), codeTooManySessions)
	})

	t.Run("the writer keeps to its database", func(t *testing.T) {
		requireCode(t, execute(t, e.WriterDSN(), "CREATE DATABASE other"), codeAccessDenied)
	})

	t.Run("the writer manages tables", func(t *testing.T) {
		require.NoError(t, execute(t, e.WriterDSN(),
			"ALTER TABLE lines ADD COLUMN m String",
			"ALTER TABLE lines DELETE WHERE n = 1 SETTINGS mutations_sync = 1",
			"ALTER TABLE lines DROP PARTITION 0",
			"KILL QUERY WHERE user = 'reader'",
			"SELECT count() FROM system.parts",
			"DROP TABLE lines"))
		eventually(t, "the dropped table's files are deleted", func() bool {
			return ask(t, e.WriterDSN(), "SELECT count() FROM system.dropped_tables") == "0"
		})
	})
}

// Off a terminal, this build aborts three seconds after either of these.
func TestFailedLoginsAndResetConnectionsDoNoHarm(t *testing.T) {
	t.Parallel()
	var log syncBuffer
	e := start(t, Config{Log: slog.New(slog.NewTextHandler(&log, nil))})
	pid := e.PID()
	for range 30 {
		requireCode(t, execute(t, e.settings.dsn(account{"writer", "mistyped"}, Database), "SELECT 1"), codeLoginFailed)
		require.Error(t, execute(t, e.ReaderDSN(), "SELECT throwIf(1, 'a private value')"))

		conn, err := net.Dial("tcp", loopback(e.settings.Port))
		require.NoError(t, err)
		_, err = conn.Write([]byte{0})
		require.NoError(t, err)
		require.NoError(t, conn.(*net.TCPConn).SetLinger(0))
		require.NoError(t, conn.Close())
	}
	time.Sleep(4 * time.Second)
	fill(t, e.WriterDSN())
	assert.Equal(t, pid, e.PID())
	assert.Empty(t, log.String(), "what clients were told is not logged again")
}
