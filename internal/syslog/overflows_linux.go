package syslog

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

func (d datagrams) overflows() int64 {
	var memory [unix.SK_MEMINFO_VARS]uint32
	size := uint32(unsafe.Sizeof(memory))
	if raw, err := d.SyscallConn(); err == nil {
		// A closed socket leaves the counts at zero.
		_ = raw.Control(func(fd uintptr) {
			_, _, _ = unix.Syscall6(unix.SYS_GETSOCKOPT, fd, unix.SOL_SOCKET, unix.SO_MEMINFO, uintptr(unsafe.Pointer(&memory)), uintptr(unsafe.Pointer(&size)), 0)
		})
	}
	return int64(memory[unix.SK_MEMINFO_DROPS])
}
