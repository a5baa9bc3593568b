package views

import (
	"bytes"
	"encoding/json"
	"strings"
)

// Past these, indenting would cost more than it gives: each level widens every line inside it.
const (
	mostIndentedBytes = 256 << 10
	mostJSONDepth     = 24
	mostJSONTries     = 50
)

// indentJSON lays out the JSON objects, and lists of objects, that stand anywhere in a text. Only white space changes.
func indentJSON(text string) string {
	if len(text) > mostIndentedBytes || !strings.Contains(text, `{`) {
		return text
	}
	var out bytes.Buffer
	for range mostJSONTries {
		start := strings.IndexAny(text, "{[")
		if start < 0 {
			break
		}
		length, whole := leadingJSON(text[start:])
		value := text[start : start+length]
		out.WriteString(text[:start])
		if !whole || !strings.Contains(value, "{") || json.Indent(&out, []byte(value), "", "  ") != nil {
			out.WriteString(value)
		}
		text = text[start+length:]
	}
	return out.String() + text
}

// leadingJSON measures the value that starts with the text's first bracket, or as much of one as there is.
func leadingJSON(text string) (length int, whole bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	for depth, deepest := 0, 0; ; {
		token, err := decoder.Token()
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
		if deepest = max(deepest, depth); err != nil || depth == 0 {
			return max(int(decoder.InputOffset()), 1), err == nil && deepest <= mostJSONDepth
		}
	}
}
