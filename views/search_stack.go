package views

import (
	"slices"
	"strings"
)

// Folding fewer frames would save no room.
const leastFolded = 2

// stretch is a run of whole lines of a text. It is folded if frames is above zero.
type stretch struct {
	text   string
	frames int
}

// foldStacks cuts a text into stretches that, joined, are the text again. Of each run of stack frames it leaves
// in sight the innermost few, and any that is wanted. What is no frame, such as "Caused by", is never folded.
func foldStacks(text string, innermost int, wanted func(frame string) bool) []stretch {
	if !strings.Contains(text, "\n") {
		return []stretch{{text: text}}
	}
	lines := slices.Collect(strings.Lines(text))
	var folder stackFolder
	for len(lines) > 0 {
		var frames []string
		for size := frameLines(lines); size > 0; size = frameLines(lines) {
			frames, lines = append(frames, strings.Join(lines[:size], "")), lines[size:]
		}
		if frames == nil {
			folder.show(lines[0])
			lines = lines[1:]
		}
		for i, frame := range frames {
			depth := i
			if isPythonFrame(frame) { // which lists the innermost last
				depth = len(frames) - 1 - i
			}
			if depth < innermost || wanted(frame) {
				folder.show(frame)
			} else {
				folder.hidden = append(folder.hidden, frame)
			}
		}
	}
	folder.show("")
	folder.endShown()
	return folder.stretches
}

// stackFolder gathers what stays in sight, and after it the frames that may be folded.
type stackFolder struct {
	stretches     []stretch
	shown, hidden []string
}

func (f *stackFolder) show(text string) {
	if len(f.hidden) >= leastFolded {
		f.endShown()
		f.stretches = append(f.stretches, stretch{strings.Join(f.hidden, ""), len(f.hidden)})
		f.hidden = nil
	}
	f.shown, f.hidden = append(append(f.shown, f.hidden...), text), nil
}

func (f *stackFolder) endShown() {
	if text := strings.Join(f.shown, ""); text != "" {
		f.stretches = append(f.stretches, stretch{text: text})
	}
	f.shown = nil
}

// frameLines is the number of lines in the stack frame that starts the list, or zero if none does.
func frameLines(lines []string) int {
	if len(lines) == 0 {
		return 0
	}
	line := strings.TrimSpace(lines[0])
	switch {
	case isPythonFrame(lines[0]):
		size := 1
		for size < len(lines) && indentation(lines[size]) > indentation(lines[0]) { // its source, and the carets under that
			size++
		}
		return size
	case indentation(lines[0]) > 0 && (strings.HasPrefix(line, "at ") || strings.HasPrefix(line, "... ")): // Java, Node and .NET
		return 1
	case strings.HasPrefix(line, "--- End of stack trace"): // where a .NET task was awaited
		return 1
	case len(lines) > 1 && indentation(lines[1]) > indentation(lines[0]) && isGoPlace(lines[1]):
		return 2
	}
	return 0
}

func isPythonFrame(text string) bool {
	return indentation(text) > 0 && strings.HasPrefix(text[indentation(text):], `File "`)
}

// isGoPlace knows the line under a function's name, as in "\t/app/main.go:12 +0x1d".
func isGoPlace(line string) bool {
	place, _, _ := strings.Cut(strings.TrimSpace(line), " +0x")
	file := strings.TrimRight(place, "0123456789")
	return file != place && (strings.HasSuffix(file, ".go:") || strings.HasSuffix(file, ".s:"))
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
