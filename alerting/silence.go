package alerting

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

const maxMatchers, maxMatcherBytes = 32, 8192

// silence is a models.Silence, ready to be asked.
type silence struct {
	models.Silence
	// patterns has an entry for each matcher, which is nil unless that is a regular expression.
	patterns []*regexp.Regexp
	days     []time.Weekday
	from, to time.Time
	zone     *time.Location
}

func compileSilence(stored models.Silence) (*silence, error) {
	s := &silence{Silence: stored, patterns: make([]*regexp.Regexp, len(stored.Matchers))}
	if len(s.Matchers) == 0 || len(s.Matchers) > maxMatchers {
		return nil, fault.InField("matchers", "Give 1 to %d matchers. To silence all of a team's alerts, match alertname with =~ and .*", maxMatchers)
	}
	for i, matcher := range s.Matchers {
		if matcher.Label == "" || len(matcher.Label)+len(matcher.Value) > maxMatcherBytes {
			return nil, fault.InField("matchers", "Each matcher needs a label, such as alertname or host, and a value of at most %d bytes.", maxMatcherBytes)
		}
		if err := oneOf("op", matcher.Op, "=", "!=", "=~", "!~"); err != nil {
			return nil, err
		}
		if strings.HasSuffix(matcher.Op, "~") {
			_, err := regexp.Compile(matcher.Value) // alone, so that it cannot close the brackets around it
			if err == nil {
				s.patterns[i], err = regexp.Compile("^(?s:" + matcher.Value + ")$")
			}
			if err != nil {
				return nil, fault.InField("matchers", "The value for %.60s is not a regular expression: %.200s.", matcher.Label, err)
			}
		}
	}
	if s.Weekly == nil {
		return s, nil
	}
	return s, s.compileWeekly()
}

// Weekdays names the days of a weekly silence, in the order of time.Weekday.
func Weekdays() []string { return []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"} }

func (s *silence) compileWeekly() (err error) {
	for _, name := range s.Weekly.Days {
		if err := oneOf("day", name, Weekdays()...); err != nil {
			return err
		}
		s.days = append(s.days, time.Weekday(slices.Index(Weekdays(), name)))
	}
	if len(s.days) == 0 {
		return fault.InField("days", "Name the days on which the silence starts, such as sat and sun.")
	}
	var fromErr, toErr error
	s.from, fromErr = time.Parse("15:04", s.Weekly.From)
	s.to, toErr = time.Parse("15:04", strings.Replace(s.Weekly.To, "24:00", "00:00", 1))
	if fromErr != nil || toErr != nil {
		return fault.InField("from", "Give the times of day from and to which the silence lasts as 22:00 and 02:30.")
	}
	s.zone, err = record.ParseZone(s.Weekly.Zone)
	return err
}

func (s *silence) matches(labels map[string]string) bool {
	for i, matcher := range s.Matchers {
		equal := labels[matcher.Label] == matcher.Value
		if s.patterns[i] != nil {
			equal = s.patterns[i].MatchString(labels[matcher.Label])
		}
		if equal == strings.HasPrefix(matcher.Op, "!") {
			return false
		}
	}
	return true
}

// activeAt follows the zone's clock. A weekly time that does not end after its start ends on the next day.
func (s *silence) activeAt(at time.Time) bool {
	if at.Unix() < s.StartsAt || s.endedBy(at) {
		return false
	}
	if s.Weekly == nil {
		return true
	}
	local := at.In(s.zone)
	minute := func(t time.Time) int { return t.Hour()*60 + t.Minute() }
	begun := minute(local) >= minute(s.from) && slices.Contains(s.days, local.Weekday())
	if s.to.After(s.from) {
		return begun && minute(local) < minute(s.to)
	}
	return begun || minute(local) < minute(s.to) && slices.Contains(s.days, (local.Weekday()+6)%7)
}

func (s *silence) endedBy(at time.Time) bool { return s.EndsAt != 0 && at.Unix() >= s.EndsAt }
