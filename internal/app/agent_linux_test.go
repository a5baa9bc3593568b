package app_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// rotatingLog writes numbered lines until stop is set, and rotates them by renaming or by copying and truncating.
func rotatingLog(t *testing.T, path string, copies bool, stop *atomic.Bool) (written int) {
	for rotation := 1; !stop.Load(); rotation++ {
		file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
		if !assert.NoError(t, err) {
			return written
		}
		log := func(lines int) {
			for range lines {
				fmt.Fprintf(file, `{"n":%d,`, written)
				fmt.Fprintln(file, `"msg":"in two writes"}`)
				written++
			}
			time.Sleep(30 * time.Millisecond)
		}
		for range 10 {
			log(10)
		}
		if rotated := fmt.Sprint(path, ".", rotation); copies {
			text, err := os.ReadFile(path)
			assert.NoError(t, err)
			assert.NoError(t, os.WriteFile(rotated, text, 0o600))
			assert.NoError(t, file.Truncate(0))
		} else {
			assert.NoError(t, os.Rename(path, rotated))
			log(3) // before the program hears of it
		}
		file.Close()
	}
	return written
}

func TestKillsOfTheAgentAndTheServerDuringRotationLoseNothingAndDoubleNothing(t *testing.T) {
	in, admin := withTable(t)
	folder, state := t.TempDir(), t.TempDir()
	var agent *exec.Cmd
	startAgent := func() {
		agent = exec.Command(os.Args[0], asLogbay, "send", "--follow", "--url", "http://"+in.address, "--token", admin.Token,
			"--table", "logs", "--state", state, "--host", fmt.Sprint("pod-", rand.Int()), filepath.Join(folder, "*.log"))
		agent.Stderr = t.Output()
		require.NoError(t, agent.Start())
	}
	kill := func(process *exec.Cmd) {
		_ = process.Process.Kill()
		_ = process.Wait()
	}
	positions := func() string {
		text, _ := os.ReadFile(filepath.Join(state, "positions.jsonl"))
		return string(text)
	}
	awaitNewPositions := func() {
		before := positions()
		require.Eventually(t, func() bool { return positions() != before }, time.Minute, time.Millisecond)
	}
	names := []string{"renamed.log", "truncated.log"}
	for _, name := range names {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), nil, 0o600))
	}
	startAgent()
	defer func() { kill(agent) }()
	require.Eventually(t, func() bool { return positions() != "" }, time.Minute, time.Millisecond)

	var stop atomic.Bool
	var writing sync.WaitGroup
	var written [2]int
	defer writing.Wait()
	defer stop.Store(true)
	for i, name := range names {
		writing.Go(func() { written[i] = rotatingLog(t, filepath.Join(folder, name), i == 1, &stop) })
	}
	// Positions are saved just before batches are sent, so these kills find some on their way.
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 12 {
		awaitNewPositions()
		time.Sleep(time.Duration(random.IntN(40)) * time.Millisecond)
		if round%4 == 3 {
			kill(in.process)
			in.start()
		} else {
			kill(agent)
			time.Sleep(time.Duration(random.IntN(700)) * time.Millisecond)
			startAgent()
		}
	}
	stop.Store(true)
	writing.Wait()

	for i, name := range names {
		var rows []map[string]any
		distinct := map[any]bool{}
		for deadline := time.Now().Add(2 * time.Minute); len(distinct) < written[i] && time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
			rows = admin.AllRows(t, "logs", "domain="+name, "limit", "10000")
			for _, row := range rows {
				distinct[row["n"]] = true
			}
		}
		assert.Equal(t, written[i], len(distinct), "%s lost lines", name)
		assert.Equal(t, written[i], len(rows), "%s has doubled lines", name)
	}
	require.NoError(t, agent.Process.Signal(os.Interrupt))
	require.NoError(t, agent.Wait())
	assert.Equal(t, written[0]+written[1], admin.Search(t, "logs", "").Total)
}
