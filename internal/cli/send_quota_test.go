package cli_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSendLosesNoLineToAQuota(t *testing.T) {
	b := newBay(t)
	cache := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", cache)
	t.Setenv("HOME", cache)
	setQuota := func(quota int) {
		b.admin.Call(t, http.MethodPut, "/tables/logs/limits", map[string]any{"domain_quotas": map[string]int{"noisy": quota}}).Want(t, http.StatusOK)
	}
	heldFiles := func() (paths []string) {
		require.NoError(t, filepath.WalkDir(cache, func(path string, entry os.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				paths = append(paths, path)
			}
			return err
		}))
		return paths
	}
	setQuota(1)
	b.admin.Ingest(t, "logs", `{"domain":"noisy","msg":"first"}`)

	for _, tc := range []struct{ name, input, held, stored, rejected string }{
		{"a.csv", "Title\ndomain,msg\nnoisy,\"a\nb\"\n\nquiet,c\nnoisy,d\n", "domain,msg\nnoisy,\"a\nb\"\nnoisy,d\n", "c", ""},
		{"b.json", `[{"domain":"quiet","msg":"e"},7,{"domain":"noisy","msg":"f"}]`, `{"domain":"noisy","msg":"f"}` + "\n", "e", "not a JSON object"},
		{"c.json", "{broken\n" + `{"domain":"noisy","msg":"g"}`, `{"domain":"noisy","msg":"g"}` + "\n", "", "c.json: line 1: "},
	} {
		before := len(b.rows())
		got := b.run("", "send", "--retry-for", "1ms", b.file(tc.name, tc.input))
		require.Error(t, got.err)
		assert.Equal(t, tc.stored, strings.Join(messages(b.rows())[before:], " "))
		files := heldFiles()
		require.Len(t, files, 1)
		held, err := os.ReadFile(files[0])
		require.NoError(t, err)
		assert.Equal(t, tc.held, string(held))
		assert.Contains(t, got.stderr, "can be found in "+files[0])
		assert.Contains(t, got.stderr, tc.rejected)
		require.NoError(t, os.Remove(files[0]))
	}

	var calls atomic.Int32
	front := b.proxy(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if calls.Add(1) == 2 {
			setQuota(1000)
		}
		server.ServeHTTP(w, r)
	})
	before := len(b.rows())
	got := b.run("", "send", "--url", front, "--retry-for", "200ms", b.file("noisy", "h\n"+`{"domain":"quiet","msg":"i"}`+"\nj\n"))
	require.NoError(t, got.err)
	assert.Contains(t, got.stdout, "Sent 3 lines")
	rows := b.rows()[before:]
	assert.Equal(t, []string{"i", "h", "j"}, messages(rows))
	assert.Equal(t, "noisy", rows[2].Domain)
	assert.Empty(t, heldFiles())
}
