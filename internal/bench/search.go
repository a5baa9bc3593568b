package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"
)

const (
	// tries is how often each of the peer's forms is timed before one is chosen.
	tries = 3
	// hopeless is a lag, beyond double the best time, that no noise explains.
	hopeless = 200 * time.Millisecond
	// steady is a time so long that a second try tells as much as a third.
	steady = 300 * time.Millisecond
)

// timing is the result of one class over one span. The durations are medians.
type timing struct {
	class        class
	span         time.Duration
	total        float64
	ours, theirs time.Duration
	form         form
	// interval is the step of the histogram.
	interval string
}

func (t timing) String() string { return t.class.name + " over " + hours(t.span) }

func spans() []time.Duration { return []time.Duration{time.Hour, day} }

// measureSearches times every class over every span.
func (r *run) measureSearches(ctx context.Context) error {
	for _, span := range spans() {
		for _, c := range shapeNamed(r.data.Shape).classes {
			t, err := measureClass(ctx, r.ours, r.theirs, r.data, c, span)
			if err != nil {
				return fmt.Errorf("%s: %w", t, err)
			}
			line := fmt.Sprintf("%s: %s ms", t, milliseconds(t.ours.Seconds()))
			if r.theirs != nil {
				line += fmt.Sprintf(", the peer %s ms", milliseconds(t.theirs.Seconds()))
			}
			r.progress.Print(line)
			r.searches = append(r.searches, t)
		}
	}
	r.writeSearches(r.searches, r.data.targets())
	if r.Chart == "" || r.theirs == nil {
		return nil
	}
	return os.WriteFile(r.Chart, chart(r.data, r.searches), 0o644)
}

func measureClass(ctx context.Context, ours *logbay, theirs *peer, data dataset, c class, span time.Duration) (timing, error) {
	t := timing{class: c, span: span}
	var ourTimes, theirTimes []time.Duration
	var totals []float64
	for round := range rounds {
		q := data.question(c, span, round)
		our, err := ours.ask(ctx, q)
		if err == nil {
			err = q.check(our)
		}
		if err != nil {
			return t, err
		}
		if round > 0 {
			ourTimes, totals = append(ourTimes, our.took), append(totals, our.total)
		}
		if t.interval = our.interval; theirs == nil {
			continue
		}
		// askPeer fails unless the peer's answer is the same as ours.
		askPeer := func(f form) (time.Duration, error) {
			their, err := theirs.ask(ctx, q, f, our.interval)
			if err != nil {
				return 0, err
			}
			return their.took, q.compare(our, their)
		}
		if round == 0 {
			t.form, err = fastestForm(peerForms(c), askPeer)
		} else {
			var took time.Duration
			took, err = askPeer(t.form)
			theirTimes = append(theirTimes, took)
		}
		if err != nil {
			return t, err
		}
	}
	t.ours, t.theirs, t.total = median(ourTimes), median(theirTimes), median(totals)
	return t, nil
}

// fastestForm returns the quickest of the forms whose answer is right. It fails if none is.
func fastestForm(forms []form, ask func(form) (time.Duration, error)) (form, error) {
	var best form
	var bestTime time.Duration
	var disagreement error
	for _, f := range forms {
		for try := range tries {
			took, err := ask(f)
			if errors.Is(err, errVoid) {
				disagreement = fmt.Errorf("%w (asked as %s)", err, f)
				break
			}
			if err != nil {
				return f, err
			}
			if bestTime == 0 || took < bestTime {
				best, bestTime = f, took
			}
			if took > 2*bestTime+hopeless || try > 0 && took > steady {
				break
			}
		}
	}
	if bestTime == 0 {
		return best, disagreement
	}
	return best, nil
}

// median is the middle of an odd number of values, or 0 of none.
func median[T time.Duration | float64](values []T) T {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
