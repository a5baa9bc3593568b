package bench

import (
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"time"
)

var errVoid = errors.New("the run is void")

const (
	pageRows = 100
	// rounds is one that warms both systems up and chooses the peer's form, and five timed.
	rounds = 6
	// shift moves the range at each round, off whole minutes as "the last hour" would be.
	shift = 67 * time.Second
)

// sampleAge is where in the data a round's id comes from: inside that round's last hour,
// and apart from the other rounds' ids, so that a round does not repeat the one before.
func sampleAge(round int) time.Duration { return time.Duration(50-5*round) * time.Minute }

// window is the range [from, to).
type window struct{ from, to time.Time }

// parameters ask Logbay for the range, afresh.
func (w window) parameters() url.Values {
	return url.Values{"from": {w.from.Format(time.RFC3339)}, "to": {w.to.Format(time.RFC3339)}, "cache": {"false"}}
}

// question is a class as it is asked in one round.
type question struct {
	class
	window
	value string
}

func (d dataset) question(c class, span time.Duration, round int) question {
	to := d.End.Add(-shift * time.Duration(round))
	q := question{class: c, window: window{to.Add(-span), to}}
	if c.sample != "" {
		q.value = d.Samples[c.name][round]
	}
	return q
}

// with puts the round's value into a query.
func (q question) with(query string) string { return strings.ReplaceAll(query, placeholder, q.value) }

// answer is what can be compared of the two systems' replies.
type answer struct {
	took time.Duration
	// total is the number of matches, or the sum of an aggregation's values.
	total float64
	// rows counts a page's rows, or an aggregation's groups.
	rows int
	// times are those of a page's rows, in any order.
	times []int64
	// interval is the histogram's step, in Logbay's answer.
	interval string
}

// check finds what is wrong with Logbay's answer even when there is no peer to compare.
func (q question) check(a answer) error {
	switch {
	case q.metric == "" && a.rows != min(pageRows, int(a.total)):
		return fmt.Errorf("%w: Logbay gave %d rows for a total of %.0f", errVoid, a.rows, a.total)
	case q.value != "" && a.total == 0:
		return fmt.Errorf("%w: Logbay did not find %s, which was sent", errVoid, q.value)
	}
	return nil
}

func (q question) compare(ours, theirs answer) error {
	switch {
	case ours.rows != theirs.rows || !(math.Abs(ours.total-theirs.total) <= q.tolerance*theirs.total):
		return fmt.Errorf("%w: Logbay has a total of %v with %d rows, the peer %v with %d", errVoid, ours.total, ours.rows, theirs.total, theirs.rows)
	case !slices.Equal(slices.Sorted(slices.Values(ours.times)), slices.Sorted(slices.Values(theirs.times))):
		return fmt.Errorf("%w: the totals agree, but the newest rows do not", errVoid)
	}
	return nil
}
