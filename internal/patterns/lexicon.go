package patterns

import (
	"strings"
	"unicode"
)

// This file is all that the package knows of how logs are written.

func classify(text string) piece {
	switch {
	case strings.ContainsAny(text, "0123456789"):
		return piece{number, text}
	case len(text) > maxWordBytes, isPath(text), isHexID(text), isAddress(text):
		return piece{value, text}
	case strings.ContainsFunc(text, unicode.IsLetter):
		return piece{word, text}
	}
	return piece{mark, text}
}

func isPath(text string) bool {
	slash := strings.IndexAny(text, `/\`)
	return slash >= 0 && len(text) > 1 && (slash == 0 || text[0] == '.' || text[0] == '~' || strings.ContainsAny(text[slash+1:], `/\.`))
}

func isHex(r rune) bool { return '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'f' }

// isHexID is for the ids that happen to have no digit.
func isHexID(text string) bool {
	return (len(text) >= 8 || text == "ffff") && leading(text, isHex) == text
}

func isAddress(text string) bool {
	name, host, found := strings.Cut(text, "@")
	return found && name != "" && isHostName(host)
}

// isHostName tells db.example.com from java.io.IOException, but not from every file or package.
func isHostName(text string) bool {
	return strings.Contains(strings.Trim(text, "."), ".") && !strings.ContainsFunc(text, unicode.IsUpper)
}

// markDatesAndUnits finds the words that belong to a number next to them.
func markDatesAndUnits(pieces []piece) {
	beforeValue := false
	for i := len(pieces) - 1; i >= 0; i-- {
		p := &pieces[i]
		switch {
		case p.kind == word && beforeValue && isCalendarWord(p.text):
			p.kind = value
		case p.kind == word && i >= 2 && pieces[i-2].kind == number && pieces[i-1].kind == blank && isUnit(p.text):
			p.kind = loose
		}
		if p.kind != blank && p.kind != mark {
			beforeValue = p.isValue()
		}
	}
}

func isCalendarWord(text string) bool {
	switch text {
	case "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun",
		"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec":
		return true
	}
	return false
}

func isUnit(text string) bool {
	switch text {
	case "bytes", "B", "kB", "KB", "MB", "GB", "TB", "KiB", "MiB", "GiB", "TiB", "ns", "us", "µs", "ms", "s", "sec", "min", "AM", "PM":
		return true
	}
	return false
}

// introducesName reports a word after which a name is likely.
func introducesName(text string) bool {
	switch strings.ToLower(text) {
	case "user", "username", "account", "customer", "tenant", "host", "hostname", "name", "named":
		return true
	}
	return false
}

// tellsOutcome reports a word that says what happened, so that lines which differ in it are different events.
func tellsOutcome(text string) bool {
	switch text = strings.ToLower(text); text {
	case "true", "false", "not", "no", "on", "off", "up", "down", "ok", "success", "failure", "error", "start", "stop", "open", "close":
		return true
	}
	return len(text) > 5 && (strings.HasSuffix(text, "ed") || strings.HasSuffix(text, "ing"))
}
