//go:build !linux

package syslog

// Only Linux counts these for each socket.
func (datagrams) overflows() int64 { return 0 }
