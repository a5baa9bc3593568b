package alerting

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/logbay/logbay/models"
)

// announcer decides which channels are told of what a tracker finds.
type announcer struct {
	*tracker
	// before and stored are the rule and its groups as they were read.
	before models.AlertRule
	stored map[string]models.AlertGroup

	baseURL  string
	channels []int64
	silences []*silence
	// acknowledged holds, by fingerprint, when each acknowledged alert began.
	acknowledged map[string]int64
	readAt       time.Time

	// refused says that the table's lines were being turned away during the last window.
	refused bool
	// gap is set while events are gathered for a summary.
	gap     *gap
	history []event
	notices []notice
}

// notice is a message, before each channel has been given its part.
type notice struct {
	items []item
	note  string
}

type item struct {
	event
	channels []int64
	samples  []string
}

// gap is a long time without evaluation. Its windows before evaluatedFrom are too many to catch up.
type gap struct {
	from, evaluatedFrom int64
	events              []event
}

// announce takes the events of a window. Repeats are only for the newest.
func (a *announcer) announce(events []event, at int64, mayRepeat bool) {
	a.history = append(a.history, events...)
	if a.gap != nil {
		a.gap.events = append(a.gap.events, events...)
		return
	}
	items := a.untold(at, mayRepeat)
	for _, each := range events {
		// Even under a silence, or an incident that a channel has opened would never close.
		if each.endsAt != 0 && len(each.State.Told) > 0 {
			items = append(items, item{event: each, channels: each.State.Told})
		}
	}
	a.notify(items, "")
}

// untold returns the alerts that fire and of which some channel is to hear, the worst first.
func (a *announcer) untold(at int64, mayRepeat bool) (items []item) {
	for _, group := range a.groups {
		if group.Phase != models.AlertFiring {
			continue
		}
		state := &group.State
		channels := without(a.channels, state.Told)
		if mayRepeat && a.repeat > 0 && at-state.ToldAt >= a.repeat && a.acknowledged[group.Fingerprint] != state.Since {
			channels = a.channels
		}
		if len(channels) > 0 && !a.silenced(state.Labels, at) {
			state.Told, state.ToldAt = append(without(state.Told, channels), channels...), at
			items = append(items, item{event: event{AlertGroup: *group}, channels: channels})
		}
	}
	slices.SortFunc(items, func(x, y item) int {
		return a.worseFirst(reading{by: x.State.By, value: x.State.Value}, reading{by: y.State.By, value: y.State.Value})
	})
	return items
}

// silenced also asks of the present, so that a catch-up does not pass a silence that has been set since.
func (a *announcer) silenced(labels map[string]string, at int64) bool {
	return slices.ContainsFunc(a.silences, func(s *silence) bool {
		return s.matches(labels) && (s.activeAt(unixTime(at)) || s.activeAt(a.readAt))
	})
}

// sumUp ends a gap with one message: what fires now, and what has ended. It is silent if nothing has happened.
func (a *announcer) sumUp(at int64) {
	if a.gap == nil {
		return
	}
	gap, fired := a.gap, 0
	a.gap = nil
	ended := map[string]item{}
	for _, each := range gap.events {
		if each.endsAt == 0 {
			fired++
			continue
		}
		owed := slices.Concat(ended[each.Fingerprint].channels, each.State.Told)
		if !a.silenced(each.State.Labels, each.State.Since) {
			owed = append(owed, a.channels...)
		}
		ended[each.Fingerprint] = item{event: each, channels: slices.Compact(slices.Sorted(slices.Values(owed)))}
	}
	items := a.untold(at, true)
	for _, fingerprint := range slices.Sorted(maps.Keys(ended)) {
		if group := a.groups[fingerprint]; group != nil && group.Phase == models.AlertFiring {
			// It fires again, and its one resolution will do for both times.
			group.State.Told = append(without(group.State.Told, a.stored[fingerprint].State.Told), a.stored[fingerprint].State.Told...)
		} else {
			items = append(items, ended[fingerprint])
		}
	}
	note := fmt.Sprintf("This sums up the time from %s to %s, when the rule was not evaluated. Alerts that began in it: %d.", instant(gap.from), instant(at), fired)
	if gap.evaluatedFrom > gap.from {
		note += " The windows before " + instant(gap.evaluatedFrom) + " were too many to catch up."
	}
	a.notify(items, note)
}

func (a *announcer) notify(items []item, note string) {
	if a.capped {
		note += fmt.Sprintf(" The rule has too many groups: it follows the worst %d, of which %d can fire.", MaxGroups, MaxAlerts)
	}
	if a.refused {
		note += " Logbay has been turning away lines for this table, so some may be missing."
	}
	if len(items) > 0 {
		a.notices = append(a.notices, notice{items, note})
	}
}

func without(ids, unwanted []int64) []int64 {
	return slices.DeleteFunc(slices.Clone(ids), func(id int64) bool { return slices.Contains(unwanted, id) })
}
