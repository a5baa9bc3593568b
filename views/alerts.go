package views

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/logbay/logbay/alerting"
	"github.com/logbay/logbay/alerting/channels"
	"github.com/logbay/logbay/models"
)

// AlertsSection is the entry of the top bar.
const AlertsSection Section = "Alerts"

// The addresses of the section's tabs.
const (
	FiringURL   = "/alerts"
	RulesURL    = "/alerts/rules"
	SilencesURL = "/silences"
)

const (
	newRuleURL, newSilenceURL = "/alerts/new", "/silences/new"

	alertPageRows = 50
	// alertsOfOneRule is how many of a rule's alerts the firing page shows, and troublesShown how many faults of each kind.
	alertsOfOneRule, troublesShown = 5, 3
)

func alertsLayout(title string, scripts ...string) templ.Component {
	return portalLayout(Page{Title: title, Section: AlertsSection, Styles: []string{"css/alerts.css", "css/chart.css"}, Scripts: scripts})
}

// AlertClock writes times for the viewer.
type AlertClock struct {
	Zone *time.Location
	Now  time.Time
}

func (c AlertClock) at(t time.Time) string {
	if t = t.In(c.Zone); t.Year() != c.Now.In(c.Zone).Year() {
		return t.Format("Jan 2, 2006, 15:04")
	}
	return t.Format("Jan 2, 15:04")
}

func (c AlertClock) between(from, to time.Time) string {
	return Search{Zone: c.Zone, Now: c.Now}.formatRange(from, to)
}

func (c AlertClock) since(t time.Time) string { return roughLength(c.Now.Sub(t)) }

func roughLength(length time.Duration) string {
	switch minutes := int(length.Minutes()); {
	case minutes < 1:
		return fmt.Sprintf("%d s", max(0, int(length.Seconds())))
	case minutes < 60:
		return fmt.Sprintf("%d min", minutes)
	case minutes < 48*60:
		return strings.TrimSuffix(fmt.Sprintf("%d h %d min", minutes/60, minutes%60), " 0 min")
	default:
		return countOf(minutes/(24*60), "day")
	}
}

// AlertListing is the part of a list that an address asks for.
type AlertListing struct {
	Filter string `query:"q"`
	State  string `query:"state"`
	Offset int    `query:"offset"`
}

// keeps reports whether each word of the filter is in one of some texts.
func (l AlertListing) keeps(texts ...string) bool {
	all := strings.ToLower(strings.Join(texts, " "))
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(l.Filter)), func(word string) bool { return !strings.Contains(all, word) })
}

// start is on the last page if the list has become shorter than the offset.
func (l AlertListing) start(total int) int {
	return max(0, min(l.Offset, (total-1)/alertPageRows*alertPageRows))
}

func listedPart[T any](l AlertListing, items []T) []T {
	return firstFew(items[l.start(len(items)):], alertPageRows)
}

func firstFew[T any](items []T, most int) []T { return items[:min(len(items), most)] }

func (l AlertListing) url(path string, offset int) string {
	parameters := url.Values{}
	if setPresent(parameters, map[string]string{"q": l.Filter, "state": l.State}); offset > 0 {
		parameters.Set("offset", strconv.Itoa(offset))
	}
	return strings.TrimSuffix(path+"?"+parameters.Encode(), "?")
}

// AlertOverview is what the firing page shows. The list of rules needs neither Alerts nor Channels.
type AlertOverview struct {
	AlertClock
	List     AlertListing
	Rules    []alerting.Rule
	Alerts   []alerting.Alert
	Channels []channels.Channel
}

// alertSet is a rule's alerts that are in one state.
type alertSet struct {
	rule   alerting.Rule
	state  models.AlertPhase
	alerts []alerting.Alert
}

// sets keep the order of the alerts: firing before pending, then by severity.
func (o AlertOverview) sets() (sets []*alertSet) {
	type key struct {
		rule  int64
		state models.AlertPhase
	}
	rules, found := map[int64]*alerting.Rule{}, map[key]*alertSet{}
	for i, rule := range o.Rules {
		rules[rule.ID] = &o.Rules[i]
	}
	for _, alert := range o.Alerts {
		at, rule := key{alert.RuleID, alert.State}, rules[alert.RuleID]
		if rule == nil || !o.List.keeps(alert.Rule, alert.Team, alert.Severity, alert.Group, rule.Table) {
			continue
		}
		if found[at] == nil {
			found[at] = &alertSet{rule: *rule, state: alert.State}
			sets = append(sets, found[at])
		}
		found[at].alerts = append(found[at].alerts, alert)
	}
	return sets
}

func isSeenTo(alert alerting.Alert) bool {
	return alert.AcknowledgedBy != "" || len(alert.SilencedBy) > 0
}

// unseenFirst keeps the alerts that someone sees to from hiding the others.
func unseenFirst(alerts []alerting.Alert) []alerting.Alert {
	return append(those(alerts, func(a alerting.Alert) bool { return !isSeenTo(a) }), those(alerts, isSeenTo)...)
}

func those[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func (o AlertOverview) tally() string {
	firing := those(o.Alerts, func(a alerting.Alert) bool { return a.State == models.AlertFiring })
	text := comma(len(firing)) + " firing"
	if seen := len(those(firing, isSeenTo)); seen > 0 {
		text += ", " + comma(seen) + " of them acknowledged or silenced"
	}
	if pending := len(o.Alerts) - len(firing); pending > 0 {
		text += " · " + comma(pending) + " pending"
	}
	return text
}

// troubled is the state, in the list's filter, of the rules that ruleTrouble has words for.
const troubled = "trouble"

func ruleTrouble(rule alerting.Rule) string {
	switch {
	case rule.State == alerting.Failing:
		return "cannot be evaluated, so it watches nothing. " + rule.Error
	case rule.Capped:
		return "has too many groups, and follows only the worst. Narrow its query, or group by fewer fields."
	case rule.Held:
		return "resolves nothing for now, because lines may be missing: intake has been failing or refused."
	}
	return ""
}

func (o AlertOverview) rulesIn(state string) []alerting.Rule {
	return those(o.Rules, func(rule alerting.Rule) bool {
		return (state == "" || rule.State == state || state == troubled && ruleTrouble(rule) != "") &&
			o.List.keeps(rule.Name, rule.Team, rule.Table, rule.Query, rule.Severity, strings.Join(rule.Channels, " "))
	})
}

func alertValue(rule alerting.Rule, alert alerting.Alert) string {
	switch {
	case alert.Value == nil:
		return "no data"
	case rule.Kind == alerting.Absence && *alert.Value == 0:
		return "no lines"
	case rule.Kind == alerting.Change:
		return plainNumber(*alert.Value) + "%"
	}
	return plainNumber(*alert.Value)
}

// alertAction is the address of a button for one alert or, with no fingerprint, for all of a rule's.
func alertAction(rule int64, verb, fingerprint string) string {
	return alerting.RulePath(rule) + "/" + verb + "?group=" + fingerprint
}
