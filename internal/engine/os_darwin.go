package engine

import (
	"os"
	"os/exec"
	"syscall"
	"time"
)

func selfCommand() (*exec.Cmd, error) {
	path, err := os.Executable()
	return &exec.Cmd{Path: path, SysProcAttr: &syscall.SysProcAttr{Setsid: true, Setctty: true}}, err
}

// prepareChild stands in for Linux's parent-death signal, in case the engine is too
// busy to heed the terminal's hang-up. That hang-up also wakes a frozen one.
func prepareChild() {
	const launchd = 1 // adopts every orphan
	go func() {
		for os.Getppid() != launchd {
			time.Sleep(time.Second)
		}
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
	}()
}
