package decode

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/fault"
)

const (
	notAnObject = `The line is not a JSON object. Send text as text/plain.`
	notClosed   = "The JSON ends before its object is closed."
	jsonSpace   = " \t\r\n"
	// byteOrderMark turns up in the middle of files that were joined.
	byteOrderMark = "\ufeff"
)

// readJSON emits the objects of a body, whether they come one to a line, pretty-printed, or in arrays.
func (r *reader) readJSON() error {
	arrayLine := 0 // where the open array began
	for {
		next, indent, ok := r.skipSeparators()
		var err error
		switch {
		case !ok && arrayLine > 0 && r.in.whole():
			return fault.New(fault.Invalid,
				"The JSON array that starts at line %d is never closed. Check that the file is complete.", arrayLine)
		case !ok:
			return r.in.failure()
		case arrayLine == 0 && next == '[' && r.startsArrayOfObjects():
			arrayLine = r.in.line
			r.in.skipByte()
		case arrayLine > 0 && next == ']':
			arrayLine = 0
			r.in.skipByte()
		default:
			err = r.readObject(arrayLine > 0, indent)
		}
		if err != nil {
			return err
		}
	}
}

// skipSeparators moves to the next value, and returns its first byte and its indentation.
func (r *reader) skipSeparators() (next byte, indent int, ok bool) {
	for {
		switch next, ok = r.in.peek(); {
		case next == '\n' || next == ',':
			indent = 0
		case isSpace(next):
			indent++
		case next == byteOrderMark[0] && r.skipByteOrderMark():
			continue
		default:
			return next, indent, ok
		}
		r.in.skipByte()
	}
}

func (r *reader) skipByteOrderMark() (found bool) {
	if len(r.in.unread) < len(byteOrderMark) {
		r.in.more()
	}
	r.in.unread, found = strings.CutPrefix(r.in.unread, byteOrderMark)
	return found
}

func (r *reader) startsArrayOfObjects() bool {
	for {
		if isArray, known := opensArray(r.in.unread); known || !r.in.more() {
			return isArray
		}
	}
}

// opensArray tells an array of objects from a stray line such as "[INFO] started" or "[{main} up".
// Text starts with the bracket, and may be too short to tell.
func opensArray(text string) (isArray, known bool) {
	rest := strings.TrimLeft(text[1:], jsonSpace)
	if rest == "" || rest[0] != '{' {
		return rest != "" && rest[0] == ']', rest != ""
	}
	rest = strings.TrimLeft(rest[1:], jsonSpace)
	return rest == "" || rest[0] == '"' || rest[0] == '}', rest != ""
}

// readObject emits the value that starts the window, or rejects it and moves past it.
func (r *reader) readObject(inArray bool, indent int) error {
	number := r.in.line
	length, cause, err := r.scanObject(inArray)
	if err != nil {
		return err
	}
	if cause == "" {
		return r.acceptFields(number, r.in.take(length))
	}
	if inArray || opensPrettyObject(r.in.unread) {
		err = r.skipValue(indent)
	} else {
		err = r.in.skipLine()
	}
	if err != nil {
		return err
	}
	return r.reject(number, view(r.in.skipped), cause)
}

// scanObject flattens the object that starts the window, and consumes nothing.
func (r *reader) scanObject(inArray bool) (length int, cause string, err error) {
	if r.in.unread[0] != '{' {
		return 0, notAnObject, nil
	}
	for {
		r.reset()
		text := r.in.unread
		ok := r.flatten(text)
		length = r.at
		stop := length
		if ok && !inArray {
			for stop < len(text) && text[stop] != '\n' && isSpace(text[stop]) {
				stop++
			}
			ok = stop == len(text) || text[stop] == '\n' || text[stop] == '{' || text[stop] == ','
		}
		switch {
		case r.limit != "":
			return 0, r.limit, nil
		case stop == len(text) && r.in.more():
			continue
		case length > MaxLineBytes && (inArray || opensPrettyObject(text) || !strings.Contains(text[:MaxLineBytes], "\n")):
			return 0, tooLong, nil
		case stop == len(text) && r.in.failure() != nil:
			return 0, "", r.in.failure()
		case ok && length <= MaxLineBytes:
			return length, "", nil
		}
		return 0, syntaxCause(text, stop), nil
	}
}

func syntaxCause(text string, at int) string {
	lineStart := strings.LastIndexByte(text[:at], '\n') + 1
	// One line that was cut short runs on into the next, where the fault is not.
	if at == len(text) || text[at] == '\n' || text[at] == '\r' || lineStart > 0 && !opensPrettyObject(text) {
		return notClosed
	}
	near, _, _ := strings.Cut(text[at:min(at+20, len(text))], "\n")
	if lineStart > 0 {
		return fmt.Sprintf("The JSON of the object that starts here is not valid at %q.", near)
	}
	return fmt.Sprintf("The JSON is not valid at character %d, %q.", utf8.RuneCountInString(text[:at])+1, near)
}

// opensPrettyObject reports whether text's first line is a lone brace.
func opensPrettyObject(text string) bool {
	rest, found := strings.CutPrefix(text, "{")
	return found && strings.HasPrefix(strings.TrimLeft(rest, " \t\r"), "\n")
}

// skipValue consumes a value of any size. In case its brackets do not pair up, it also stops
// at a line that opens an object and is indented no further than the value was.
func (r *reader) skipValue(indent int) error {
	depth, column := 0, -1 // column is -1 once a line is past its indentation
	var quotes jsonQuotes
	r.in.skipped = r.in.skipped[:0]
	for first := true; ; first = false {
		c, ok := r.in.peek()
		switch {
		case !ok:
			return r.in.failure()
		case c == '{' && column >= 0 && column <= indent, !first && !quotes.quoted && depth == 0 && (c == ',' || c == ']'):
			return nil
		}
		r.in.noteSkipped(r.in.unread[:1])
		r.in.skipByte()
		switch {
		case c == '\n':
			column = 0
		case column >= 0 && isSpace(c):
			column++
		default:
			column = -1
		}
		change := quotes.depthChange(c)
		if depth += change; change < 0 && depth <= 0 {
			return nil
		}
	}
}

// jsonQuotes follows the strings of JSON that may be broken: a newline ends one.
type jsonQuotes struct{ quoted, escaped bool }

// depthChange takes the next byte, and returns 1 or -1 if it is a bracket outside a string.
func (q *jsonQuotes) depthChange(c byte) int {
	switch {
	case c == '\n':
		*q = jsonQuotes{}
	case q.escaped:
		q.escaped = false
	case q.quoted:
		q.quoted, q.escaped = c != '"', c == '\\'
	case c == '"':
		q.quoted = true
	case c == '{' || c == '[':
		return 1
	case c == '}' || c == ']':
		return -1
	}
	return 0
}
