//go:build linux || darwin

package engine

import (
	"context"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/fault"
)

func TestCrashedEngineReturnsAtTheSameDSNWithItsData(t *testing.T) {
	t.Parallel()
	var log syncBuffer
	e := start(t, Config{Log: slog.New(slog.NewTextHandler(&log, nil))})
	writer, reader := e.WriterDSN(), e.ReaderDSN()
	fill(t, writer)
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGABRT} {
		old := e.PID()
		require.NoError(t, syscall.Kill(old, signal))
		eventually(t, "a new engine after "+signal.String(), func() bool { pid := e.PID(); return pid != 0 && pid != old })
		requireFilled(t, writer)
		requireFilled(t, reader)
	}
	assert.Contains(t, log.String(), "signal: killed")
	assert.Contains(t, log.String(), "Received signal 6", "the engine's own account of its crash")
}

func TestRestartWaitsForItsPort(t *testing.T) {
	t.Parallel()
	var log syncBuffer
	e := start(t, Config{Log: slog.New(slog.NewTextHandler(&log, nil))})
	require.NoError(t, syscall.Kill(e.PID(), syscall.SIGKILL))
	var squatter net.Listener
	eventually(t, "the port is free", func() bool {
		var err error
		if squatter, err = net.Listen("tcp", loopback(e.settings.Port)); err != nil {
			if pid := e.PID(); pid != 0 { // the restart was quicker than we were
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
		return err == nil
	})
	eventually(t, "the cause is logged", func() bool { return strings.Contains(log.String(), "has taken the engine's port") })
	require.False(t, e.Ready())

	require.NoError(t, squatter.Close())
	eventually(t, "the engine is back", e.Ready)
}

func TestStopThenStartKeepsDataAndChangesPasswords(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), `R&D <logs> 'a' "b" ${x} %41 {y} 日志;`)
	var log syncBuffer
	first := start(t, Config{Dir: dir, Log: slog.New(slog.NewTextHandler(&log, nil))})
	fill(t, first.WriterDSN())
	process := first.serving.Load()
	first.Stop()
	assert.Equal(t, "exit status 0", process.status(), "it left by itself")
	assert.False(t, first.Ready())
	assert.Empty(t, log.String(), "an ordinary life is silent")

	second := start(t, Config{Dir: dir})
	requireFilled(t, second.ReaderDSN())
	assert.NotEqual(t, first.settings.Writer, second.settings.Writer)
	assert.NotEqual(t, first.settings.Reader, second.settings.Reader)
}

func TestEngineOutlivesTheContextOfItsStart(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	e, err := Start(ctx, Config{Dir: t.TempDir()})
	require.NoError(t, err)
	defer e.Stop()
	cancel()
	fill(t, e.WriterDSN())
	require.True(t, e.Ready())
}

func TestFilesArePrivateAndHoldNoPassword(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.Chmod(dir, 0o755))
	e := start(t, Config{Dir: dir})
	fill(t, e.WriterDSN())
	e.Stop()
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		require.NoError(t, err)
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Zero(t, info.Mode().Perm()&0o077, path)
		if entry.Type().IsRegular() {
			content, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.NotContains(t, string(content), e.settings.Writer.password, path)
			assert.NotContains(t, string(content), e.settings.Reader.password, path)
		}
		return nil
	}))
}

func TestServerSettingsTakeEffect(t *testing.T) {
	t.Parallel()
	e := start(t, Config{Memory: 1_000_000_000})
	for name, want := range map[string]string{
		"max_server_memory_usage":    "1000000000",
		"mark_cache_size":            "50000000",
		"max_table_size_to_drop":     "0",
		"max_partition_size_to_drop": "0",
	} {
		assert.Equal(t, want, ask(t, e.WriterDSN(), "SELECT value FROM system.server_settings WHERE name = '"+name+"'"), name)
	}
	assert.Equal(t, "60", ask(t, e.WriterDSN(), "SELECT value FROM system.merge_tree_settings WHERE name = 'old_parts_lifetime'"))
	assert.Equal(t, "Atomic", ask(t, e.WriterDSN(), "SELECT engine FROM system.databases WHERE name = 'logbay'"))
}

func TestSecondEngineOnAFolderIsRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	first := start(t, Config{Dir: dir})
	_, err := Start(t.Context(), Config{Dir: dir})
	require.True(t, fault.Is(err, fault.Conflict), err)
	require.ErrorContains(t, err, "Another server is using "+dir)
	fill(t, first.WriterDSN())
}

func TestStartWaitsForAnEngineThatIsStillExiting(t *testing.T) {
	t.Parallel()
	library, err := FindLibrary(t.Context(), "", nil)
	require.NoError(t, err)
	// This engine has no owner holding the folder, as after the owner was killed.
	orphan := &Engine{dir: t.TempDir(), library: library, settings: newSettings(shareOf(0)), log: slog.New(slog.DiscardHandler)}
	process, err := orphan.launchFirst(t.Context())
	require.NoError(t, err)
	fill(t, orphan.WriterDSN())

	time.AfterFunc(time.Second, process.kill)
	requireFilled(t, start(t, Config{Dir: orphan.dir}).ReaderDSN())
}

func TestFailedStartsAreExplained(t *testing.T) {
	t.Parallel()
	notALibrary := filepath.Join(t.TempDir(), "libchdb.so")
	require.NoError(t, os.WriteFile(notALibrary, []byte("half a download"), 0o600))

	damaged := t.TempDir()
	e := start(t, Config{Dir: damaged})
	fill(t, e.WriterDSN())
	e.Stop()
	require.NoError(t, os.WriteFile(filepath.Join(damaged, "data/metadata/logbay/lines.sql"), []byte("ATTACH nonsense"), 0o600))

	for name, tc := range map[string]struct {
		cfg  Config
		want string
	}{
		"missing library":  {Config{Dir: t.TempDir(), Library: notALibrary + ".gone"}, "There is no engine library at"},
		"broken library":   {Config{Dir: t.TempDir(), Library: notALibrary}, "is not a chDB library that this system can load"},
		"folder is a file": {Config{Dir: notALibrary}, "cannot write to"},
		"damaged metadata": {Config{Dir: damaged}, "lines.sql"},
	} {
		_, err := Start(t.Context(), tc.cfg)
		require.ErrorContains(t, err, tc.want, name)
		assert.NotContains(t, err.Error(), "\n", name)
	}
}
