package engine

import (
	"log/slog"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/creack/pty"
)

// exitWait is how long an engine gets to leave by itself. Killing it loses nothing,
// since what was acknowledged is already on disk.
const exitWait = 10 * time.Second

// process is one life of the engine.
type process struct {
	cmd      *exec.Cmd
	terminal *os.File
	output   *output
	// exited is closed once the process is gone and all its output has been read.
	exited chan struct{}
}

// spawn starts the child on a pseudo-terminal, without which one failed login aborts it.
func spawn(dir, library string, log *slog.Logger) (*process, error) {
	cmd, err := selfCommand()
	if err != nil {
		return nil, err
	}
	cmd.Args = []string{os.Args[0], childArgument, library}
	cmd.Dir = dir
	cmd.Env = []string{"AWS_EC2_METADATA_DISABLED=true"}
	p := &process{cmd: cmd, output: newOutput(log), exited: make(chan struct{})}

	started := make(chan error)
	go func() {
		// Linux kills the child when the thread that started it ends, and Go ends
		// threads, so this goroutine keeps its own for as long as the child lives.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		var err error
		p.terminal, err = pty.StartWithAttrs(cmd, nil, cmd.SysProcAttr)
		started <- err
		if err != nil {
			return
		}
		p.output.drain(p.terminal)
		_ = cmd.Wait() // status reports it
		_ = p.terminal.Close()
		close(p.exited)
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return p, nil
}

func (p *process) pid() int { return p.cmd.Process.Pid }

// status says how a process that has exited did so.
func (p *process) status() string { return p.cmd.ProcessState.String() }

func (p *process) stop() {
	_, _ = p.terminal.WriteString("exit\r") // fails only if the process is already gone
	select {
	case <-p.exited:
	case <-time.After(exitWait):
		p.kill()
	}
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // fails only if the process is already gone
	<-p.exited
}
