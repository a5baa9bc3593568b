//go:build unix

package follow

import (
	"io/fs"
	"syscall"
)

const canFollow = true

// identityOf names a file for as long as it is open. Only the inode is worth saving, as a reboot can renumber devices.
func identityOf(info fs.FileInfo) identity {
	stat := info.Sys().(*syscall.Stat_t)
	return identity{device: uint64(stat.Dev), inode: stat.Ino} //nolint:unconvert // the type differs between systems
}

func isDeleted(info fs.FileInfo) bool { return info.Sys().(*syscall.Stat_t).Nlink == 0 }
