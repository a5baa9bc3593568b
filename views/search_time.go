package views

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
)

const (
	defaultFrom = "now-1h"
	defaultTo   = "now"
)

func timePresets() []string {
	return []string{"now-5m", "now-15m", "now-1h", "now-3h", "now-6h", "now-12h", "now-24h", "now-3d", "now-7d", "now-30d"}
}

// recent is a range that ends now, such as the last 15 minutes.
type recent struct {
	count int
	unit  string
}

func parseRecent(from string) (recent, bool) {
	var r recent
	_, err := fmt.Sscanf(from, "now-%d%s", &r.count, &r.unit)
	return r, err == nil && r.unitName() != ""
}

func (r recent) unitName() string {
	return map[string]string{"s": "second", "m": "minute", "h": "hour", "d": "day", "w": "week", "y": "year"}[r.unit]
}

func (r recent) label() string {
	if r.count == 1 {
		return "Last " + r.unitName()
	}
	return fmt.Sprintf("Last %d %ss", r.count, r.unitName())
}

func presetLabel(from string) string {
	r, _ := parseRecent(from)
	return r.label()
}

func (s Search) from() string {
	if s.Request.From == "" && s.to() != defaultTo && s.searched() { // the hour before a given end
		return TimeParameter(s.Result.From)
	}
	return cmp.Or(s.Request.From, defaultFrom)
}

func (s Search) to() string { return cmp.Or(s.Request.To, defaultTo) }

func (s Search) recent() (recent, bool) {
	r, ok := parseRecent(s.from())
	return r, ok && s.to() == defaultTo
}

// rangeLabel says what was asked for, which is known even if the search failed.
func (s Search) rangeLabel() string {
	if r, ok := s.recent(); ok {
		return r.label()
	}
	if s.searched() {
		return s.formatRange(s.Result.From, s.Result.To)
	}
	return s.formatParameters(s.from(), s.to())
}

// searched reports whether the Result has a range.
func (s Search) searched() bool { return s.Problem == nil && !s.Result.To.IsZero() }

// arrivalLabel is empty unless the search is narrowed by the time at which lines arrived.
func (s Search) arrivalLabel() string {
	switch from, to := s.Request.ArrivedFrom, s.Request.ArrivedTo; {
	case !s.Request.ByArrival():
		return ""
	case from == "" && to == "":
		return "Arrived within " + s.Request.Lateness
	case to == "":
		return "Arrived since " + s.timeInput(from)
	case from == "":
		return "Arrived before " + s.timeInput(to)
	default:
		return "Arrived " + s.formatParameters(from, to)
	}
}

func (s Search) formatParameters(start, end string) string {
	from, fromErr := time.Parse(time.RFC3339, start)
	to, toErr := time.Parse(time.RFC3339, end)
	if fromErr == nil && toErr == nil {
		return s.formatRange(from, to)
	}
	return s.timeInput(start) + " – " + s.timeInput(end)
}

// formatRange leaves out what a reader can assume: this year, a repeated day, and seconds that are zero.
func (s Search) formatRange(from, to time.Time) string {
	from, to = from.In(s.Zone), to.In(s.Zone)
	day, clock := "Jan 2, ", "15:04"
	if year := s.Now.In(s.Zone).Year(); from.Year() != year || to.Year() != year {
		day = "Jan 2, 2006, "
	}
	switch {
	case to.Sub(from) < time.Minute && from.Nanosecond()+to.Nanosecond() > 0:
		clock = "15:04:05.000"
	case from.Second()+to.Second() > 0:
		clock = "15:04:05"
	}
	// Where the clocks change, a time alone can mislead: an hour may end at the time at which it began.
	if from.Format("-0700") != to.Format("-0700") {
		clock += " MST"
	}
	if from.Format(time.DateOnly) == to.Format(time.DateOnly) {
		return from.Format(day+clock) + " – " + to.Format(clock)
	}
	return from.Format(day+clock) + " – " + to.Format(day+clock)
}

// timeInput is a from or to parameter for editing: a fixed time is shown on the viewer's clock.
func (s Search) timeInput(parameter string) string {
	const layout = "2006-01-02 15:04:05.999999999"
	t, err := time.Parse(time.RFC3339, parameter)
	if err != nil {
		return parameter
	}
	text := t.In(s.Zone).Format(layout)
	if again, _ := time.ParseInLocation(layout, text, s.Zone); !again.Equal(t) { // the hour that comes twice when clocks go back
		return t.In(s.Zone).Format(layout + "-07:00")
	}
	return text
}

// roundedRange drops the fraction of a second that a relative range gets from the clock.
func (s Search) roundedRange() (from, to time.Time) {
	from, to = s.Result.From, s.Result.To
	if to.Sub(from) >= time.Minute {
		return from.Truncate(time.Second), to.Truncate(time.Second)
	}
	return from, to
}

// earlierURL, laterURL and zoomOutURL are empty where there is nowhere to go.
func (s Search) earlierURL() string {
	from, to := s.roundedRange()
	if !s.searched() || from.Unix() <= 0 {
		return ""
	}
	return s.between(notBefore1970(from.Add(-to.Sub(from))), from)
}

func (s Search) laterURL() string {
	from, to := s.roundedRange()
	if !s.searched() || s.to() == defaultTo {
		return ""
	}
	return s.between(to, to.Add(to.Sub(from)))
}

// zoomOutURL doubles the range about its middle, but does not grow it into the future.
func (s Search) zoomOutURL() string {
	from, to := s.roundedRange()
	if !s.searched() || from.Unix() <= 0 {
		return ""
	}
	if r, ok := s.recent(); ok {
		return s.with("from", "now-"+strconv.Itoa(2*r.count)+r.unit)
	}
	length := to.Sub(from)
	ahead := min(length/2, max(s.Now.Sub(to).Truncate(time.Second), 0))
	return s.between(notBefore1970(from.Add(ahead-length)), to.Add(ahead))
}

func notBefore1970(t time.Time) time.Time {
	if t.Unix() < 0 {
		return time.Unix(0, 0)
	}
	return t
}

func (s Search) zoneLabel() string { return strings.ReplaceAll(s.Zone.String(), "_", " ") }
