package ingest

import (
	"sync"

	"golang.org/x/sync/semaphore"
)

const (
	// Each size of chunk is four times the one before, from leastChunkBytes up to chunkBytes.
	chunkSizes      = 4
	leastChunkBytes = chunkBytes >> (2 * (chunkSizes - 1))
)

// chunkStore lends chunks. The smallest are part of a request's own share, and the others count against the memory.
// Each size has its own pool, or a request for a few lines could sit on the buffers of the largest.
type chunkStore struct {
	memory *semaphore.Weighted
	spare  [chunkSizes]sync.Pool
}

func bytesOfSize(size int) int { return leastChunkBytes << (2 * size) }

// take returns the largest chunk, up to that size, for which there is room. There is none while a request waits to get in.
func (s *chunkStore) take(size int) *chunk {
	for size > 0 && !s.memory.TryAcquire(int64(bytesOfSize(size))) {
		size--
	}
	return s.fromPool(size)
}

func (s *chunkStore) fromPool(size int) *chunk {
	if c, ok := s.spare[size].Get().(*chunk); ok {
		return c
	}
	return &chunk{index: map[fieldKey]int32{}, sizeClass: size}
}

// enlarge moves a chunk's lines into the buffers of the next size, if there is one and there is room for it.
func (s *chunkStore) enlarge(c *chunk) bool {
	if c.sizeClass == chunkSizes-1 || !s.memory.TryAcquire(int64(bytesOfSize(c.sizeClass+1))) {
		return false
	}
	other := s.fromPool(c.sizeClass + 1)
	growth := max(1, float64(bytesOfSize(other.sizeClass))/float64(c.size()))
	c.text, other.text = moved(c.text, other.text, growth), c.text
	c.lines, other.lines = moved(c.lines, other.lines, growth), c.lines
	c.cells, other.cells = moved(c.cells, other.cells, growth), c.cells
	c.sizeClass, other.sizeClass = other.sizeClass, c.sizeClass
	s.giveBack(other)
	return true
}

// moved copies items into spare or, if that is new, into a slice that need not grow again and again.
func moved[T any](items, spare []T, growth float64) []T {
	if cap(spare) == 0 {
		spare = make([]T, 0, int(1.05*growth*float64(len(items))))
	}
	return append(spare, items...)
}

func (s *chunkStore) giveBack(c *chunk) {
	if c.sizeClass > 0 {
		s.memory.Release(int64(bytesOfSize(c.sizeClass)))
	}
	if cap(c.text) <= 2*bytesOfSize(c.sizeClass) { // a long line may have stretched it
		c.reset()
		s.spare[c.sizeClass].Put(c)
	}
}
