package kibana

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/internal/kibana/esquery"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// ranking is what orders a split's values: their key, a metric or, where neither is set, something that a panel cannot do.
type ranking struct {
	byKey  bool
	metric []models.PanelMetric
}

func byCount() ranking { return ranking{metric: []models.PanelMetric{{Metric: "count"}}} }

// addTerms splits by a field's values. The chart must have its metrics.
func (c *conversion) addTerms(ch *chart, split models.Split, by ranking) {
	split.Field, split.Label = field(split.Field), line(split.Label)
	switch plain := func(m models.PanelMetric) models.PanelMetric {
		return models.PanelMetric{Metric: m.Metric, Query: m.Query}
	}; {
	case by.byKey:
		split.OrderBy = models.ByKey
	case len(by.metric) != 1:
		split.OrderBy = "count"
		c.Note("The values of %s are ranked by their number of lines, so other ones may be shown.", split.Field)
	default:
		wanted := by.metric[0]
		isFirst := len(ch.Metrics) > 0 && plain(ch.Metrics[0]) == plain(wanted)
		if !isFirst {
			split.OrderBy = wanted.Metric
		}
		if !isFirst && wanted.Query != "" || wanted.Transform == models.PartOfAll || wanted.Transform == models.Difference || wanted.Scale < 0 {
			c.Note("The values of %s are ranked by plain %s, so other ones may be shown.", split.Field, wanted.Metric)
		}
	}
	if split.Size > dashboards.MaxSize {
		c.Note("It shows %d values of %s, and not %d.", dashboards.MaxSize, split.Field, split.Size)
	}
	split.Size = min(max(split.Size, 1), dashboards.MaxSize)
	if ch.overTime {
		c.Note("The top values of %s are chosen once for the whole range, and not anew in each bucket.", split.Field)
	}
	ch.Splits = append(ch.Splits, split)
}

// keepValues makes a filter of the values that a split includes or excludes, given as a list or a pattern.
func (c *conversion) keepValues(ch *chart, name string, include, exclude gjson.Result, isPattern func(list string) bool) error {
	for _, list := range []struct {
		name   string
		values gjson.Result
	}{{"include", include}, {"exclude", exclude}} {
		var tests []syntax.Node
		for _, value := range list.values.Array() {
			text := first(value, "pattern", "@this").String()
			test, err := esquery.Equal(name, text)
			if isPattern(list.name) {
				test, err = c.Pattern(esquery.FieldName(name)+".keyword", text, false)
			}
			if err != nil {
				return err
			} else if text != "" {
				tests = append(tests, test)
			}
		}
		if len(tests) == 0 {
			continue
		}
		if test := esquery.AnyOf(tests...); list.name == "include" {
			ch.narrow(test)
		} else {
			ch.narrow(esquery.Negate(test))
		}
		c.Note("The values of %s to %s are a filter on lines now, so they also narrow Other and the other splits.", field(name), list.name)
	}
	return nil
}

// addQueries splits by a list of filters, each of which has its query under a key.
func (c *conversion) addQueries(ch *chart, filters gjson.Result, key string) error {
	var split models.Split
	for _, filter := range filters.Array() {
		text, err := c.queryText(filter.Get(key))
		if err != nil {
			return err
		}
		split.Queries = append(split.Queries, models.NamedQuery{Label: line(filter.Get("label").Str), Query: cmp.Or(text, "*")})
	}
	ch.Splits = append(ch.Splits, split)
	return nil
}

func addRanges(ch *chart, name string, ranges gjson.Result) error {
	split := models.Split{Field: field(name)}
	end := func(value gjson.Result) *float64 {
		if value.String() == "" {
			return nil
		}
		return new(value.Float())
	}
	for _, r := range ranges.Array() {
		split.Ranges = append(split.Ranges, models.NumberRange{Label: line(r.Get("label").Str), From: end(r.Get("from")), To: end(r.Get("to"))})
	}
	if ch.Splits = append(ch.Splits, split); len(split.Ranges) == 0 {
		return errors.New("it splits by ranges, but names none")
	}
	return nil
}

// addSteps splits by ranges of one width. Where Kibana picks that from the data, single values are the nearest thing.
func (c *conversion) addSteps(ch *chart, name string, step float64) {
	if step > 0 {
		ch.Splits = append(ch.Splits, models.Split{Field: field(name), Step: step})
		return
	}
	c.Note("It shows the most frequent values of %s, in place of ranges whose width Kibana chose. Give the split a step to get ranges.", field(name))
	ch.Splits = append(ch.Splits, models.Split{Field: field(name), Size: 20, OrderBy: "count"})
}

// displayOf reads any editor's name for a way to draw.
func (c *conversion) displayOf(name string) models.Display {
	for display, names := range map[models.Display][]string{
		models.AsBars:    {"bar", "histogram", "horizontal_bar", "top_n"},
		models.AsLines:   {"line"},
		models.AsAreas:   {"area"},
		models.AsPie:     {"pie", "donut"},
		models.AsTable:   {"table", "lnsDatatable"},
		models.AsNumbers: {"metric", "lnsMetric", "lnsMetricNew", "lnsLegacyMetric"},
	} {
		if slices.Contains(names, name) {
			return display
		}
	}
	c.Note("It has the same numbers, but is not drawn as a %.40s.", line(name))
	return map[string]models.Display{"treemap": models.AsPie, "waffle": models.AsPie, "lnsHeatmap": models.AsTable, "heatmap": models.AsTable}[name]
}
