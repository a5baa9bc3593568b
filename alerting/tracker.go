package alerting

import (
	"maps"
	"slices"

	"github.com/logbay/logbay/models"
)

// MaxAlerts bounds the groups of one rule that are pending or firing.
const MaxAlerts = 1000

// tracker follows a rule's groups from window to window. It reads and sends nothing.
type tracker struct {
	*plan
	groups map[string]*models.AlertGroup
	// capped and held are of the last window, as a models.AlertRule has them.
	capped, held bool
	active       int
}

// doubt says why a window may lack lines that were sent.
type doubt struct {
	// refused is for intake that failed or turned lines away, and down for a Logbay that was not running.
	refused, down bool
}

// event is a group that has begun to fire or, if endsAt is set, has resolved. Its state is as it was then.
type event struct {
	models.AlertGroup
	endsAt int64
	// reason says why it ended, if that was not its value.
	reason string
}

func newTracker(p *plan, stored []models.AlertGroup) *tracker {
	t := &tracker{plan: p, groups: map[string]*models.AlertGroup{}}
	for _, group := range stored {
		if t.groups[group.Fingerprint] = &group; group.Phase != models.AlertOK {
			t.active++
		}
	}
	return t
}

// step takes in the next window. Groups that end go first, and the worst go next, so that the cap keeps those.
func (t *tracker) step(seen observation, doubt doubt) (events []event) {
	t.capped, t.held = seen.capped, false
	if len(t.By) == 0 {
		t.meet(t.fingerprint(nil), nil)
	}
	present := seen.byFingerprint()
	for _, fingerprint := range slices.Sorted(maps.Keys(t.groups)) {
		group := t.groups[fingerprint]
		if _, found := present[fingerprint]; found || fingerprint == t.problemPrint() {
			continue
		}
		if seen.capped {
			// It is either among those that were left out, or has no lines.
			firing := group.Phase == models.AlertFiring
			if bound := seen.worstLeftOut; bound != nil && group.Phase != models.AlertOK && !t.breaches(*bound, firing) && !t.isBad(seen.otherwise, firing) {
				events = append(events, t.calm(group, seen.end, doubt, "It is no longer among the groups that are past the threshold.")...)
			}
			continue
		}
		if group.State.EmptySince == 0 {
			group.State.EmptySince = seen.end
		}
		if len(t.By) > 0 && seen.end-group.State.EmptySince >= t.forgetAfter && !doubt.any() {
			events = append(events, t.end(group, seen.end, "It has had no lines for "+t.ForgetAfter+", and is no longer watched.")...)
			delete(t.groups, fingerprint)
			continue
		}
		events = append(events, t.judge(group, seen.otherwise, seen.end, doubt)...)
	}
	for _, each := range seen.readings {
		if group := t.meet(each.fingerprint, each.by); group != nil {
			group.State.EmptySince = 0
			events = append(events, t.judge(group, each.value, seen.end, doubt)...)
			t.dropIfIdle(group, seen)
		}
	}
	for _, group := range t.groups {
		t.dropIfIdle(group, seen)
	}
	return events
}

func (d doubt) any() bool { return d.refused || d.down }

// meet returns a group, which is new if need be, or nil if there is no room for it.
func (t *tracker) meet(fingerprint string, by []string) *models.AlertGroup {
	if t.groups[fingerprint] == nil {
		if len(t.groups) >= MaxGroups {
			t.capped = true
			return nil
		}
		t.groups[fingerprint] = &models.AlertGroup{RuleID: t.rule.ID, Fingerprint: fingerprint, Phase: models.AlertOK, State: models.AlertState{By: by}}
	}
	return t.groups[fingerprint]
}

// dropIfIdle forgets a group that is ok, unless it would fire by having no lines.
func (t *tracker) dropIfIdle(group *models.AlertGroup, seen observation) {
	if group.Phase != models.AlertOK {
		return
	}
	group.State = models.AlertState{By: group.State.By, EmptySince: group.State.EmptySince}
	if len(t.By) == 0 || !t.isBad(seen.otherwise, false) {
		delete(t.groups, group.Fingerprint)
	}
}

func (t *tracker) isBad(value *float64, firing bool) bool {
	if value == nil {
		return t.NoData == noDataFires
	}
	return t.breaches(*value, firing)
}

func (t *tracker) judge(group *models.AlertGroup, value *float64, at int64, doubt doubt) []event {
	firing := group.Phase == models.AlertFiring
	// Lines that could not arrive while Logbay was down are no reason to wake anyone.
	forLackOfLines := value == nil || t.firesLow() && t.Kind != Ratio && t.metric.ZeroWhenEmpty()
	bad := t.isBad(value, firing)
	if value == nil && t.NoData == noDataKeeps || bad && !firing && forLackOfLines && doubt.down {
		return nil
	}
	if bad || !doubt.any() {
		group.State.Value, group.State.At = value, at
	}
	if !bad {
		return t.calm(group, at, doubt, "")
	}
	if group.Phase == models.AlertOK {
		if t.active >= MaxAlerts {
			t.capped = true
			return nil
		}
		t.active++
		group.Phase, group.State.Since = models.AlertPending, at
	}
	if firing || at-group.State.Since < t.pendingFor {
		return nil
	}
	return t.fire(group, at, t.labels(group.State.By))
}

func (t *tracker) fire(group *models.AlertGroup, at int64, labels map[string]string) []event {
	group.Phase, group.State.Since, group.State.Labels = models.AlertFiring, at, labels
	return []event{{AlertGroup: *group}}
}

// calm ends a group's alert, unless the window may lack the lines that would keep it up.
func (t *tracker) calm(group *models.AlertGroup, at int64, doubt doubt, reason string) []event {
	if doubt.any() {
		t.held = t.held || group.Phase == models.AlertFiring
		if group.Phase == models.AlertPending {
			// Its wait stands still, or two blips that are hours apart would pass for one long breach.
			group.State.Since = min(group.State.Since+t.every, at)
		}
		return nil
	}
	return t.end(group, at, reason)
}

func (t *tracker) end(group *models.AlertGroup, at int64, reason string) (events []event) {
	if group.Phase == models.AlertFiring {
		events = []event{{AlertGroup: *group, endsAt: max(at, group.State.Since), reason: reason}}
	}
	if group.Phase != models.AlertOK {
		t.active--
	}
	group.Phase, group.State = models.AlertOK, models.AlertState{By: group.State.By, EmptySince: group.State.EmptySince}
	return events
}

// endAll resolves every alert, and forgets every group.
func (t *tracker) endAll(at int64, reason string) (events []event) {
	for _, fingerprint := range slices.Sorted(maps.Keys(t.groups)) {
		events = append(events, t.end(t.groups[fingerprint], at, reason)...)
	}
	clear(t.groups)
	return events
}
