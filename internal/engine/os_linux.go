package engine

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// selfCommand runs this very program, even after an upgrade has replaced its file. The
// kernel kills it when we die, which a busy or frozen engine cannot put off.
// It has its own process group, out of reach of Ctrl-C, but stays in our session: Linux shares
// the processors between sessions first, so the merges' low priority would not yield to us.
func selfCommand() (*exec.Cmd, error) {
	return &exec.Cmd{Path: "/proc/self/exe", SysProcAttr: &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}}, nil
}

// prepareChild names the process, which top would otherwise list as "exe", and lets go of the user's terminal.
func prepareChild() {
	_ = os.WriteFile("/proc/self/comm", []byte("logbay-engine"), 0) // only a courtesy
	if terminal, err := os.Open("/dev/tty"); err == nil {
		_ = unix.IoctlSetInt(int(terminal.Fd()), unix.TIOCNOTTY, 0) // fails only if there is none
		_ = terminal.Close()
	}
}
