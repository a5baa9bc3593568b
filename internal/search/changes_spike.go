package search

import (
	"context"
	"slices"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/contrast"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
)

// What made a span the most unusual.
const (
	ByErrors = "errors"
	ByLines  = "lines"
)

// spike is the part of the range that the request names, or empty if it names none.
func (req ChangesRequest) spike(criteria query.Criteria) (span catalog.Range, err error) {
	if req.SpikeFrom == "" && req.SpikeTo == "" {
		return span, nil
	}
	span = criteria.Range
	for _, end := range []struct {
		parameter, text string
		at              *int64
	}{{"spike_from", req.SpikeFrom, &span.From}, {"spike_to", req.SpikeTo, &span.To}} {
		if at, ok := query.ParseInstant(end.text, criteria.Zone, criteria.Now); ok {
			*end.at = at
		} else if end.text != "" {
			return span, fault.InField(end.parameter, "%s, %.60q, is not a time. %s", end.parameter, end.text, query.TimeForms)
		}
	}
	if span = span.Within(criteria.Range); span.Empty() {
		return span, fault.InField("spike_from", "The spike covers none of the range. Choose one that starts before it ends and lies within the range.")
	}
	return span, nil
}

// findSpike returns the histogram's bars that stand out most, by their share of errors or by their lines.
func (r *reading) findSpike(ctx context.Context) (span catalog.Range, chosenBy string, err error) {
	histogram, _, err := r.histogram(ctx)
	if err != nil {
		return span, "", err
	}
	// Time before the first line and after the last would make all the rest a spike.
	held, err := r.held(ctx)
	if err != nil {
		return span, "", err
	}
	rangeOf := func(first, last Bucket) catalog.Range {
		return catalog.Range{From: first.Start.UnixNano(), To: last.End.UnixNano()}.Within(r.criteria.Range)
	}
	buckets := slices.DeleteFunc(histogram.Buckets, func(b Bucket) bool { return rangeOf(b, b).Within(held).Empty() })
	errors, lines := make([]contrast.Bar, len(buckets)), make([]contrast.Bar, len(buckets))
	for i, bucket := range buckets {
		part := rangeOf(bucket, bucket).Within(held)
		errors[i] = contrast.Bar{Events: float64(bucket.Levels["error"] + bucket.Levels["fatal"]), Exposure: float64(bucket.Count)}
		lines[i] = contrast.Bar{Events: float64(bucket.Count), Exposure: float64(part.To - part.From)}
	}
	var best contrast.Spike
	for _, series := range []struct {
		name string
		bars []contrast.Bar
	}{{ByErrors, errors}, {ByLines, lines}} {
		if spike, found := contrast.FindSpike(series.bars); found && spike.Evidence > best.Evidence {
			best, span, chosenBy = spike, rangeOf(buckets[spike.First], buckets[spike.Last]), series.name
		}
	}
	return span, chosenBy, nil
}
