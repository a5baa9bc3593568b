package decode

import "strings"

// isStamped reports whether text starts as a logger starts an entry: with a time or a level.
func isStamped(text string) bool {
	text = strings.TrimLeft(text, "[ ")
	for _, shape := range [...]string{"9999-99-99", "9999/99/99", "99/99/99", "99:99:99", "99-aaa-9999", "999999 999999", "a9999 99:99"} {
		if hasShape(text, shape) {
			return true
		}
	}
	if len(text) > 16 && text[3] == ' ' && (text[9] == ':' && text[12] == ':' || text[13] == ':' && text[16] == ':') {
		return true // Jan  4 10:00:00, or Mon Jan 04 10:00:00
	}
	end := 0
	for end < len(text) && 'A' <= text[end] && text[end] <= 'Z' {
		end++
	}
	switch text[:end] {
	case "TRACE", "DEBUG", "INFO", "WARN", "WARNING", "ERROR", "FATAL", "CRITICAL", "SEVERE":
		return true
	}
	return hasAnyPrefix(text, "time=", "ts=", "level=")
}

// hasShape compares text's start with shape, in which 9 is any digit and a is any letter.
func hasShape(text, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i := range len(shape) {
		if c := text[i]; c != shape[i] && (shape[i] != '9' || !isDigit(c)) && (shape[i] != 'a' || !isLetter(c)) {
			return false
		}
	}
	return true
}

// isFrame knows the indented lines of Java, JavaScript, .NET, Python and Ruby.
func isFrame(text string) bool {
	if rest, found := strings.CutPrefix(text, "at "); found {
		return strings.ContainsAny(rest, "(:.")
	}
	return hasAnyPrefix(text, `File "`, "... ", "Suppressed: ", "Caused by: ", "---> ") ||
		strings.HasPrefix(text, "from ") && strings.Contains(text, ":in ")
}

// isException knows a line such as "java.io.IOException: closed".
func isException(text string) bool {
	name := firstName(text)
	rest := text[len(name):]
	if _, last, found := strings.Cut(name, "Exception$"); found && last != "" {
		name = "Exception"
	}
	return (rest == "" || rest[0] == ':') &&
		(strings.HasSuffix(name, "Exception") || strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Throwable"))
}

// isThrownClass knows an exception by its package, whatever its name, as in "org.apache.cxf.interceptor.Fault: refused".
func isThrownClass(text string) bool {
	name := firstName(text)
	class := name[strings.LastIndexByte(name, '.')+1:]
	return strings.Count(name, ".") >= 2 && strings.HasPrefix(text[len(name):], ": ") && class != "" && 'A' <= class[0] && class[0] <= 'Z'
}

func firstName(text string) string {
	end := 0
	for end < len(text) && (isLetter(text[end]) || isDigit(text[end]) || text[end] == '.' || text[end] == '$' || text[end] == '_') {
		end++
	}
	return text[:end]
}

func isGoroutine(text string) bool {
	return strings.HasPrefix(text, "goroutine ") && strings.HasSuffix(text, "]:")
}

// isGoFunction knows "main.(*T).run(0x1, 0x2)", also without its arguments.
func isGoFunction(text string) bool {
	if at := strings.LastIndexByte(text, '('); at > 0 && strings.HasSuffix(text, ")") {
		text = text[:at]
	}
	return text == "panic" || isLetter(text[0]) && strings.Contains(text, ".") && !strings.HasSuffix(text, ".") && !strings.ContainsAny(text, " :=,")
}

// skipColours leaves out the colour codes that text starts with.
func skipColours(text string) string {
	for strings.HasPrefix(text, "\x1b[") {
		rest := strings.TrimLeft(text[2:], "0123456789;:")
		if rest == "" || rest[0] != 'm' {
			break
		}
		text = rest[1:]
	}
	return text
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
