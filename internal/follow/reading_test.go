//go:build unix

package follow

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const trace = "2027-01-04 10:00:00 ERROR failed\njava.io.IOException: closed\n\tat a.B.c(B.java:1)\n\tat a.B.d(B.java:2)"

func TestNeitherALineNorAStackTraceIsSentInParts(t *testing.T) {
	r := newRig(t, "app.log")
	for _, char := range trace + "\n" + trace + "\nhalf" {
		r.write("app.log", string(char))
		r.step(0)
	}
	assert.Equal(t, []string{trace}, r.messages())
	r.settle()
	r.kill()
	r.write("app.log", " a line\n")
	r.settle()
	assert.Equal(t, []string{trace, trace, "half a line"}, r.messages())
}

func TestABacklogIsCutBetweenEntriesAndNoLongLineIsLost(t *testing.T) {
	r := newRig(t, "app.log")
	const traces = 3 * windowBytes / len(trace)
	long, tooLong := strings.Repeat("x", 2*windowBytes), strings.Repeat("y", maxWindowBytes+5)
	r.write("app.log", strings.Repeat(trace+"\n", traces)+long+"\n"+tooLong+"\nlast\n")
	r.settle()
	got := r.messages()
	require.Len(t, got, traces+4)
	for _, message := range got[:traces] {
		require.Equal(t, trace, message)
	}
	assert.True(t, long == got[traces] && tooLong == got[traces+1]+got[traces+2] && got[traces+3] == "last")
}

func TestEachBatchOfCSVHasTheHeaderAndJSONIsNotCutInsideAnObject(t *testing.T) {
	r := newRig(t, "*")
	r.write("a.csv", "\ufeffmessage,user\r\none,ann\r\n\"two\n")
	r.write("b.json", "{\n  \"message\": \"three\",\n")
	r.step(0)
	r.kill()
	r.write("a.csv", "lines\",bo\r\n")
	r.write("b.json", "  \"user\": \"cy\"\n}\n")
	r.settle()
	users := map[string]string{}
	for _, l := range r.lines {
		users[l.message] = l.fields["user"]
	}
	assert.Equal(t, map[string]string{"one": "ann", "two\nlines": "bo", "three": "cy"}, users)
}

func TestPatternsFindNewFilesOnceAndLeaveOutWhatIsNoLog(t *testing.T) {
	r := newRig(t, "**/*", "a/*.log")
	r.cfg.Exclude = []string{"debug*"}
	r.settle()
	r.write("a/one.log", "same\n")
	r.write("a/b/two.log", "same\n")
	r.write("a/debug.log", "left out\n")
	r.write("wtmp", "\x07\x00\x00\x00pts/0\n")
	r.write("old", "packed long ago\n")
	r.compress("old")
	r.remove("old")
	require.NoError(t, os.Symlink(r.path("a/one.log"), r.path("link.log")))
	require.NoError(t, os.Symlink(r.folder, r.path("a/circle")))
	r.settle()
	assert.Equal(t, []string{"same", "same"}, r.messages())
	assert.Contains(t, r.notices, r.path("wtmp")+" is left out, as it is not UTF-8 text.")
}

func TestPositionsOutlastARunWithOtherPatterns(t *testing.T) {
	r := newRig(t)
	r.write("a[1].log", "a\n")
	r.write("b.log", "b\n")
	for _, name := range []string{"a[1].log", "b.log", "*.log"} {
		r.cfg.Patterns = []string{r.path(name)}
		r.settle()
		r.kill()
	}
	assert.Equal(t, []string{"a", "b"}, r.messages())
}

func TestEveryFileGetsItsTurnOnceTheServerIsBack(t *testing.T) {
	r := newRig(t, "*.log")
	for n := range 100 {
		r.write(fmt.Sprint(n, ".log"), "line\n")
	}
	r.down = true
	r.step(entryDelay)
	r.down = false
	r.settle()
	assert.Len(t, r.lines, 100)
}

func TestAStartThatCannotWorkSaysWhy(t *testing.T) {
	r := newRig(t, "*.log")
	r.step(0)
	damaged := t.TempDir()
	require.NoError(t, os.WriteFile(damaged+"/positions.jsonl", []byte(`{"offset":-1}`), 0o600))
	for says, cfg := range map[string]Config{
		"Another agent":      r.cfg,
		"is a folder":        {Patterns: []string{r.folder}},
		"not a plain file":   {Patterns: []string{os.DevNull}},
		"is not closed":      {Patterns: []string{"[a"}},
		"Delete it":          {State: damaged},
		"cannot be kept":     {State: damaged + "/positions.jsonl"},
		"{a\" has a bracket": {Exclude: []string{"{a"}},
	} {
		assert.ErrorContains(t, Run(t.Context(), cfg), says)
	}
}
