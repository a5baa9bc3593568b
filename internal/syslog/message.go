package syslog

import (
	"strconv"
	"strings"
	"time"

	"github.com/go-faster/jx"
)

const (
	noPriority  = -1
	maxPriority = 191
)

// message is one syslog message. An empty part is absent.
type message struct {
	priority int
	// timestamp is in a form that package decode reads, or else as it was sent.
	timestamp             string
	host, app, pid, msgID string
	data                  []element
	text                  string
}

// element is one [id name="value"] of RFC 5424's structured data.
type element struct {
	id     string
	params [][2]string
}

// parse never fails: what it cannot read is the text of a message with no other part, and known is then false.
func parse(line string, arrival time.Time, zone *time.Location) (m message, known bool) {
	priority, rest := cutPriority(line)
	if header, found := strings.CutPrefix(rest, "1 "); found && priority != noPriority {
		m, known = parse5424(header)
	} else {
		m, known = parse3164(rest, priority != noPriority, arrival, zone)
	}
	if !known {
		return message{priority: noPriority, text: line}, false
	}
	m.priority = priority
	return m, true
}

func cutPriority(line string) (priority int, rest string) {
	end := strings.IndexByte(line[:min(len(line), len("<191>"))], '>')
	if end < 0 || line[0] != '<' {
		return noPriority, line
	}
	number, err := strconv.ParseUint(line[1:end], 10, 8)
	if err != nil || number > maxPriority {
		return noPriority, line
	}
	return int(number), line[end+1:]
}

// write adds the message as a line of JSON, under the keys from which package decode takes the core columns.
func (m *message) write(out *jx.Encoder, peer string) {
	text := func(name, value string) {
		if value != "" {
			out.FieldStart(name)
			out.Str(value)
		}
	}
	out.ObjStart()
	text("timestamp", m.timestamp)
	text("message", m.text)
	if text("host", m.host); m.host == "" {
		text("host", peer)
	}
	text("app", m.app)
	text("pid", m.pid)
	text("msgid", m.msgID)
	if m.priority != noPriority {
		text("facility", facilityName(m.priority/8))
		text("severity", [...]string{"emerg", "alert", "crit", "err", "warning", "notice", "info", "debug"}[m.priority%8])
	}
	text("peer", peer)
	for _, each := range m.data {
		out.FieldStart("sd." + each.id)
		out.ObjStart()
		for _, param := range each.params {
			out.FieldStart(param[0])
			out.Str(param[1])
		}
		out.ObjEnd()
	}
	out.ObjEnd()
}

func facilityName(facility int) string {
	return [...]string{
		"kern", "user", "mail", "daemon", "auth", "syslog", "lpr", "news", "uucp", "cron", "authpriv", "ftp", "ntp", "audit", "alert", "clock",
		"local0", "local1", "local2", "local3", "local4", "local5", "local6", "local7",
	}[facility]
}
