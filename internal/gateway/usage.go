package gateway

import (
	"maps"
	"math"
	"slices"
	"time"
)

const (
	// halfLife is how soon the queue forgets what a flow has used.
	halfLife = 10 * time.Second
	// A flow is heavy once it has had heavyUsage of the engine, in statements that take heavyStatement on average.
	heavyUsage, heavyStatement = time.Second, 50 * time.Millisecond
	// presence is how long a person counts as being at work after a search.
	presence = 10 * time.Second
)

// rank orders the origins.
type rank int

const (
	alerts rank = iota
	people
	pages
	spare
	ranks
)

func rankOf(origin Origin) rank {
	switch origin {
	case Alert:
		return alerts
	case Person:
		return people
	case Warming:
		return spare
	default:
		return pages
	}
}

// actor is a user, or a team in whose name the server reads.
type actor struct{ userID, teamID int64 }

// owner is what the flows of one actor share.
type owner struct {
	actor
	running int
}

type flowKey struct {
	actor
	origin Origin
	sql    bool
}

// flow is one actor's statements of one origin. SQL is a flow apart, so that it does not hold up the same person's searches.
type flow struct {
	flowKey
	owner            *owner
	rank             rank
	waiting, running []*turn
	// used and statements are of those that have ended, and have faded up to the time at.
	used, statements float64
	at               time.Time
}

// usage knows how much of the engine each flow has had lately.
type usage struct {
	flows  map[flowKey]*flow
	owners map[actor]*owner
	swept  time.Time
	// clock advances by each running statement's share of the time, so a crowded engine does not make statements look costly.
	clock   time.Duration
	ticked  time.Time
	running int
	// light are the last two people whose searches were not heavy, the latest first.
	light [2]sighting
}

type sighting struct {
	actor
	at time.Time
}

func newUsage() usage { return usage{flows: map[flowKey]*flow{}, owners: map[actor]*owner{}} }

func (u *usage) flowOf(q *Query, now time.Time) *flow {
	u.sweep(now)
	key := flowKey{actor{q.ask.Who.UserID(), q.ask.Who.TeamID()}, q.origin, q.ask.Kind == SQL}
	f := u.flows[key]
	if f == nil {
		f = &flow{flowKey: key, rank: rankOf(q.origin), at: now}
		u.flows[key] = f
	}
	if f.owner = u.owners[key.actor]; f.owner == nil {
		f.owner = &owner{actor: key.actor}
		u.owners[key.actor] = f.owner
	}
	// An open tail is no sign that anybody waits.
	if f.origin == Person && q.ask.Kind != Following && !f.sql && !u.heavy(f, now) {
		if u.light[0].actor != f.actor {
			u.light[1] = u.light[0]
		}
		u.light[0] = sighting{f.actor, now}
	}
	return f
}

func (u *usage) sweep(now time.Time) {
	const forgotten = 10 * halfLife
	if now.Sub(u.swept) < forgotten {
		return
	}
	u.swept = now
	maps.DeleteFunc(u.flows, func(_ flowKey, f *flow) bool { return len(f.waiting)+len(f.running) == 0 && now.Sub(f.at) > forgotten })
	clear(u.owners)
	for _, f := range u.flows {
		u.owners[f.actor] = f.owner
	}
}

// othersWait reports whether a person other than the flow's has been searching just now.
func (u *usage) othersWait(f *flow, now time.Time) bool {
	return slices.ContainsFunc(u.light[:], func(s sighting) bool { return s.actor != f.actor && now.Sub(s.at) < presence })
}

func (u *usage) tick(now time.Time) {
	if u.running > 0 {
		u.clock += now.Sub(u.ticked) / time.Duration(u.running)
	}
	u.ticked = now
}

func (u *usage) start(t *turn, now time.Time) {
	u.tick(now)
	u.running++
	t.from, t.flow.running = u.clock, append(t.flow.running, t)
	if t.flow.rank != alerts {
		t.flow.owner.running++
	}
}

func (u *usage) finish(t *turn, now time.Time) {
	f := t.flow
	u.tick(now)
	u.running--
	f.fade(now)
	f.used, f.statements = f.used+float64(u.clock-t.from), f.statements+1
	f.running = slices.DeleteFunc(f.running, func(other *turn) bool { return other == t })
	if f.rank != alerts {
		f.owner.running--
	}
}

func (f *flow) fade(now time.Time) {
	if left := math.Exp2(-float64(now.Sub(f.at)) / float64(halfLife)); left < 1 {
		f.used, f.statements, f.at = f.used*left, f.statements*left, now
	}
}

// of is the flow's usage, with that of the statements that are running.
func (u *usage) of(f *flow, now time.Time) time.Duration {
	u.tick(now)
	f.fade(now)
	used := time.Duration(f.used)
	for _, t := range f.running {
		used += u.clock - t.from
	}
	return used
}

func (u *usage) heavy(f *flow, now time.Time) bool {
	used := u.of(f, now)
	return used >= heavyUsage && float64(used) >= float64(heavyStatement)*(f.statements+float64(len(f.running)))
}
