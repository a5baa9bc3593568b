package ingest_test

import (
	"bytes"
	"io"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/ingest"
)

func kilobyteLines(count int) string { return strings.Repeat(strings.Repeat("x", 999)+"\n", count) }

// holdOpen sends the start of a body, which ends when the returned function is called.
func holdOpen(t *testing.T, client apptest.Client, start string) (finish func()) {
	stream, held := io.Pipe()
	var sending sync.WaitGroup
	sending.Go(func() {
		answer, err := client.Try(t.Context(), http.MethodPost, ingestPath, stream)
		assert.NoError(t, err)
		assert.Equal(t, http.StatusOK, answer.Status, answer.Body)
	})
	_, err := io.WriteString(held, start)
	require.NoError(t, err)
	return func() {
		require.NoError(t, held.Close())
		sending.Wait()
	}
}

// streamedZstd gives a frame that asks for the whole window, as that of a pipe does.
func streamedZstd(t *testing.T, text string, window int) string {
	var packed bytes.Buffer
	packer, err := zstd.NewWriter(&packed, zstd.WithWindowSize(window), zstd.WithEncoderConcurrency(1))
	require.NoError(t, err)
	_, err = io.WriteString(packer, text)
	require.NoError(t, err)
	require.NoError(t, packer.Flush())
	require.NoError(t, packer.Close())
	return packed.String()
}

func stored(t *testing.T, client apptest.Client) int {
	return client.Search(t, "logs", "", "limit", "1").Total
}

func TestSlowUploadsHoldUpNobody(t *testing.T) {
	admin := newTable(t, nil, func(cfg *app.Config) { cfg.IngestMemory = ingest.MinMemory }).Admin
	const slow, each = 16, 700
	var finishes []func()
	for range slow {
		finishes = append(finishes, holdOpen(t, admin, kilobyteLines(each)))
	}
	admin.Ingest(t, "logs", kilobyteLines(9000))
	// All but what is in their decoders' buffers is written while they pause.
	require.Eventually(t, func() bool { return stored(t, admin) >= 9000+slow*(each-140) }, time.Minute, 100*time.Millisecond)
	for _, finish := range finishes {
		finish()
	}
	assert.Equal(t, 9000+slow*each, stored(t, admin))
}

func TestWideRequestsHoldUpOnlyEachOther(t *testing.T) {
	admin := newTable(t, nil, func(cfg *app.Config) { cfg.IngestMemory = ingest.MinMemory }).Admin
	finish := holdOpen(t, admin, strings.Repeat("x", 1<<20)+"\n"+kilobyteLines(2000))
	require.Eventually(t, func() bool { return stored(t, admin) > 0 }, time.Minute, 50*time.Millisecond)

	wide := streamedZstd(t, kilobyteLines(200), 8<<20)
	assert.NotEmpty(t, admin.Call(t, http.MethodPost, ingestPath, wide).Want(t, http.StatusServiceUnavailable).Header.Get("Retry-After"))
	admin.Ingest(t, "logs", streamedZstd(t, "small", 8<<20))
	admin.Ingest(t, "logs", streamedZstd(t, kilobyteLines(200), 1<<20))
	finish()
	admin.Ingest(t, "logs", wide)
	assert.Equal(t, 2001+1+200+200, stored(t, admin))
}

func TestSmallZstdBodiesTakeNoWindow(t *testing.T) {
	admin := newTable(t, nil).Admin
	const senders = 200
	body := streamedZstd(t, "one line\n", 8<<20)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	var sending sync.WaitGroup
	for range senders {
		sending.Go(func() {
			answer, err := admin.Try(t.Context(), http.MethodPost, ingestPath, strings.NewReader(body))
			assert.NoError(t, err)
			assert.Equal(t, http.StatusOK, answer.Status, answer.Body)
		})
	}
	sending.Wait()
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(senders<<20))
	assert.Equal(t, senders, stored(t, admin))
}
