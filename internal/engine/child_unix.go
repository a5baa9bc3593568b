//go:build linux || darwin

package engine

import (
	"runtime"
	"syscall"

	"github.com/ebitengine/purego"
)

// runLibrary runs ClickHouse's command line from the library, until its prompt is left.
func runLibrary(path string, args []string) error {
	runtime.LockOSThread()
	syscall.Umask(0o077)
	prepareChild()

	library, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_GLOBAL)
	if err != nil {
		return err
	}
	entry, err := purego.Dlsym(library, "chdb_query_cmdline")
	if err != nil {
		return err
	}
	var run func(argc int32, argv **byte) uintptr
	purego.RegisterFunc(&run, entry)

	argv, err := syscall.SlicePtrFromStrings(args)
	if err != nil {
		return err
	}
	run(int32(len(args)), &argv[0])
	runtime.KeepAlive(argv)
	return nil
}
