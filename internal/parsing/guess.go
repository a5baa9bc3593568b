package parsing

import (
	"fmt"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/grok"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

const maxGuessedParts = 10

// part is something that loggers write before a message. Its pattern has NAME where the capture's name goes.
type part struct{ name, pattern, timeFormat string }

func parts() []part {
	return []part{
		{record.Timestamp, `\[?%{TIMESTAMP_ISO8601:NAME}\]?`, ""},
		{record.Timestamp, `\[?%{HTTPDATE:NAME}\]?`, ""},
		{record.Timestamp, `\[?(?<NAME>\d{4}[/.]\d\d[/.]\d\d[ _]%{TIME}|\d\d\.\d\d\.\d{4} %{TIME})\]?`, ""},
		{record.Timestamp, `\[?(?<NAME>1\d{9}(?:\.\d+|\d{3})?)\]?`, ""},
		{record.Timestamp, `\[?%{SYSLOGTIMESTAMP:NAME}\]?`, "MMM d HH:mm:ss"},
		{record.Timestamp, `\[?%{HTTPDERROR_DATE:NAME}\]?`, "EEE MMM d HH:mm:ss yyyy"},
		{record.Timestamp, `(?<NAME>\d\d[01]\d[0-3]\d [0-2]\d{5})`, "yyMMdd HHmmss"},
		{record.Level, `\[?%{LOGLEVEL:NAME}(?: *\])?:?`, ""},
		{"ip", `%{IP:NAME}`, ""},
		{"id", `%{UUID:NAME}`, ""},
		{"number", `%{INT:NAME:int}`, ""},
		{"number", `%{NUMBER:NAME:float}`, ""},
		{"method", `(?<NAME>GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)`, ""},
		{"path", `%{URIPATHPARAM:NAME}`, ""},
		{"tag", `\[%{DATA:NAME}\]:?`, ""},
		{"logger", `(?<NAME>[\w$.-]+):`, ""},
		{"", `[-|]+`, ""},
	}
}

// guessSteps reads, from the left, the parts that nearly all lines share. It returns nil if there are none.
func guessSteps(lines []string) []models.Step {
	var shared []string
	var timeFormat string
	uses := map[string]int{}
	for grown := true; grown && len(shared) < maxGuessedParts; {
		grown = false
		for _, next := range parts() {
			name := next.name
			if uses[name] > 0 && (name == record.Timestamp || name == record.Level) {
				continue
			} else if uses[name] > 0 {
				name = fmt.Sprint(name, uses[name]+1)
			}
			longer := slices.Concat(shared, []string{strings.Replace(next.pattern, "NAME", name, 1)})
			if grown = fitsNearlyAll(guessedPattern(longer), lines); grown {
				shared, timeFormat = longer, timeFormat+next.timeFormat
				uses[next.name]++
				break
			}
		}
	}
	if uses[""] == len(shared) {
		return nil
	}
	return grokSteps([]string{guessedPattern(shared)}, timeFormat)
}

func guessedPattern(parts []string) string { return "^" + strings.Join(parts, `\s+`) + `(?:\s|$)` }

func fitsNearlyAll(text string, lines []string) bool {
	pattern, err := grok.Compile(text, nil)
	if err != nil {
		return false // too large to grow further
	}
	var matcher grok.Matcher
	misses := 0
	for _, line := range lines {
		if !matcher.Match(pattern, line) {
			if misses++; misses > len(lines)/10 {
				return false
			}
		}
	}
	return true
}
