//go:build linux || darwin

package engine

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

// fakeNPM makes PATH hold only an npm that runs script, and returns a file of its calls.
func fakeNPM(t *testing.T, script string) (calls string) {
	t.Helper()
	bin := t.TempDir()
	calls = filepath.Join(bin, "calls")
	text := fmt.Sprintf("#!/bin/sh\nPATH=/usr/bin:/bin\necho \"$1 $2\" >> '%s'\n%s\n", calls, script)
	require.NoError(t, os.WriteFile(filepath.Join(bin, "npm"), []byte(text), 0o700))
	t.Setenv("PATH", bin)
	return calls
}

// publish returns a release, and the script by which npm delivers it.
func publish(t *testing.T, names ...string) (release, string) {
	t.Helper()
	var archive bytes.Buffer
	compressed := gzip.NewWriter(&archive)
	entries := tar.NewWriter(compressed)
	for _, name := range names {
		require.NoError(t, entries.WriteHeader(&tar.Header{Name: "package/" + name, Size: int64(len(name))}))
		_, err := io.WriteString(entries, name)
		require.NoError(t, err)
	}
	require.NoError(t, entries.Close())
	require.NoError(t, compressed.Close())
	path := filepath.Join(t.TempDir(), "archive")
	require.NoError(t, os.WriteFile(path, archive.Bytes(), 0o600))
	sum := sha512.Sum512(archive.Bytes())
	return release{"test", "sha512-" + base64.StdEncoding.EncodeToString(sum[:])},
		fmt.Sprintf("cp '%s' chdb-lib-test-%s.tgz", path, libraryVersion)
}

func requireContent(t *testing.T, path, want string) {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, want, string(content))
}

func TestManyInstallersDownloadOnce(t *testing.T) {
	r, script := publish(t, "index.js", libraryFile)
	calls := fakeNPM(t, "sleep 0.2; "+script)
	dir := t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "download", "left by a killed download"), 0o700))

	var progress syncBuffer
	var installers errgroup.Group
	for range 5 {
		installers.Go(func() error {
			_, err := r.install(t.Context(), dir, &progress)
			return err
		})
	}
	require.NoError(t, installers.Wait())
	requireContent(t, calls, "pack @chdb/lib-test@"+libraryVersion+"\n")
	assert.Contains(t, progress.String(), "Downloading")
	assert.NoDirExists(t, filepath.Join(dir, "download"))

	t.Setenv("PATH", t.TempDir())
	library, err := r.install(t.Context(), dir, io.Discard)
	require.NoError(t, err, "npm is not needed again")
	requireContent(t, library, libraryFile)
}

func TestFailedDownloadsAreExplainedAndLeaveNothing(t *testing.T) {
	good, _ := publish(t, libraryFile)
	_, tampered := publish(t, libraryFile, "extra")
	hollow, deliverHollow := publish(t, "index.js")
	for name, tc := range map[string]struct {
		release      release
		script, want string
	}{
		"no npm":     {good, "", "needs npm once"},
		"npm fails":  {good, "echo 'npm error code ENOTFOUND' >&2; echo 'npm error more' >&2; exit 1", "(npm error code ENOTFOUND)"},
		"npm is mum": {good, "exit 3", "(exit status 3)"},
		"bad hash":   {good, tampered, "does not have the expected hash"},
		"no library": {hollow, deliverHollow, "look for libchdb.so in the archive"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("PATH", t.TempDir())
			if tc.script != "" {
				fakeNPM(t, tc.script)
			}
			dir := t.TempDir()
			_, err := tc.release.install(t.Context(), dir, io.Discard)
			require.ErrorContains(t, err, tc.want)
			assert.NotContains(t, err.Error(), "\n")
			assert.NoFileExists(t, filepath.Join(dir, libraryFile))
			assert.NoDirExists(t, filepath.Join(dir, "download"))
		})
	}
}

func TestLibraryIsFoundByNameThenBesideTheExecutableThenInTheCache(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	executable, err := os.Executable()
	require.NoError(t, err)
	r, err := releaseFor(runtime.GOOS, runtime.GOARCH)
	require.NoError(t, err)

	for _, tc := range []struct {
		dir   string
		named bool
	}{
		{dir: filepath.Join(cache, "logbay", "chdb-"+r.platform+"-"+libraryVersion)},
		{dir: filepath.Dir(executable)},
		{dir: t.TempDir(), named: true},
	} {
		want, named := filepath.Join(tc.dir, libraryFile), ""
		require.NoError(t, os.MkdirAll(tc.dir, 0o700))
		file, err := os.OpenFile(want, os.O_CREATE|os.O_EXCL, 0o600)
		require.NoError(t, err)
		require.NoError(t, file.Close())
		t.Cleanup(func() { _ = os.Remove(want) })
		if tc.named {
			t.Chdir(tc.dir)
			named = libraryFile
		}
		got, err := FindLibrary(t.Context(), named, nil)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}

func TestOtherPlatformsArePointedToAServer(t *testing.T) {
	_, err := releaseFor("windows", "amd64")
	require.ErrorContains(t, err, "--clickhouse")
	require.ErrorContains(t, err, "docker-compose")
}
