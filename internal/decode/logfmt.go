package decode

import (
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/record"
)

// AppendLogfmt appends the key=value pairs in text, and reports whether it holds nothing else.
// A value that is spelt as a number or a boolean is one, and keeps that spelling in its Text.
func AppendLogfmt(fields []record.Field, text string) (_ []record.Field, only bool) {
	only = true
	for len(fields) < MaxFields {
		if text = strings.TrimLeft(text, jsonSpace); text == "" {
			return fields, only
		}
		end := 0
		for end < len(text) && isKeyByte(text[end]) {
			end++
		}
		if end == 0 || end > MaxNameBytes || end == len(text) || text[end] != '=' {
			only, text = false, text[wordEnd(text):]
			continue
		}
		value, length := logfmtValue(text[end+1:])
		fields, text = append(fields, record.Field{Name: text[:end], Value: value}), text[end+1+length:]
	}
	return fields, false
}

func isKeyByte(c byte) bool {
	return isLetter(c) || isDigit(c) || c == '_' || c == '.' || c == '-' || c == '@' || c == '#' || c >= 0x80
}

func wordEnd(text string) (end int) {
	for end < len(text) && !isSpace(text[end]) {
		end++
	}
	return end
}

func logfmtValue(text string) (value record.Value, length int) {
	if length = quotedLength(text); length > 0 {
		if plain, err := strconv.Unquote(text[:length]); err == nil {
			return Captured(validText(plain)), length
		}
		return Captured(text[1 : length-1]), length // such as a Windows path
	}
	word := text[:wordEnd(text)]
	// 1.10 and 1e5 may be a version and an id, and would not come back as they were sent.
	if value = wordValue(word); value.Kind == record.String || word == "-0" || strings.Contains(word, ".") && value.String() != word ||
		value.Kind != record.Bool && strings.ContainsAny(word, "eE+") {
		return Captured(word), len(word)
	}
	value.Text = word
	return value, len(word)
}

// quotedLength is that of the quoted text that text starts with, or 0.
func quotedLength(text string) int {
	if !strings.HasPrefix(text, `"`) {
		return 0
	}
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '"':
			return i + 1
		case '\\':
			i++
		}
	}
	return 0
}

// Captured is text that was cut from other text, and so has no type of its own.
func Captured(text string) record.Value {
	return record.Value{Kind: record.String, Untyped: true, Text: text}
}

// Objects flattens JSON objects as those of a body are. The zero value is ready.
type Objects struct{ flattener flattener }

// Reset ends the life of all fields so far.
func (o *Objects) Reset() { o.flattener.reset() }

// Fields returns those of text, if all of it is one object within the limits. The next call uses the slice again.
func (o *Objects) Fields(text string) (fields []record.Field, isObject bool) {
	o.flattener.fields = o.flattener.fields[:0]
	isObject, _ = o.flattener.flattenWhole(text)
	return o.flattener.fields, isObject
}
