package dashboards

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/models"
)

// histogramBuckets is about as many as half a screen can tell apart.
const histogramBuckets = 100

// Numbers are those of a group that is split no further. A metric that has no value is null.
type Numbers struct {
	// Values has each metric over the whole range. A histogram has Points instead: each metric in each bucket.
	Values []*float64   `json:"values,omitempty"`
	Points [][]*float64 `json:"points,omitempty"`
	// Earlier holds the same for the period that the board is compared with.
	Earlier *Numbers `json:"earlier,omitempty"`
}

// Group is some of a panel's lines.
type Group struct {
	Label string `json:"label"`
	// Key is a field's value, or where a step starts.
	Key *record.Value `json:"key,omitempty"`
	// Other marks the group of all values that have none of their own.
	Other bool `json:"other,omitempty"`
	// Query finds the group's lines among those of its parent.
	Query string `json:"query"`
	Numbers
	Groups []Group `json:"groups,omitempty"`
}

func (s *Service) readNumbers(ctx context.Context, who access.Principal, board Board, panel models.Panel, view View, data *Data) error {
	own := requestFor(board, panel, view)
	req := shared(own, board, view)
	found, err := s.cfg.Search.Breakdown(ctx, who, req)
	// What failed, or is warned of, may be another panel's metric.
	if (err != nil || len(found.Warnings) > 0) && len(req.Measures) > len(own.Measures) && ctx.Err() == nil {
		req = own
		found, err = s.cfg.Search.Breakdown(ctx, who, req)
	}
	if err != nil {
		return err
	}
	data.Metrics, data.Interval, data.Edges, data.Stats, data.Warnings = describeMetrics(panel), found.Interval, found.Edges, found.Stats, found.Warnings
	var earlier search.Breakdown
	if req.Like, req.Later = found.Root, view.of(panel).Earlier(); req.Later > 0 {
		data.EarlierFrom = data.From.Add(-req.Later)
		req.From, req.To = timeText(data.EarlierFrom), timeText(data.To.Add(-req.Later))
		if earlier, err = s.cfg.Search.Breakdown(ctx, who, req); err != nil {
			return err
		}
	}
	// The range's end was rounded up, and a rate must not count the part of that which is still to come.
	_, asked := view.of(panel).rangeAt(view.Now)
	end := slices.MaxFunc([]time.Time{asked, s.cfg.Now()}, time.Time.Compare)
	finish := finisher{metrics: data.Metrics, measures: req.Measures, seconds: data.seconds(end), earlierSeconds: data.seconds(data.To)}
	root := finish.group(found.Root, earlier.Root)
	data.Numbers, data.Groups = root.Numbers, root.Groups
	return nil
}

func requestFor(board Board, panel models.Panel, view View) search.BreakdownRequest {
	req := search.BreakdownRequest{Scope: view.scope(board, panel), Splits: panel.Splits, Interval: panel.Interval}
	if panel.Kind == models.HistogramPanel {
		req.Buckets = histogramBuckets
	}
	for _, metric := range describeMetrics(panel) {
		req.Measures = withMeasures(req.Measures, search.Measure{Metric: metric.Metric, Query: metric.Query})
		if metric.Transform == models.PartOfAll {
			req.Measures = withMeasures(req.Measures, search.Measure{Metric: metric.Metric})
		}
	}
	return req
}

func withMeasures(measures []search.Measure, more ...search.Measure) []search.Measure {
	for _, measure := range more {
		if !slices.Contains(measures, measure) {
			measures = append(measures, measure)
		}
	}
	return measures
}

// Bucket is the part of a histogram's bucket that lies in its range.
func (d Data) Bucket(number int) (from, to time.Time) {
	return slices.MaxFunc([]time.Time{d.Edges[number], d.From}, time.Time.Compare), slices.MinFunc([]time.Time{d.Edges[number+1], d.To}, time.Time.Compare)
}

// seconds is the length of each bucket, or else of the whole range, as far as it lies before end.
func (d Data) seconds(end time.Time) []float64 {
	length := func(from, to time.Time) float64 { return max(0, min(to.Sub(from), end.Sub(from))).Seconds() }
	if d.Edges == nil {
		return []float64{length(d.From, d.To)}
	}
	seconds := make([]float64, len(d.Edges)-1)
	for i := range seconds {
		seconds[i] = length(d.Bucket(i))
	}
	return seconds
}

// finisher turns what was measured into the metrics that a panel shows.
type finisher struct {
	metrics  []models.PanelMetric
	measures []search.Measure

	seconds, earlierSeconds []float64
}

// group takes the same branch of both periods. earlier may be nil.
func (f finisher) group(branch, earlier *search.Branch) Group {
	group := Group{Label: branch.Label, Key: branch.Key, Other: branch.Other, Query: branch.Query, Numbers: f.numbers(branch)}
	if group.Label == "" && group.Key != nil {
		group.Label = group.Key.String()
	}
	if earlier != nil && (group.Values != nil || group.Points != nil) {
		then := f
		then.seconds = f.earlierSeconds
		group.Earlier = new(then.numbers(earlier))
	}
	for i, child := range branch.Groups {
		var twin *search.Branch
		if earlier != nil {
			twin = earlier.Groups[i]
		}
		group.Groups = append(group.Groups, f.group(child, twin))
	}
	return group
}

func (f finisher) numbers(branch *search.Branch) (numbers Numbers) {
	for _, metric := range f.metrics {
		part := slices.Index(f.measures, search.Measure{Metric: metric.Metric, Query: metric.Query})
		whole := max(0, slices.Index(f.measures, search.Measure{Metric: metric.Metric}))
		if branch.Points != nil {
			numbers.Points = append(numbers.Points, f.transform(metric, branch.Points[part], branch.Points[whole]))
		} else if branch.Values != nil {
			numbers.Values = append(numbers.Values, f.transform(metric, branch.Values[part:part+1], branch.Values[whole:whole+1])...)
		}
	}
	return numbers
}

func (f finisher) transform(metric models.PanelMetric, values, wholes []*float64) []*float64 {
	shown, sum := make([]*float64, len(values)), 0.0
	for i, value := range values {
		number := valueOrNaN(value)
		switch metric.Transform {
		case models.Rate:
			number /= f.seconds[i]
		case models.PartOfAll:
			number /= valueOrNaN(wholes[i])
		case models.Difference:
			if number -= valueOrNaN(values[max(i-1, 0)]); i == 0 {
				continue
			}
		case models.Cumulative:
			if value != nil {
				sum += number
			}
			number = sum
		}
		if metric.Scale != 0 {
			number *= metric.Scale
		}
		if finite(number) {
			shown[i] = &number
		}
	}
	return shown
}

func valueOrNaN(value *float64) float64 {
	if value == nil {
		return math.NaN()
	}
	return *value
}
