package decode

import (
	"fmt"
	"strings"

	"github.com/logbay/logbay/internal/record"
)

// takeTime moves the first usable time into the timestamp, and returns it.
// If there is none, the values that were tried are displaced and a warning is noted.
func (b *builder) takeTime(number int) int64 {
	var trouble *timeTrouble
	var troubleKey, troubleText string
	for _, c := range b.candidates[timeColumn] {
		field := &b.fields[c.field]
		text, clock := b.timeText(field)
		at, ok := record.ParseTime(text, b.opts.Zone)
		switch {
		case ok && at.After(b.latest):
			trouble, troubleKey, troubleText = &b.ahead, field.Name, text
		case ok && at.UnixNano() != 0:
			b.fates[c.field] = moved
			if clock >= 0 {
				b.fates[clock] = moved
			}
			return at.UnixNano()
		case text != "" && (trouble == nil || clock >= 0):
			trouble, troubleKey, troubleText = &b.unreadable, field.Name, text
		}
	}
	if trouble != nil {
		trouble.note(number, troubleKey, troubleText)
		for _, c := range b.candidates[timeColumn] {
			if b.fates[c.field] == kept {
				b.fates[c.field] = displaced
			}
		}
	}
	return 0
}

// timeText returns field's text. A date is joined with the time of day, whose index is then
// clock; otherwise clock is -1.
func (b *builder) timeText(field *record.Field) (text string, clock int) {
	text = b.arena.text(&field.Value)
	if !strings.EqualFold(field.Name, "date") || strings.Contains(text, ":") {
		return text, -1
	}
	for _, c := range b.candidates[timeColumn] {
		other := &b.fields[c.field]
		if other.Kind == record.String && strings.EqualFold(other.Name, "time") && isClock(other.Text) {
			return b.arena.join(strings.TrimSpace(text), " ", strings.TrimSpace(other.Text)), c.field
		}
	}
	return text, -1
}

// isClock tells a time of day from a duration, and is false for long text so that joining stays cheap.
func isClock(text string) bool {
	return len(text) <= 64 && (strings.Contains(text, ":") || len(text) == len("150405") && strings.Trim(text, "0123456789") == "")
}

// timeTrouble counts the lines that got the arrival time for one reason, and names the first.
type timeTrouble struct {
	lines int
	first string
}

func (t *timeTrouble) note(number int, key, text string) {
	if t.lines++; t.lines == 1 {
		t.first = fmt.Sprintf("Line %d: the time %.64q in %.64q", number, text, key)
	}
}

func (t *timeTrouble) warning(problem, cure string) []string {
	if t.lines == 0 {
		return nil
	}
	scope := ""
	if t.lines > 1 {
		scope = fmt.Sprintf(" (%d such lines in this request)", t.lines)
	}
	return []string{fmt.Sprintf("%s %s, so the arrival time is used and the value is kept as a field%s. %s", t.first, problem, scope, cure)}
}

func (b *builder) timeWarnings() []string {
	return append(
		b.unreadable.warning("is unreadable or ambiguous", "Write times as 2027-01-04T10:00:00Z, or as epoch seconds."),
		b.ahead.warning("is over a day ahead", "Check the sender's clock.")...)
}
