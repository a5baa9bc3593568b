package views

import (
	"time"

	"github.com/logbay/logbay/internal/contrast"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/search"
)

// plotSpan is a stretch of time on the plot, with the address that asks what changed in it.
type plotSpan struct {
	x, width  float64
	when, url string
}

// selectedSpike is the span that spike_from and spike_to name, if they are both times.
func (s Search) selectedSpike() (from, to time.Time, ok bool) {
	start, hasStart := query.ParseInstant(s.Options.Get("spike_from"), s.Zone, s.Now)
	end, hasEnd := query.ParseInstant(s.Options.Get("spike_to"), s.Zone, s.Now)
	return time.Unix(0, start), time.Unix(0, end), hasStart && hasEnd && start < end
}

// ForgetStaleSpike drops a spike that the range has left behind, or that leaves nothing of it to compare with.
func (s Search) ForgetStaleSpike() {
	from, to, ok := s.selectedSpike()
	outside := !to.After(s.Result.From) || !from.Before(s.Result.To)
	if ok && (outside || !from.After(s.Result.From) && !to.Before(s.Result.To)) {
		s.Options.Del("spike_from")
		s.Options.Del("spike_to")
	}
}

// spikeURL pins the range, since one that moved on would lose the spike.
func (s Search) spikeURL(from, to time.Time) string {
	return s.changesURL(s.Result.From, s.Result.To, from, to)
}

func (s Search) changesURL(rangeFrom, rangeTo, from, to time.Time) string {
	return s.with("view", changesView, "from", TimeParameter(rangeFrom), "to", TimeParameter(rangeTo),
		"spike_from", TimeParameter(from), "spike_to", TimeParameter(to))
}

// wholeSpanURL compares a range that was zoomed in on with the time around it. It is empty for one that ends now.
func (s Search) wholeSpanURL() string {
	from, to := s.Result.From, s.Result.To
	if s.to() == defaultTo || from.Unix() <= 0 || to.Sub(from) > 7*24*time.Hour {
		return ""
	}
	length := to.Sub(from)
	after := min(2*length, max(s.Now.Sub(to).Truncate(time.Second), 0))
	return s.changesURL(notBefore1970(from.Add(-4*length)), to.Add(after), from, to)
}

// markedSpan is the spike that is selected or, among the lines, one that stands out.
func (s Search) markedSpan(chart histogram) *plotSpan {
	from, to, ok := s.selectedSpike()
	if !ok && s.view() == linesView {
		from, to, ok = standingOut(s.Result.Histogram.Buckets)
	}
	if !ok {
		return nil
	}
	from, to = chart.clip(from, to)
	return &plotSpan{chart.x(from), chart.x(to) - chart.x(from), s.formatRange(from, to), s.spikeURL(from, to)}
}

// standingOut finds the run of bars that rises most surely above the rest, in its share of errors or in its lines.
func standingOut(buckets []search.Bucket) (from, to time.Time, ok bool) {
	// Time before the first line and after the last would make all the rest a spike.
	for len(buckets) > 0 && buckets[0].Count == 0 {
		buckets = buckets[1:]
	}
	for len(buckets) > 0 && buckets[len(buckets)-1].Count == 0 {
		buckets = buckets[:len(buckets)-1]
	}
	var errors, lines []contrast.Bar
	for _, bucket := range buckets {
		errors = append(errors, contrast.Bar{Events: float64(bucket.Levels["error"] + bucket.Levels["fatal"]), Exposure: float64(bucket.Count)})
		lines = append(lines, contrast.Bar{Events: float64(bucket.Count), Exposure: bucket.End.Sub(bucket.Start).Seconds()})
	}
	var best contrast.Spike
	for _, bars := range [][]contrast.Bar{errors, lines} {
		if spike, found := contrast.FindSpike(bars); found && spike.Evidence > best.Evidence {
			best, from, to, ok = spike, buckets[spike.First].Start, buckets[spike.Last].End, true
		}
	}
	return from, to, ok
}
