package cli

import (
	"bytes"
	"io"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSpoolMovesToAFileAndRemovesIt(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	var s spool
	var want []byte
	for _, part := range [][]byte{[]byte("first"), make([]byte, spoolMemoryBytes), []byte("last")} {
		_, err := s.Write(part)
		require.NoError(t, err)
		want = append(want, part...)
	}
	assert.Empty(t, s.memory)
	got, err := io.ReadAll(s.reader())
	require.NoError(t, err)
	assert.True(t, bytes.Equal(want, got))

	s.discard()
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, left)
}
