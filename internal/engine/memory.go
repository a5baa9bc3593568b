package engine

import (
	"cmp"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/pbnjay/memory"
)

// availableMemory is the machine's memory, or its container's limit if that is lower.
func availableMemory() uint64 {
	total := memory.TotalMemory()
	if limit, err := memlimit.FromCgroup(); err == nil {
		return min(total, limit)
	}
	return total
}

// shareOf is the engine's part of some memory, or of the machine's if that is 0.
func shareOf(shared uint64) uint64 {
	// The cap is soft and leaves out the engine's code. The portal and the page cache need room too.
	const reserve = 768 << 20
	shared = cmp.Or(shared, availableMemory())
	return max(shared/2, min(shared/10*7, shared-min(shared, reserve)))
}
