package engine

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASmallMemoryLeavesThePortalItsRoom(t *testing.T) {
	const mebibyte = 1 << 20
	for shared, want := range map[uint64]uint64{512: 256, 1024: 512, 2048: 1280, 10240: 7168} {
		assert.Equal(t, want*mebibyte, shareOf(shared*mebibyte), "of %d MiB", shared)
	}
}
