package kibana

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/internal/kibana/esquery"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

type metrics = []models.PanelMetric

// metricOf reads any editor's name for a plain metric.
func metricOf(operation, name string) (metrics, error) {
	function, known := map[string]string{
		"sum": "sum", "avg": "avg", "average": "avg", "min": "min", "max": "max", "median": "p50",
		"cardinality": "uniq", "unique_count": "uniq", "count_distinct": "uniq",
	}[operation]
	switch {
	case operation == "count" && name == "":
		return metrics{{Metric: "count"}}, nil
	case operation == "count" || operation == "value_count":
		has, err := esquery.Exists(name)
		if err != nil {
			return nil, err
		}
		text, err := esquery.Text(has)
		return metrics{{Metric: "count", Query: text}}, err
	case !known:
		return nil, fmt.Errorf("a panel has no equal of %.40s", cmp.Or(operation, "an empty metric"))
	case field(name) == record.Timestamp && function != "uniq":
		return nil, errTimeMetric
	}
	return metrics{{Metric: function + "(" + field(name) + ")"}}, nil
}

const unsmoothed = "It shows each bucket's own value, and not their moving average."

var errTimeMetric = errors.New("a metric cannot be a time")

func percentileOf(name string, percent float64) models.PanelMetric {
	return models.PanelMetric{Metric: "p" + strconv.FormatFloat(percent, 'f', -1, 64) + "(" + field(name) + ")"}
}

// lastOf is the value in the newest line that has one.
func (c *conversion) lastOf(name, sortField string, isNumber bool) (metrics, error) {
	if !isNumber {
		return nil, lastOfText{name}
	}
	c.timeField(sortField)
	return metrics{{Metric: "last(" + field(name) + ")"}}, nil
}

// transformed applies what works on a metric's buckets. A metric has room for one of those.
func transformed(all metrics, transform models.Transform, ch *chart) (metrics, error) {
	for i := range all {
		if all[i].Transform != "" {
			return nil, fmt.Errorf("a metric cannot be both a %s and a %s", all[i].Transform, transform)
		} else if !ch.overTime && (transform == models.Cumulative || transform == models.Difference) {
			return nil, fmt.Errorf("a %s needs time buckets", transform)
		}
		all[i].Transform = transform
	}
	return all, nil
}

func scaled(all metrics, factor float64) metrics {
	for i := range all {
		if scale := cmp.Or(all[i].Scale, 1) * factor; scale != 1 || all[i].Scale != 0 {
			all[i].Scale = scale
		}
	}
	return all
}

// perUnit makes a rate for each s, m, h or d.
func perUnit(all metrics, unit string, ch *chart) (metrics, error) {
	seconds, known := map[string]float64{"s": 1, "m": 60, "h": 3600, "d": 86400}[unit]
	if !known {
		return nil, fmt.Errorf("a rate cannot be for each %.10s", unit)
	}
	return transformed(scaled(all, seconds), models.Rate, ch)
}

// counterRate is the nearest to the rise of a counter.
func (c *conversion) counterRate(all metrics, ch *chart) (metrics, error) {
	c.Note("A counter is shown as its rise in each bucket, and not for each second. That is negative where it restarts.")
	return transformed(all, models.Difference, ch)
}

// shareOf is part divided by whole, where those differ only in the part's query.
func shareOf(part, whole models.PanelMetric) (metrics, bool) {
	if part.Metric != whole.Metric || part.Query == "" || whole.Query != "" || part.Transform != "" || whole.Transform != "" {
		return nil, false
	}
	part.Transform = models.PartOfAll
	return scaled(metrics{part}, 1/cmp.Or(whole.Scale, 1)), true
}

// unitOf reads the name of a format.
func unitOf(format string) string {
	return map[string]string{"bytes": "bytes", "bits": "bits", "percent": "ratio"}[format]
}

// durationUnit reads the unit in which lines hold a duration, which Kibana may show in another.
func (c *conversion) durationUnit(stored string) string {
	unit := cmp.Or(map[string]string{"nanoseconds": "ns", "microseconds": "us", "milliseconds": "ms", "seconds": "s"}[stored], stored)
	if !slices.Contains([]string{"ns", "us", "ms", "s"}, unit) {
		c.Note("Durations are shown as the lines have them (%.20s), and not in another unit.", line(stored))
		return ""
	}
	return unit
}

// filtered narrows metrics by one of Kibana's queries.
func (c *conversion) filtered(all metrics, query gjson.Result) (metrics, error) {
	text, err := c.queryText(query)
	if err != nil {
		return nil, err
	}
	return narrowed(all, text)
}

func narrowed(all metrics, search string) (metrics, error) {
	for i := range all {
		if search != "" && all[i].Transform == models.PartOfAll {
			return nil, fmt.Errorf("a share cannot be of the lines that match %.80s", search)
		}
		all[i].Query = both(search, all[i].Query)
	}
	return all, nil
}
