package kibana

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/models"
)

// visualization reads one of the editors from before Lens. state is {type, params}, and holder has its search source.
func (c *conversion) visualization(state, aggs gjson.Result, holder object) ([]chart, error) {
	params := state.Get("params")
	switch c.kind = state.Get("type").Str; c.kind {
	case "markdown":
		return markdown(params.Get("markdown").Str), nil
	case "input_control_vis":
		return c.asControls(params.Get("controls").Array()...)
	case "tile_map":
		return nil, errMap
	case "":
		return nil, errors.New("its definition names no type")
	}
	ch, err := c.searchSource(holder)
	if err != nil {
		return nil, err
	}
	switch c.kind {
	case "metrics":
		return c.tsvb(params, ch, holder.references)
	case "vega":
		return c.vega(params.Get("spec").Str, ch)
	case "timelion":
		return c.timelion(params.Get("expression").Str, params.Get("interval").Str, ch)
	}
	series := params.Get("seriesParams.0")
	ch.Display = c.displayOf(cmp.Or(series.Get("type").Str, c.kind))
	if params.Get("valueAxes.0.scale.mode").Str == "percentage" {
		ch.Stack = "percent"
	} else if series.Get("mode").Str == "normal" {
		ch.Stack = "none"
	}
	if first(params, "metric.percentageMode", "gauge.percentageMode", "percentageMode").Bool() {
		c.Note("It shows the numbers themselves, and not as a percentage of the colour range.")
	}
	if params.Get("showTotal").Bool() || params.Get("percentageCol").Str != "" || params.Get("showMetricsAtAllLevels").Bool() {
		c.Note("Its totals and percentage columns are left out.")
	}
	all := slices.DeleteFunc(aggs.Array(), func(agg gjson.Result) bool { return agg.Get("enabled").Type == gjson.False })
	return c.aggregations(ch, all)
}

func markdown(text string) []chart {
	return []chart{{Panel: models.Panel{Kind: models.MarkdownPanel, Markdown: text}}}
}

func (c *conversion) aggregations(ch chart, aggs []gjson.Result) ([]chart, error) {
	isMetric := func(agg gjson.Result) bool {
		return slices.Contains([]string{"metric", "radius"}, agg.Get("schema").Str)
	}
	if len(aggs) > 100 {
		return nil, fmt.Errorf("it has %d aggregations", len(aggs))
	}
	whole := &chart{overTime: slices.ContainsFunc(aggs, func(agg gjson.Result) bool { return agg.Get("type").Str == "date_histogram" })}
	metricByID := func(id string) (metrics, error) { return c.aggMetric(aggByID(aggs, id), aggs, whole) }
	for _, agg := range aggs {
		if c.noteAdvanced(agg); isMetric(agg) {
			found, err := c.aggMetric(agg, aggs, whole)
			if label := agg.Get("params.customLabel").Str; err != nil {
				ch.addMetrics(cmp.Or(label, agg.Get("type").Str), nil, err)
			} else {
				ch.addMetrics(label, found, nil)
			}
		}
	}
	for _, agg := range aggs {
		if !isMetric(agg) {
			if err := c.aggBucket(&ch, agg, metricByID, whole); err != nil {
				return nil, err
			}
		}
	}
	return []chart{ch}, nil
}

func aggByID(aggs []gjson.Result, id string) gjson.Result {
	if at := slices.IndexFunc(aggs, func(agg gjson.Result) bool { return agg.Get("id").String() == id }); at >= 0 {
		return aggs[at]
	}
	return gjson.Result{}
}

func (c *conversion) noteAdvanced(agg gjson.Result) {
	if settings := line(agg.Get("params.json").Str); settings != "" && settings != "{}" {
		c.Note("The advanced settings %.120s are not applied, so the numbers may differ.", settings)
	}
	if agg.Get("schema").Str == "split" {
		c.Note("Its small charts or tables are joined into one.")
	}
}

func (c *conversion) aggMetric(agg gjson.Result, aggs []gjson.Result, whole *chart) (found metrics, err error) {
	params, operation := agg.Get("params"), agg.Get("type").Str
	name := params.Get("field").Str
	if err := c.step(); err != nil {
		return nil, err
	} else if shift := params.Get("timeShift").Str; shift != "" {
		return nil, errShifted
	}
	inner := func() (metrics, error) {
		if custom := params.Get("customMetric"); custom.Exists() && cmp.Or(params.Get("metricAgg").Str, "custom") == "custom" {
			return c.aggMetric(custom, aggs, whole)
		}
		return c.aggMetric(aggByID(aggs, params.Get("metricAgg").String()), aggs, whole)
	}
	switch operation {
	case "count":
		return metricOf(operation, "")
	case "percentiles", "single_percentile":
		for _, percent := range first(params, "percents", "percentile").Array() {
			found = append(found, percentileOf(name, percent.Float()))
		}
		return found, nil
	case "top_hits", "top_metrics":
		if params.Get("sortOrder").Str == "asc" || params.Get("size").Int() > 1 {
			return nil, fmt.Errorf("a metric cannot be the first or the last few values of %.80s", name)
		}
		return c.lastOf(name, params.Get("sortField").Str, cmp.Or(params.Get("aggregate").Str, "concat") != "concat")
	case "cumulative_sum", "derivative":
		if found, err = inner(); err != nil {
			return nil, err
		}
		return transformed(found, map[string]models.Transform{"cumulative_sum": models.Cumulative, "derivative": models.Difference}[operation], whole)
	case "moving_avg":
		c.Note(unsmoothed)
		return inner()
	case "filtered_metric":
		if found, err = inner(); err != nil {
			return nil, err
		}
		return c.filtered(found, params.Get("customBucket.params.filter"))
	}
	return metricOf(operation, name)
}

func (c *conversion) aggBucket(ch *chart, agg gjson.Result, metricByID func(string) (metrics, error), whole *chart) error {
	params, operation := agg.Get("params"), agg.Get("type").Str
	name := params.Get("field").Str
	switch operation {
	case "date_histogram":
		if params.Get("drop_partials").Bool() {
			c.Note(partialBuckets)
		}
		interval := params.Get("interval").String()
		if interval == "custom" {
			interval = params.Get("customInterval").Str
		}
		return c.addTime(ch, name, interval)
	case "filters":
		return c.addQueries(ch, params.Get("filters"), "input")
	case "range":
		return addRanges(ch, name, params.Get("ranges"))
	case "histogram":
		c.addSteps(ch, name, params.Get("interval").Float())
		return nil
	case "geohash_grid", "geotile_grid":
		return errMap
	case "terms", "multi_terms", "significant_terms", "rare_terms":
	default:
		return fmt.Errorf("a panel cannot split by %.40s", operation)
	}
	var by ranking
	switch order := params.Get("orderBy").String(); order {
	case "_key", "_term":
		by.byKey = true
	case "_count":
		by = byCount()
	case "custom":
		by.metric, _ = c.aggMetric(params.Get("orderAgg"), nil, whole) // addTerms says so if there is none
	default:
		by.metric, _ = metricByID(order)
	}
	split := models.Split{
		Label: params.Get("customLabel").Str, Size: int(cmp.Or(params.Get("size").Int(), 5)), Missing: params.Get("missingBucket").Bool(),
		Ascending: first(params, "order.value", "order").Str == "asc" || operation == "rare_terms", HideOther: !params.Get("otherBucket").Bool(),
	}
	c.addFields(ch, split, by, append(params.Get("field").Array(), params.Get("fields").Array()...))
	return c.keepValues(ch, name, params.Get("include"), params.Get("exclude"), func(list string) bool { return !params.Get(list).IsArray() })
}

const partialBuckets = "The first and last buckets are shown even where the range cuts them."

// addFields splits by each of the fields whose values Kibana ranks as combinations.
func (c *conversion) addFields(ch *chart, split models.Split, by ranking, names []gjson.Result) {
	if len(names) > 1 {
		split.Label = ""
		c.Note("Combinations of %d fields are nested splits, each with its own top %d.", len(names), split.Size)
	}
	if len(names) == 0 {
		names = []gjson.Result{{}} // the panel's check refuses it
	}
	for _, name := range names {
		split.Field = name.Str
		c.addTerms(ch, split, by)
	}
}
