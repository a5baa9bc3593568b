package views

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
)

func stackOf(format string, frames int) (text string) {
	for i := range frames {
		text += strings.ReplaceAll(format, "#", fmt.Sprint(i))
	}
	return text
}

func TestStackTracesFoldButTheirCausesStay(t *testing.T) {
	for name, tc := range map[string]struct{ text, want string }{
		"Java": {
			"Boom: a\n" + stackOf("\tat a.B.f#(B.java:1)\n", 5) + "Caused by: Root\n" + stackOf("\tat c.D.g#(D.java:2)\n", 2) + "\t... 4 more",
			"Boom: a\n\tat a.B.f0(B.java:1)\n[4]Caused by: Root\n\tat c.D.g0(D.java:2)\n[2]",
		},
		"Python": {
			"Traceback (most recent call last):\n" + stackOf("  File \"a.py\", line #, in f\n    f()\n    ^^^\n", 4) + "KeyError: 'x'",
			"Traceback (most recent call last):\n[3]  File \"a.py\", line 3, in f\n    f()\n    ^^^\nKeyError: 'x'",
		},
		"Go": {
			"panic: nil\n\ngoroutine 1 [running]:\n" + stackOf("main.f#(0x1)\n\t/app/main.go:7 +0x1d\n", 3) + "created by main.main\n\t/app/main.go:9\nexit status 2",
			"panic: nil\n\ngoroutine 1 [running]:\nmain.f0(0x1)\n\t/app/main.go:7 +0x1d\n[3]exit status 2",
		},
		"Node": {
			"TypeError: x\n" + stackOf("    at f# (/a.js:1:2)\n", 3) + "  [cause]: Error: y",
			"TypeError: x\n    at f0 (/a.js:1:2)\n[2]  [cause]: Error: y",
		},
		".NET": {
			"A: a\r\n ---> B: b\r\n" + stackOf("   at N.C.M#()\r\n--- End of stack trace from previous location ---\r\n", 2) + "   --- End of inner exception stack trace ---",
			"A: a\r\n ---> B: b\r\n   at N.C.M0()\r\n[3]   --- End of inner exception stack trace ---",
		},
		"one frame is not worth a fold": {"E\n at a\n at b", "E\n at a\n at b"},
		"prose":                         {"we met\nat noon\nat home\nat last\n  and left", "we met\nat noon\nat home\nat last\n  and left"},
		"a wanted frame":                {"E\n at a\n at b\n at c\n at wanted\n at d\n at e", "E\n at a\n[2] at wanted\n[2]"},
	} {
		var got string
		for _, stretch := range foldStacks(tc.text, 1, func(frame string) bool { return strings.Contains(frame, "wanted") }) {
			if stretch.frames > 0 {
				stretch.text = fmt.Sprintf("[%d]", stretch.frames)
			}
			got += stretch.text
		}
		assert.Equal(t, tc.want, got, name)
	}
}

func TestARowShowsARootCauseThatLiesFarDown(t *testing.T) {
	message := "Boom\n" + stackOf("\tat com.example.shop.Checkout.step#(Checkout.java:1)\n", 900) + "Caused by: disk full"
	html := renderedHTML(t, SearchRows(searchFinding(t, "step450", record.Record{Message: message})))
	assert.Contains(t, html, "Caused by: disk full")
	assert.Contains(t, html, "<mark>step450</mark>")
	assert.Contains(t, html, "449 more frames")
	assert.NotContains(t, html, "step451")
}

func TestJSONIsIndentedWhereverItStands(t *testing.T) {
	deep := strings.Repeat(`{"a":`, 100) + "1" + strings.Repeat("}", 100)
	for text, want := range map[string]string{
		`[main] sent {"b":9007199254740993,"a":"}\u00e9"} in 3ms`: "[main] sent {\n  \"b\": 9007199254740993,\n  \"a\": \"}\\u00e9\"\n} in 3ms",
		`[{"a":[]}] {x} {"b":1}`:                                  "[\n  {\n    \"a\": []\n  }\n] {x} {\n  \"b\": 1\n}",
		`ids [1,2] {}`:                                            `ids [1,2] {}`,
		`cut {"a":{"b":1},"c`:                                     `cut {"a":{"b":1},"c`,
		deep:                                                      deep,
	} {
		assert.Equal(t, want, indentJSON(text))
	}
}

func FuzzLayingOutLosesNoText(f *testing.F) {
	f.Add("E {\"a\":[1,{}]} [\n\tat a\n\tat b\n\tat c\n  File \"x\"\n    y\nf()\n\ta.go:1 +0x2")
	f.Fuzz(func(t *testing.T, text string) {
		var joined string
		for _, stretch := range foldStacks(text, 1, func(string) bool { return false }) {
			joined += stretch.text
		}
		require.Equal(t, text, joined)
		noSpace := strings.NewReplacer(" ", "", "\n", "", "\t", "", "\r", "")
		require.Equal(t, noSpace.Replace(text), noSpace.Replace(indentJSON(text)))
	})
}

func TestOnlyARealSpikeIsPointedOut(t *testing.T) {
	for name, tc := range map[string]struct {
		errors, others []uint64
		want           string
	}{
		"errors under a steady total": {[]uint64{1, 0, 2, 40, 90, 1, 1}, []uint64{500, 500, 500, 460, 410, 500, 500}, "3-5"},
		"volume":                      {make([]uint64, 6), []uint64{50, 55, 45, 50, 50, 400}, "5-6"},
		"noise":                       {[]uint64{0, 4, 0, 1, 0, 0}, []uint64{50, 90, 45, 70, 50, 60}, ""},
		"a table that began lately":   {make([]uint64, 12), []uint64{0, 0, 0, 0, 0, 0, 0, 50, 50, 50, 50, 50}, ""},
	} {
		var buckets []search.Bucket
		for i, errors := range tc.errors {
			start := time.Unix(int64(i), 0)
			buckets = append(buckets, search.Bucket{Start: start, End: start.Add(time.Second), Count: errors + tc.others[i], Levels: map[string]uint64{"error": errors}})
		}
		var got string
		if from, to, ok := standingOut(buckets); ok {
			got = fmt.Sprintf("%d-%d", from.Unix(), to.Unix())
		}
		assert.Equal(t, tc.want, got, name)
	}
}
