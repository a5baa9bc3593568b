package kibana

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/models"
)

// tsvb reads a chart for each series of a Time Series Visual Builder.
func (c *conversion) tsvb(params gjson.Result, base chart, references references) (charts []chart, err error) {
	kind, text := params.Get("type").Str, params.Get("markdown").Str
	if kind == "markdown" && !strings.Contains(text, "{{") {
		return markdown(text), nil
	}
	filter, err := c.Query(params.Get("filter"))
	if err != nil {
		return nil, err
	}
	base.narrow(filter)
	if kind != "timeseries" && params.Get("time_range_mode").Str != "entire_time_range" {
		c.Note("It covers the whole time range, where Kibana showed only the last bucket.")
	}
	if len(params.Get("annotations").Array()) > 0 {
		c.Note("Its annotations are left out.")
	}
	for _, series := range params.Get("series").Array() {
		if err := c.step(); err != nil {
			return nil, err
		} else if series.Get("hidden").Bool() {
			continue
		}
		if params.Get("ignore_global_filter").Bool() || series.Get("ignore_global_filter").Bool() {
			c.Note(boardQueryApplies)
		}
		ch, settings, prefix := base, params, ""
		if series.Get("override_index_pattern").Bool() {
			settings, prefix = series, "series_"
		}
		pattern := settings.Get(prefix + "index_pattern")
		ch.index = c.index(cmp.Or(references.named(settings.Get(prefix+"index_pattern_ref_name").Str).id, pattern.Get("id").Str, pattern.Str))
		c.timeField(settings.Get(prefix + "time_field").Str)
		if kind == "timeseries" && settings.Get(prefix+"drop_last_bucket").Bool() {
			c.Note(partialBuckets)
		}
		if err := c.tsvbSeries(&ch, params, series, settings.Get(prefix+"interval").Str); err != nil {
			return nil, err
		}
		charts = append(charts, ch)
	}
	if len(charts) == 0 {
		return nil, errors.New("it has no series")
	}
	return merged(charts), nil
}

func (c *conversion) tsvbSeries(ch *chart, params, series gjson.Result, interval string) error {
	kind, steps := params.Get("type").Str, series.Get("metrics").Array()
	whole := &chart{overTime: kind == "timeseries"}
	var found metrics
	err := errShifted
	if series.Get("offset_time").String() == "" {
		found, err = c.tsvbMetric(steps, len(steps)-1, whole)
	}
	unit := unitOf(series.Get("formatter").Str)
	if duration := regexp.MustCompile(`^([a-zA-Z]+),[a-zA-Z]+,\d*$`).FindStringSubmatch(series.Get("formatter").Str); duration != nil {
		unit = c.durationUnit(duration[1])
	}
	for i := range found {
		found[i].Unit = unit
	}
	ch.addMetrics(series.Get("label").Str, found, err)
	filter, err := c.Query(series.Get("filter"))
	if err != nil {
		return err
	}
	ch.narrow(filter)
	// TSVB splits first, and buckets time inside each group.
	if kind == "table" {
		split := models.Split{Label: params.Get("pivot_label").Str, Size: int(cmp.Or(params.Get("pivot_rows").Int(), 10)), HideOther: true}
		c.addFields(ch, split, byCount(), params.Get("pivot_id").Array())
	}
	if err := c.tsvbSplit(ch, series, steps, whole); err != nil {
		return err
	}
	if !whole.overTime {
		ch.Display = c.displayOf(kind)
		return nil
	}
	if ch.Display = models.AsLines; series.Get("chart_type").Str == "bar" {
		ch.Display = models.AsBars
	} else if series.Get("fill").Float() > 0 {
		ch.Display = models.AsAreas
	}
	ch.Stack = map[string]string{"none": "none", "percent": "percent"}[series.Get("stacked").Str]
	return c.addTime(ch, "", interval)
}

func (c *conversion) tsvbSplit(ch *chart, series gjson.Result, steps []gjson.Result, whole *chart) error {
	names := series.Get("terms_field").Array()
	switch mode := series.Get("split_mode").Str; {
	case mode == "filters":
		return c.addQueries(ch, series.Get("split_filters"), "filter")
	case mode != "terms" || len(names) == 0 || names[0].Str == "":
		return nil
	}
	order := series.Get("terms_order_by").Str
	by := ranking{byKey: order == "_key" || order == "_term"}
	// TSVB ranks by count unless it is told of a plain metric.
	if at := stepByID(steps, order); at >= 0 && stepByID(steps, steps[at].Get("field").Str) < 0 {
		by.metric, _ = c.tsvbMetric(steps, at, whole) // addTerms says so if there is none
	} else {
		by.metric = byCount().metric
	}
	split := models.Split{Size: int(cmp.Or(series.Get("terms_size").Int(), 10)), Ascending: series.Get("terms_direction").Str == "asc", HideOther: true}
	c.addFields(ch, split, by, names)
	return c.keepValues(ch, names[0].Str, series.Get("terms_include"), series.Get("terms_exclude"), func(string) bool { return true })
}

func stepByID(steps []gjson.Result, id string) int {
	return slices.IndexFunc(steps, func(step gjson.Result) bool { return step.Get("id").Str == id && id != "" })
}

// tsvbMetric reads one of a series' metrics, which may build on an earlier one. The last is what the series shows.
func (c *conversion) tsvbMetric(steps []gjson.Result, at int, whole *chart) (found metrics, err error) {
	if at < 0 || len(steps) > 100 {
		return nil, errors.New("it builds on a metric that is not there")
	}
	step := steps[at]
	name := step.Get("field").Str
	switch operation := step.Get("type").Str; operation {
	case "count":
		return metricOf(operation, "")
	case "percentile":
		for _, percent := range step.Get("percentiles.#.value").Array() {
			found = append(found, percentileOf(name, percent.Float()))
		}
		return found, nil
	case "top_hit":
		if step.Get("order").Str == "asc" || step.Get("size").Int() > 1 {
			return nil, fmt.Errorf("a metric cannot be the first or the last few values of %.80s", name)
		}
		return c.lastOf(name, step.Get("order_by").Str, !slices.Contains([]string{"concat", "noop", ""}, step.Get("agg_with").Str))
	case "moving_average":
		c.Note(unsmoothed)
		return c.tsvbMetric(steps, stepByID(steps[:at], name), whole)
	case "filter_ratio":
		return c.filterRatio(step)
	case "positive_rate":
		found, _ = metricOf("max", name) // only a time has no maximum, and then there is no metric
		return c.counterRate(found, whole)
	case "cumulative_sum", "derivative", "positive_only":
		if found, err = c.tsvbMetric(steps, stepByID(steps[:at], name), whole); err != nil {
			return nil, err
		} else if operation == "cumulative_sum" {
			return transformed(found, models.Cumulative, whole)
		} else if operation == "positive_only" {
			c.Note("Negative values are shown too.")
			return found, nil
		}
		if unit := step.Get("unit").Str; unit != "" {
			c.Note("A change is that from the bucket before, and not for each %.10s.", unit)
		}
		return transformed(found, models.Difference, whole)
	default:
		return metricOf(operation, name)
	}
}

func (c *conversion) filterRatio(step gjson.Result) (metrics, error) {
	operation, name := cmp.Or(step.Get("metric_agg").Str, "count"), step.Get("field").Str
	if operation == "count" {
		name = ""
	}
	var sides []operand
	for _, key := range []string{"numerator", "denominator"} {
		side, err := metricOf(operation, name)
		if err == nil {
			side, err = c.filtered(side, step.Get(key))
		}
		if err != nil {
			return nil, err
		}
		sides = append(sides, operand{metrics: side})
	}
	return c.arithmetic("divide", sides)
}
