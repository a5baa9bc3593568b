package decode

import "strings"

// MaxEntryBytes bounds the lines that are joined. The line that would pass it starts an entry.
const MaxEntryBytes = 1 << 20

// Entries follows a stream of text, and knows which lines belong to the one before, as those of a
// stack trace do. What it says after the start of an entry never depends on what came before that,
// so a stream that is cut before such lines reads as the whole would. The zero value is ready.
type Entries struct {
	// bytes is the size of the open entry, or 0 if there is none.
	bytes int
	// stamped is set if the entry starts with a time or a level, as the next one then will.
	stamped bool
	part    tracePart
}

// tracePart is how far into a stack trace an entry has come.
type tracePart uint8

const (
	noTrace    tracePart = iota
	headline             // an exception's name and message, which its frames follow
	frames               // or anything after them
	traceback            // Python's frames, which the exception's name follows
	goroutines           // Go's, where only every other line is indented
)

// Continues takes the next line, without its line feed, and reports whether it belongs to the entry before it.
// Blank lines do. It keeps no part of line.
func (e *Entries) Continues(line string) bool {
	text := strings.TrimRight(skipColours(line), " \t\r")
	if isObjectLine(text) && (e.part != traceback || text[0] == '{') { // it is whole by itself
		*e = Entries{}
		return false
	}
	if e.bytes > 0 && e.bytes+len(line) < MaxEntryBytes && e.takes(text) {
		e.bytes += len(line) + 1
		return true
	}
	*e = Entries{bytes: len(line) + 1, stamped: isStamped(text)}
	if text == "" {
		e.bytes = 0
	} else if !e.stamped {
		e.part = partOpenedBy(text)
	}
	return false
}

// closed reports that no line can continue the last one.
func (e *Entries) closed() bool { return e.bytes == 0 }

func isObjectLine(text string) bool {
	return strings.HasSuffix(text, "}") && strings.HasPrefix(strings.TrimSpace(text), "{")
}

func (e *Entries) takes(line string) bool {
	if line == "" {
		return true
	}
	text := strings.TrimLeft(line, " \t")
	switch {
	case len(text) < len(line) && e.part == traceback: // source code, which can look like anything
		return true
	case isStamped(text):
		return false
	case len(text) < len(line):
		return e.takesIndented(text)
	}
	switch opened := partOpenedBy(text); {
	case hasAnyPrefix(text, "Caused by: ", "Suppressed: "):
		e.part = headline
	case hasAnyPrefix(text, "During handling of the above exception", "The above exception was the direct cause"):
		e.part = noTrace
	case opened == traceback:
		if e.part != noTrace && e.part != headline {
			return false // the one before has ended, and nothing said that it caused this one
		}
		e.part = traceback
	case e.part == traceback, hasAnyPrefix(text, "--- End of ", "Stack trace:", "stack backtrace:", "PHP Stack trace:"):
		e.part = frames
	case isGoroutine(text):
		e.part = goroutines
	case opened == headline && isException(text) && e.part == noTrace && (e.stamped || strings.Contains(firstName(text), ".")):
		e.part = headline
	case e.stamped && e.part == noTrace && isThrownClass(text):
		e.part = headline
	default:
		return e.takesBare(text)
	}
	return true
}

func (e *Entries) takesIndented(text string) bool {
	if e.part == goroutines {
		return true
	}
	if isFrame(text) {
		e.part = frames
		return true
	}
	return e.stamped || e.part != noTrace
}

// takesBare decides on a line that is neither indented nor one that opens a part of a trace.
func (e *Entries) takesBare(text string) bool {
	switch {
	case e.part == goroutines:
		return isGoFunction(text) || hasAnyPrefix(text, "created by ", "[signal ", "exit status ", "runtime stack:", "...")
	case e.part == frames && len(text) > 1 && text[0] == '#' && isDigit(text[1]): // PHP
		return true
	case strings.Trim(text, "}]);,") == "":
		return e.stamped || e.part != noTrace
	case e.part == headline: // the rest of a message of several lines
		return e.stamped && !isDigit(text[0]) && text[0] != '[' && !strings.Contains(text, "=")
	}
	return e.stamped && e.part == noTrace && isGoFunction(text) // as zap writes them
}

func partOpenedBy(text string) tracePart {
	switch {
	case strings.HasSuffix(text, "Traceback (most recent call last):"):
		return traceback
	case hasAnyPrefix(text, "panic: ", "fatal error: ") || isGoroutine(text):
		return goroutines
	case isException(text) || hasAnyPrefix(text, "Exception in thread ", "Unhandled exception. "):
		return headline
	}
	return noTrace
}
