package views

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/logbay/logbay/alerting"
	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// The lengths of a silence that are no duration.
const (
	SilenceBetween = "between"
	SilenceWeekly  = "weekly"
)

// SilenceList is the page of silences.
type SilenceList struct {
	AlertClock
	List     AlertListing
	Silences []alerting.Silence
}

func (l SilenceList) kept() []alerting.Silence {
	return those(l.Silences, func(s alerting.Silence) bool {
		return l.List.keeps(s.Team, s.Comment, s.Author, fmt.Sprint(s.Matchers))
	})
}

func (l SilenceList) when(s alerting.Silence) string {
	var text string
	switch {
	case s.State == "ended":
		return "Ended " + l.at(s.EndsAt)
	case s.Weekly != nil:
		text = fmt.Sprintf("Each %s, %s – %s %s", strings.Join(s.Weekly.Days, ", "), s.Weekly.From, s.Weekly.To, s.Weekly.Zone)
	case s.State == "active":
		return "Until " + l.at(s.EndsAt) + ", " + roughLength(s.EndsAt.Sub(l.Now)) + " more"
	default:
		return l.between(s.StartsAt, s.EndsAt)
	}
	if s.StartsAt.After(l.Now) {
		text += ", from " + l.at(s.StartsAt)
	}
	if !s.EndsAt.IsZero() {
		text += ", until " + l.at(s.EndsAt)
	}
	return text
}

// againURL is the form for another silence with the same matchers.
func againURL(s alerting.Silence) string {
	parameters := url.Values{"team": {s.Team}}
	for _, matcher := range s.Matchers {
		parameters.Add("label", matcher.Label)
		parameters.Add("op", matcher.Op)
		parameters.Add("value", matcher.Value)
	}
	return newSilenceURL + "?" + parameters.Encode()
}

// SilenceEditor is the form for a silence.
type SilenceEditor struct {
	AlertClock
	Form    Form
	Request alerting.SilenceRequest
	Teams   []access.TeamRole
	// Draft is set where the address names a rule.
	Draft *alerting.SilenceDraft
	// Matching are the active alerts that it would cover, unless there is a Problem with its matchers.
	Matching []alerting.Alert
	Problem  *fault.Error
}

// action keeps the alert that the form is about.
func (e SilenceEditor) action() string {
	if e.Draft == nil {
		return newSilenceURL
	}
	return alerting.SilencePath(e.Draft.Rule.ID, e.firing().Fingerprint)
}

func (e SilenceEditor) firing() alerting.Firing {
	if e.Draft.Alert != nil {
		return e.Draft.Alert.Firing
	}
	return *cmp.Or(e.Draft.Past, &alerting.Firing{})
}

// rows end in blank ones, of which the style sheet shows the first.
func (e SilenceEditor) rows() []models.Matcher {
	return append(slices.Clone(e.Request.Matchers), slices.Repeat([]models.Matcher{{Op: "="}}, 5)...)
}

func silenceLengths() []formOption {
	return []formOption{{"1h", "1 h"}, {"2h", "2 h"}, {"8h", "8 h"}, {"1d", "1 day"}, {"7d", "1 week"}, {SilenceBetween, "From – to"}, {SilenceWeekly, "Every week"}}
}

// silenceDays start on Monday.
func silenceDays() []string { return append(alerting.Weekdays()[1:], alerting.Weekdays()[0]) }
