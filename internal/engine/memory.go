package engine

import (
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
