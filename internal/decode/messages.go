package decode

import (
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/record"
)

// Messages reads lines that come framed, one at a time, as those of Kafka do.
type Messages struct {
	r reader
	// at is the time of the present message.
	at time.Time
}

// NewMessages returns Messages that call emit as Read does.
func NewMessages(opts Options, emit func(*Line) error) *Messages {
	m := &Messages{}
	m.r = reader{builder: newBuilder(opts), emit: func(line *Line) error {
		if line.Record.Time == 0 && m.at.UnixMilli() > 0 && m.at.Before(m.r.latest) {
			line.Record.Time = m.at.UnixNano()
		}
		return emit(line)
	}}
	return m
}

// Read emits one line, unless the message is blank: a JSON object as its fields, and anything else as it
// is. It rejects only what is too long. A line that has no time of its own gets at, unless that is zero.
func (m *Messages) Read(number int, message []byte, at time.Time) error {
	r, raw := &m.r, view(message)
	m.at = at
	if len(raw) > MaxLineBytes {
		return r.reject(number, raw, tooLong)
	}
	if r.opts.Format == FormatNone {
		return r.acceptMessage(number, raw, validText(raw))
	}
	r.reset()
	text := r.cleanMessage(raw)
	if strings.TrimSpace(text) == "" {
		return nil
	}
	if isObject, limit := r.flattenWhole(text); !isObject || limit != "" {
		r.fields = r.fields[:0]
		return r.acceptText(number, raw, validText(text))
	}
	// Beats add these for Logstash, which never stores them.
	r.fields = slices.DeleteFunc(r.fields, func(field record.Field) bool { return strings.HasPrefix(field.Name, "@metadata.") })
	return r.acceptFields(number, raw)
}
