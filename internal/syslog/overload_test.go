package syslog

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/ingest"
	"github.com/logbay/logbay/models"
)

// unsureWriter stores each key's lines once and, while it is busy, fails after doing so.
type unsureWriter struct {
	busy   atomic.Bool
	stored map[string]int64
}

func (w *unsureWriter) Ingest(_ context.Context, _ access.Principal, req ingest.Request) (ingest.Result, error) {
	body, err := io.ReadAll(req.Body)
	if w.stored[req.IdempotencyKey] = countLines(body); w.busy.Load() {
		err = fault.New(fault.Busy, "The engine is away.")
	}
	return ingest.Result{Accepted: int(countLines(body))}, err
}

func overloaded(t *testing.T, protocol string) (*listener, *unsureWriter, net.Conn) {
	writer := &unsureWriter{stored: map[string]int64{}}
	writer.busy.Store(true)
	cfg := Config{Ingest: writer, Log: slog.New(slog.DiscardHandler), Now: time.Now}
	initial, err := New(cfg).compile(stored{SyslogListener: models.SyslogListener{Protocol: protocol}})
	require.NoError(t, err)
	bound, err := bind(protocol, "127.0.0.1:0")
	require.NoError(t, err)
	conn, err := net.Dial(protocol, bound.address().String())
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	return startListener(cfg, bound, initial), writer, conn
}

func TestUnderOverloadTCPWaitsAndNothingIsLostOrDoubled(t *testing.T) {
	l, writer, conn := overloaded(t, TCP)
	line, sent := "<13>"+strings.Repeat("x", 4000)+"\n", int64(0)
	for stalled := false; !stalled; sent++ {
		require.Less(t, sent*int64(len(line)), int64(20*queueBytes), "the listener goes on reading")
		require.NoError(t, conn.SetWriteDeadline(time.Now().Add(time.Second)))
		_, err := io.WriteString(conn, line[:1])
		if errors.Is(err, os.ErrDeadlineExceeded) {
			break
		}
		_, err = io.WriteString(conn, line[1:])
		stalled = errors.Is(err, os.ErrDeadlineExceeded)
	}
	require.Eventually(t, func() bool { return l.status().Problem == "The engine is away." }, time.Minute, 10*time.Millisecond)
	writer.busy.Store(false)
	conn.Close()
	require.Eventually(t, func() bool { return l.status().Stored >= sent }, time.Minute, 10*time.Millisecond)
	l.stop()

	var stored int64
	for _, lines := range writer.stored {
		stored += lines
	}
	assert.Equal(t, []int64{sent, 0}, []int64{stored, l.status().Dropped})
	assert.Empty(t, l.status().Problem)
}

func TestUnderOverloadUDPDropsAndCountsEveryMessage(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux says what a socket has dropped")
	}
	l, writer, conn := overloaded(t, UDP)
	defer l.stop()
	datagram, sent := []byte("<13>"+strings.Repeat("x", 30_000)), int64(0)
	for deadline := time.Now().Add(time.Minute); l.counts.dropped.Load() == 0; sent++ {
		require.True(t, time.Now().Before(deadline))
		_, err := conn.Write(datagram)
		require.NoError(t, err)
	}
	writer.busy.Store(false)
	require.Eventually(t, func() bool { return l.status().Stored+l.status().Dropped == sent }, time.Minute, 10*time.Millisecond)
	assert.Positive(t, l.status().Stored)
}
