package syslog

import (
	"strings"
	"time"

	"github.com/logbay/logbay/internal/record"
)

const maxTagBytes = 128

// parse3164 reads "TIME HOST TAG[PID]: TEXT", of which senders leave out any part.
func parse3164(line string, hasPriority bool, arrival time.Time, zone *time.Location) (m message, ok bool) {
	if m.timestamp, m.text = cutTime(line, arrival, zone); m.timestamp == "" {
		// With no time before it, only a process id tells a tag from a text such as "ERROR: no space".
		if app, pid, text := cutTag(line); pid != "" {
			m.app, m.pid, m.text = app, pid, text
		}
		return m, hasPriority
	}
	if m.app, m.pid, m.text = cutTag(m.text); m.app != "" {
		return m, true
	}
	if host, rest, found := strings.Cut(m.text, " "); found && isHost(host) {
		m.host = host
		m.app, m.pid, m.text = cutTag(rest)
	}
	return m, hasPriority || m.app != ""
}

func isHost(word string) bool {
	return word != "" && !strings.ContainsFunc(word, func(c rune) bool {
		return (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9') && !strings.ContainsRune(".-_:", c)
	})
}

// cutTag reads "app[pid]: " or "app: ". If there is neither, rest is all of text.
func cutTag(text string) (app, pid, rest string) {
	head := text[:min(len(text), maxTagBytes)]
	end := strings.IndexAny(head, ` :["{`)
	if end <= 0 {
		return "", "", text
	}
	app, rest = text[:end], text[end:]
	if length := strings.IndexAny(head[end:], "] "); rest[0] == '[' && length > 1 && rest[length] == ']' {
		pid, rest = rest[1:length], rest[length+1:]
	}
	// Without a process id the colon needs a space after it, as an IPv6 address or a URL has none.
	if after, found := strings.CutPrefix(rest, ":"); found && (pid != "" || after == "" || after[0] == ' ' || after[0] == '{') {
		return app, pid, strings.TrimPrefix(after, " ")
	}
	return "", "", text
}

// cutTime reads "Jan  4 10:00:00", which may have a fraction or a year before the clock, or an RFC 3339 time.
func cutTime(line string, arrival time.Time, zone *time.Location) (timestamp, rest string) {
	word := func() (next string) {
		next, rest, _ = strings.Cut(strings.TrimLeft(rest, " "), " ")
		return next
	}
	rest = line
	month := word()
	if startsWithDate(month) && len(month) > len(time.DateOnly) {
		if at, ok := record.ParseTime(month, zone); ok {
			return at.UTC().Format(time.RFC3339Nano), rest
		}
	}
	if len(month) != len("Jan") {
		return "", line
	}
	layout, day, clock := "Jan 2 15:04:05", word(), word()
	if len(clock) == len("2006") {
		layout, clock = "Jan 2 2006 15:04:05", clock+" "+word()
	}
	stamp := month + " " + day + " " + strings.TrimSuffix(clock, ":")
	wall, err := time.Parse(layout, stamp)
	if err != nil {
		return "", line
	}
	at, exists := record.InstantOf(wall, zone), true
	if wall.Year() == 0 {
		at, exists = inNearestYear(wall, arrival, zone)
	}
	if !exists {
		return stamp, rest // it is kept as a field, and the arrival time is used
	}
	return at.UTC().Format(time.RFC3339Nano), rest
}

// inNearestYear puts wall in last, this or next year. None of those may have a 29 February.
func inNearestYear(wall, arrival time.Time, zone *time.Location) (nearest time.Time, exists bool) {
	for year := arrival.Year() - 1; year <= arrival.Year()+1; year++ {
		dated := wall.AddDate(year, 0, 0)
		if at := record.InstantOf(dated, zone); dated.Day() == wall.Day() && (!exists || at.Sub(arrival).Abs() < nearest.Sub(arrival).Abs()) {
			nearest, exists = at, true
		}
	}
	return nearest, exists
}

func startsWithDate(text string) bool {
	return len(text) >= len(time.DateOnly) && text[4] == '-' && text[7] == '-' && '0' <= text[0] && text[0] <= '9'
}
