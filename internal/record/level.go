package record

import "strings"

// Levels returns the normal levels, from the least severe to the most.
func Levels() []string { return []string{"trace", "debug", "info", "warn", "error", "fatal"} }

// NormalLevel returns the one of Levels that text stands for, or else text in lower case.
func NormalLevel(text string) string {
	text = strings.TrimSpace(text)
	var buffer [len("informational")]byte // folding here spares every "INFO" an allocation
	if len(text) <= len(buffer) {
		for i := range len(text) {
			buffer[i] = text[i]
			if 'A' <= text[i] && text[i] <= 'Z' {
				buffer[i] += 'a' - 'A'
			}
		}
		if level := knownLevel(buffer[:len(text)]); level != "" {
			return level
		}
	}
	return strings.ToLower(text)
}

// knownLevel knows the loggers' words, pino's numbers (10 to 60) and syslog's (0 to 7).
func knownLevel(lower []byte) string {
	switch string(lower) {
	case "trace", "trc", "verbose", "vrb", "finer", "finest", "silly", "10":
		return "trace"
	case "debug", "dbg", "dbug", "fine", "20", "7":
		return "debug"
	case "info", "inf", "information", "informational", "notice", "30", "5", "6":
		return "info"
	case "warn", "warning", "wrn", "40", "4":
		return "warn"
	case "error", "err", "eror", "severe", "exception", "dpanic", "50", "3":
		return "error"
	case "fatal", "ftl", "critical", "crit", "alert", "emerg", "emergency", "panic", "60", "0", "1", "2":
		return "fatal"
	}
	return ""
}
