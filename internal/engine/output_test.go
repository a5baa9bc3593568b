package engine

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func drained(terminal string) (logged string, last problem) {
	var log strings.Builder
	o := newOutput(slog.New(slog.NewTextHandler(&log, nil)))
	o.drain(strings.NewReader(terminal))
	return log.String(), o.lastProblem()
}

func logLine(level, text string) string {
	return "2027.01.04 10:00:00.123456 [ \x1b[1;38;2;1;2;3m42\x1b[0m ] {} <\x1b[1;31m" + level + "\x1b[0m> " + text + "\r\n"
}

func TestOutputKeepsProblemsAndDropsNoise(t *testing.T) {
	logged, last := drained(
		"\x1b[1G:) " + logLine("Error", "MergeTask: Code: 243. DB::Exception: No space\a, Stack trace (when copying this message):") +
			"0. DB::Exception::Exception() @ 0x1\r\n" +
			logLine("Warning", "BackgroundSchedulePool/BgStrmSchPool: Temporarily pause scheduling of tasks with id 1") +
			logLine("Error", "executeQuery: Code: 394. Query was cancelled (in query: SELECT 'private')"))
	assert.Equal(t, problem{"MergeTask: Code: 243. DB::Exception: No space", 243}, last)
	assert.Equal(t, 1, strings.Count(logged, "\n"))
	assert.Contains(t, logged, last.text)
}

func TestOutputGivesTheCauseOfACrashEvenInAFlood(t *testing.T) {
	logged, last := drained(strings.Repeat(logLine("Warning", "Merge: slow"), 2*logBurst) +
		logLine("Fatal", "ClientBase: Received signal 11") + logLine("Fatal", "ClientBase: 4. ? @ 0x20daae44"))
	assert.Equal(t, "ClientBase: Received signal 11", last.text)
	assert.Contains(t, logged, `signal 11`)
	assert.Contains(t, logged, "skipped_before=")
}

func TestOutputIsBounded(t *testing.T) {
	logged, last := drained(strings.Repeat(logLine("Warning", "Merge: "+strings.Repeat("x", 3*maxLineBytes)), 10*logBurst) +
		"Code: 76. the end\r\n")
	assert.Less(t, len(logged), 2*logBurst*maxLineBytes)
	assert.Equal(t, 76, last.code, "reading goes on after long lines")
}
