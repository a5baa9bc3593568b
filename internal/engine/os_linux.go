package engine

import (
	"os"
	"os/exec"
	"syscall"
)

// selfCommand runs this very program, even after an upgrade has replaced its file. The
// kernel kills it when we die, which a busy or frozen engine cannot put off.
func selfCommand() (*exec.Cmd, error) {
	return &exec.Cmd{Path: "/proc/self/exe", SysProcAttr: &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}}, nil
}

// prepareChild names the process, which top would otherwise list as "exe".
func prepareChild() {
	_ = os.WriteFile("/proc/self/comm", []byte("logbay-engine"), 0) // only a courtesy
}
