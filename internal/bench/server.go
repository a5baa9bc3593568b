package bench

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	pollInterval = 50 * time.Millisecond
	// startWait leaves time for Logbay to download its engine.
	startWait = 10 * time.Minute
	stopWait  = time.Minute
)

// launch says how to start a system under test.
type launch struct {
	name, executable string
	args             func(dataDir, address string) []string
	env              []string
	readyPath        string
}

// server is a running system under test.
type server struct {
	client
	name, dataDir string
	pid           int
	// stop returns once it has exited.
	stop func()
}

// start runs the system on a loopback port, with its data and its log in dir.
func (l launch) start(ctx context.Context, dir string) (*server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := listener.Addr().String()
	listener.Close()
	logFile, err := os.Create(filepath.Join(dir, l.name+".log"))
	if err != nil {
		return nil, err
	}
	defer logFile.Close()

	s := &server{client: newClient("http://" + address), name: l.name, dataDir: filepath.Join(dir, l.name)}
	running, interrupt := context.WithCancel(ctx)
	cmd := exec.CommandContext(running, l.executable, l.args(s.dataDir, address)...)
	cmd.Env = append(plainEnvironment(), l.env...)
	cmd.Stdout, cmd.Stderr = logFile, logFile
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = stopWait
	if err := cmd.Start(); err != nil {
		interrupt()
		return nil, err
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // an early exit shows in its log, or as a failed request
		interrupt()
		close(exited)
	}()
	s.pid = cmd.Process.Pid
	s.stop = func() {
		s.http.CloseIdleConnections()
		interrupt()
		<-exited
	}

	err = poll(running, pollInterval/10, startWait, func() (bool, error) {
		_, err := s.do(running, request{method: http.MethodGet, path: l.readyPath})
		return err == nil, nil
	})
	if err != nil {
		s.stop()
		output, _ := os.ReadFile(logFile.Name())
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%s did not start; its log ends:\n%s", l.name, output[max(0, len(output)-2000):]))
	}
	return s, nil
}

// plainEnvironment leaves out the caller's own Logbay settings, which could send the benchmark to a real database.
func plainEnvironment() []string {
	return slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "LOGBAY_") })
}

// poll calls done until it says so or fails, or the limit passes.
func poll(ctx context.Context, interval, limit time.Duration, done func() (bool, error)) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(interval):
		}
	}
}
