package decode

import (
	"strings"

	"github.com/logbay/logbay/internal/record"
)

// flattener turns a JSON object into fields in one pass. A parser that builds a tree would
// spend a hundred times a line's size on an array of digits, which is only kept as text.
type flattener struct {
	arena  arena
	fields []record.Field

	source string
	// at is the next byte to read. After a failure it is the byte at fault, which is
	// len(source) if the text was only too short.
	at int
	// limit is the cause of a failure that is not one of syntax.
	limit string
	// path is the prefix of the names in the object being read, such as "http.request.".
	path []byte
}

// reset forgets the previous line.
func (f *flattener) reset() { f.arena, f.fields = f.arena[:0], f.fields[:0] }

// flatten appends to fields those of the object that text starts with.
func (f *flattener) flatten(text string) bool {
	f.source, f.at, f.limit, f.path = text, 0, "", f.path[:0]
	return f.object(1)
}

// flattenWhole is flatten for text that may be anything. It appends nothing unless all of text
// is one object within the limits.
func (f *flattener) flattenWhole(text string) (isObject bool, limit string) {
	text = strings.TrimSpace(text)
	if len(text) < 2 || text[0] != '{' || text[len(text)-1] != '}' {
		return false, ""
	}
	before := len(f.fields)
	if f.flatten(text) && f.at == len(text) {
		return true, ""
	}
	f.fields = f.fields[:before]
	return false, f.limit
}

func (f *flattener) object(depth int) bool {
	if !f.open(depth) {
		return false
	}
	if f.skip('}') {
		return true
	}
	for {
		if f.next() != '"' {
			return false
		}
		key, ok := f.quoted()
		if !ok || !f.skip(':') {
			return false
		}
		if len(f.path)+len(key) > MaxNameBytes {
			return f.exceed(nameTooLong)
		}
		if !f.member(key, depth) {
			return false
		}
		if !f.skip(',') {
			return f.skip('}')
		}
	}
}

func (f *flattener) member(key string, depth int) bool {
	var value record.Value
	var ok bool
	switch first := f.next(); {
	case first == '"':
		value.Text, ok = f.quoted()
	case first == '{' && !f.atEmptyObject():
		outer := len(f.path)
		f.path = append(append(f.path, key...), '.')
		ok = f.object(depth + 1)
		f.path = f.path[:outer]
		return ok
	case first == '{' || first == '[':
		start := len(f.arena)
		ok = f.compact(depth + 1)
		value.Kind, value.Text = record.Array, f.arena.since(start)
	default:
		var word string
		if word, ok = f.word(); word == "null" {
			return true
		}
		value = wordValue(word)
	}
	if !ok {
		return false
	}
	if len(f.fields) == MaxFields {
		return f.exceed(tooManyFields)
	}
	if len(f.path) > 0 {
		key = f.arena.join(view(f.path), key)
	}
	f.fields = append(f.fields, record.Field{Name: key, Value: value})
	return true
}

func wordValue(word string) record.Value {
	if word == "true" || word == "false" {
		return record.Value{Kind: record.Bool, Bool: word == "true"}
	}
	if number, ok := record.ParseNumber(word); ok {
		return number
	}
	return record.Text(word) // no kind of number holds it
}

// word reads a number or a keyword.
func (f *flattener) word() (string, bool) {
	start := f.at
	for f.at < len(f.source) && !endsWord(f.source[f.at]) {
		f.at++
	}
	word := f.source[start:f.at]
	if length, _ := record.ScanNumber(word); length > 0 && length == len(word) ||
		word == "true" || word == "false" || word == "null" || isNonFinite(word) {
		return word, true
	}
	if f.at < len(f.source) { // else the rest of the word may be still to come
		f.at = start
	}
	return "", false
}

// isNonFinite knows the words that are not JSON, but that Python's json module writes.
func isNonFinite(word string) bool { return word == "NaN" || word == "Infinity" || word == "-Infinity" }

// compact appends the next value to the arena as JSON without spaces or needless escapes.
func (f *flattener) compact(depth int) bool {
	switch f.next() {
	case '"':
		return f.compactString()
	case '[':
		return f.compactList(depth, "[", "]")
	case '{':
		return f.compactList(depth, "{", "}")
	}
	word, ok := f.word()
	if isNonFinite(word) {
		f.arena.join(`"`, word, `"`)
	} else {
		f.arena.add(word)
	}
	return ok
}

func (f *flattener) compactList(depth int, opener, closer string) bool {
	if !f.open(depth) {
		return false
	}
	f.arena.add(opener)
	for first := true; !f.skip(closer[0]); first = false {
		if !first {
			if !f.skip(',') {
				return false
			}
			f.arena.add(",")
		}
		if opener == "{" {
			if f.next() != '"' || !f.compactString() || !f.skip(':') {
				return false
			}
			f.arena.add(":")
		}
		if !f.compact(depth + 1) {
			return false
		}
	}
	f.arena.add(closer)
	return true
}

func (f *flattener) atEmptyObject() bool {
	start := f.at
	f.at++
	empty := f.next() == '}'
	f.at = start
	return empty
}

// open consumes the bracket of an object or an array.
func (f *flattener) open(depth int) bool {
	f.at++
	return depth <= MaxDepth || f.exceed(tooDeep)
}

func (f *flattener) exceed(limit string) bool {
	f.limit = limit
	return false
}

// next skips spaces and returns the byte after them, or 0 at the end.
func (f *flattener) next() byte {
	for ; f.at < len(f.source); f.at++ {
		if c := f.source[f.at]; c > ' ' || !isSpace(c) {
			return c
		}
	}
	return 0
}

func (f *flattener) skip(c byte) bool {
	if f.next() != c {
		return false
	}
	f.at++
	return true
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func endsWord(c byte) bool { return c == ',' || c == '}' || c == ']' || c <= ' ' }
