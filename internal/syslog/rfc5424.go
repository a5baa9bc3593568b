package syslog

import "strings"

// Structured data past these bounds is not read, since its line could not be stored as fields.
const (
	maxParams    = 1000
	maxNameBytes = 256
)

// parse5424 reads what follows "<PRI>1 ".
func parse5424(rest string) (m message, ok bool) {
	for _, part := range [...]*string{&m.timestamp, &m.host, &m.app, &m.pid, &m.msgID} {
		if *part, rest, ok = strings.Cut(rest, " "); !ok {
			return m, false
		}
		if *part == "-" {
			*part = ""
		}
	}
	if m.timestamp != "" && !startsWithDate(m.timestamp) {
		return m, false
	}
	if rest == "-" || strings.HasPrefix(rest, "- ") {
		rest = rest[1:]
	} else if data, after, wellFormed := cutData(rest); wellFormed {
		m.data, rest = data, after
	} // Otherwise the sender left the data out, or broke it, and it stays in the text.
	// rsyslog passes on the space that followed the tag of a local message.
	m.text = strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(rest, " "), " "), "\ufeff")
	return m, true
}

func cutData(text string) (data []element, rest string, ok bool) {
	count := 0
	for rest = text; strings.HasPrefix(rest, "["); rest = rest[1:] {
		var each element
		if each.id, rest = cutName(rest[1:]); each.id == "" {
			return nil, "", false
		}
		for count++; strings.HasPrefix(rest, " ") && count <= maxParams; count++ {
			var param [2]string
			if param[0], rest = cutName(rest[1:]); param[0] == "" {
				return nil, "", false
			}
			if param[1], rest, ok = cutValue(rest); !ok {
				return nil, "", false
			}
			each.params = append(each.params, param)
		}
		if !strings.HasPrefix(rest, "]") || count > maxParams {
			return nil, "", false
		}
		data = append(data, each)
	}
	return data, rest, len(data) > 0 && (rest == "" || rest[0] == ' ')
}

func cutName(text string) (name, rest string) {
	end := strings.IndexFunc(text, func(c rune) bool { return c <= ' ' || c > '~' || c == '=' || c == ']' || c == '"' })
	if end < 0 || end > maxNameBytes {
		return "", text
	}
	return text[:end], text[end:]
}

// cutValue reads ="value". A backslash before anything but a quote, a bracket or a backslash is itself.
func cutValue(text string) (value, rest string, ok bool) {
	if rest, ok = strings.CutPrefix(text, `="`); !ok {
		return "", "", false
	}
	var before []byte
	for {
		end := strings.IndexAny(rest, `"\`)
		switch {
		case end < 0:
			return "", "", false
		case rest[end] == '"':
			return string(before) + rest[:end], rest[end+1:], true
		case end+1 < len(rest) && strings.IndexByte(`"\]`, rest[end+1]) >= 0:
			before, rest = append(append(before, rest[:end]...), rest[end+1]), rest[end+2:]
		default:
			before, rest = append(before, rest[:end+1]...), rest[end+1:]
		}
	}
}
