package apptest

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ClickHouse/ch-go/compress"
	"github.com/stretchr/testify/require"
)

// FilesHolding lists the files under a folder whose name or content holds some text,
// in any letter case, also inside the blocks that ClickHouse compresses.
func FilesHolding(t testing.TB, folder, text string) (found []string) {
	t.Helper()
	holds := func(content []byte) bool {
		return bytes.Contains(bytes.ToLower(content), []byte(strings.ToLower(text)))
	}
	require.NoError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && entry.Type().IsRegular() {
			content, err = os.ReadFile(path)
		}
		if errors.Is(err, fs.ErrNotExist) { // the engine has just removed it
			return nil
		}
		if holds([]byte(path)) || holds(content) || holds(unpackBlocks(content)) {
			found = append(found, path)
		}
		return err
	}))
	return found
}

// unpackBlocks looks for a block at every offset, since one file may pack several others.
// A block is a checksum, a method, its size from the method on, its unpacked size, and its data.
func unpackBlocks(content []byte) (plain []byte) {
	const checksumBytes, headerBytes, lz4, zstd = 16, 9, 0x82, 0x90
	for at := checksumBytes; at+headerBytes <= len(content); at++ {
		if content[at] != lz4 && content[at] != zstd {
			continue
		}
		size, plainSize := int(binary.LittleEndian.Uint32(content[at+1:])), binary.LittleEndian.Uint32(content[at+5:])
		if size < headerBytes || at+size > len(content) || plainSize > 16<<20 {
			continue
		}
		block := make([]byte, plainSize)
		if _, err := io.ReadFull(compress.NewReader(bytes.NewReader(content[at-checksumBytes:at+size])), block); err == nil {
			plain = append(plain, block...)
		}
	}
	return plain
}
