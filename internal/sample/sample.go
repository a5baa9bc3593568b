// Package sample writes an hour in the life of a small web shop, for trying Logbay before sending it real logs.
//
// There is an incident to find. Some twenty minutes ago a release of payments shrank its database
// pool, checkouts failed for eight minutes, and a rollback ended it.
package sample

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
)

// span stays a little under an hour, so that all of it is inside a search's default range.
const span = 57 * time.Minute

// Lines returns JSON Lines that end shortly before now, oldest first. But for the times, they are always the same.
func Lines(now time.Time) []byte {
	s := &shop{random: rand.New(rand.NewPCG(1, 2))}
	s.traffic()
	s.chores()
	s.releases()
	slices.SortStableFunc(s.lines, func(a, b line) int { return int((a.at - b.at).Microseconds()) })

	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	for _, l := range s.lines {
		l.fields["time"] = now.Add(l.at - span).UTC().Truncate(time.Millisecond)
		_ = encoder.Encode(l.fields) // text, numbers and times always encode
	}
	return out.Bytes()
}

type fields map[string]any

type line struct {
	at     time.Duration // since the start of the span
	fields fields
}

type shop struct {
	random *rand.Rand
	lines  []line
}

// log adds a line from one of service's hosts, unless f names the host.
func (s *shop) log(at time.Duration, service, level, message string, f fields) {
	f["service"], f["level"], f["message"] = service, level, message
	if f["host"] == nil {
		f["host"] = fmt.Sprintf("%s-%d", service, 1+s.random.IntN(3))
	}
	s.lines = append(s.lines, line{at, f})
}

// about returns a time near usual milliseconds, with the long tail that latencies have.
func (s *shop) about(usual float64) time.Duration {
	return time.Duration(usual * (0.6 + 0.4*s.random.ExpFloat64()) * float64(time.Millisecond))
}

func (s *shop) chance(p float64) bool { return s.random.Float64() < p }

func (s *shop) oneOf(choices ...string) string { return choices[s.random.IntN(len(choices))] }
