package engine

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// parent is a separate process that owns an engine. See runParent.
type parent struct {
	*exec.Cmd
	stdout io.Reader
}

func startParent(t *testing.T, dir string) parent {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0], parentArgument, dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Env = append(os.Environ(), "LOGBAY_SECRET=private")
	cmd.Stderr = os.Stderr
	_, err := cmd.StdinPipe()
	require.NoError(t, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	return parent{cmd, stdout}
}

func (p parent) engine(t *testing.T) (pid int, dsn string) {
	t.Helper()
	_, err := fmt.Fscanln(p.stdout, &pid, &dsn)
	require.NoError(t, err)
	require.Positive(t, pid)
	return pid, dsn
}

// hasState reads a state letter of ps. A process that is gone counts as Z, for zombie.
func hasState(pid int, state string) bool {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return state == "Z"
	}
	return strings.Contains(string(status), "State:\t"+state)
}

func TestEngineDiesWithItsParent(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(t *testing.T, pid int, dsn string){
		"idle": func(*testing.T, int, string) {},
		"busy": func(t *testing.T, _ int, dsn string) {
			go func() {
				_ = execute(t, dsn, "SELECT sum(sleepEachRow(1)) FROM system.numbers SETTINGS max_block_size = 1")
			}()
			eventually(t, "the query runs", func() bool { return ask(t, dsn, "SELECT count() FROM system.processes") == "2" })
		},
		"frozen": func(t *testing.T, pid int, _ string) {
			require.NoError(t, syscall.Kill(pid, syscall.SIGSTOP))
			eventually(t, "the engine is frozen", func() bool { return hasState(pid, "T") })
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			p := startParent(t, dir)
			pid, dsn := p.engine(t)
			fill(t, dsn)
			prepare(t, pid, dsn)

			require.NoError(t, p.Process.Kill())
			requireFilled(t, start(t, Config{Dir: dir}).ReaderDSN())
			eventually(t, "the old engine is gone", func() bool { return hasState(pid, "Z") })
		})
	}
}

func TestEngineIsApartFromItsParentsTerminalAndEnvironment(t *testing.T) {
	t.Parallel()
	p := startParent(t, t.TempDir())
	pid, dsn := p.engine(t)

	require.NoError(t, syscall.Kill(-p.Process.Pid, syscall.SIGINT)) // as a terminal sends Ctrl-C
	after, _ := p.engine(t)
	require.Equal(t, pid, after)
	fill(t, dsn)
	group, err := syscall.Getpgid(pid)
	require.NoError(t, err)
	require.NotEqual(t, p.Process.Pid, group)

	environment, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	require.NoError(t, err)
	require.Equal(t, "AWS_EC2_METADATA_DISABLED=true\x00", string(environment))
}

func TestEngineOutlivesTheThreadThatStartedIt(t *testing.T) {
	t.Parallel()
	cfg := Config{Dir: t.TempDir()}
	var e *Engine
	var err error
	var pid int
	thread := make(chan int)
	var startOnDoomedThread func()
	startOnDoomedThread = func() {
		runtime.LockOSThread() // never unlocked, so the thread ends with the goroutine
		if syscall.Gettid() == os.Getpid() {
			// Go never ends the main thread: occupy it, and use another.
			defer runtime.UnlockOSThread()
			go startOnDoomedThread()
			<-t.Context().Done()
			return
		}
		if e, err = Start(t.Context(), cfg); err == nil {
			pid = e.PID()
		}
		thread <- syscall.Gettid()
	}
	go startOnDoomedThread()
	id := <-thread
	require.NoError(t, err)
	defer e.Stop()

	eventually(t, "the thread has ended", func() bool { return hasState(id, "Z") })
	fill(t, e.WriterDSN())
	require.Equal(t, pid, e.PID())
}
