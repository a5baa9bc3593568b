//go:build !linux

package engine

// Only Linux lets one process set the priority of another's threads.
func (*process) yieldMerges(int) {}
