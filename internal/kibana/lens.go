package kibana

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/models"
)

// lens reads a chart for each of a visualization's layers of data.
func (c *conversion) lens(o object) (charts []chart, err error) {
	c.kind = cmp.Or(o.attributes.Get("visualizationType").Str, c.kind)
	state := o.attributes.Get("state")
	look, sources := state.Get("visualization"), state.Get("datasourceStates")
	layers, written := first(sources, "formBased.layers", "indexpattern.layers").Map(), sources.Get("textBased.layers").Map()
	condition, err := c.Filters(state.Get("filters"))
	if err == nil && !state.Get("query.esql").Exists() {
		condition, err = c.condition(state)
	}
	if err != nil {
		return nil, err
	}
	for _, drawn := range first(look, "layers", "@this").Array() {
		id := drawn.Get("layerId").Str
		if err := c.step(); err != nil {
			return nil, err
		} else if kind := drawn.Get("layerType").Str; kind != "" && kind != "data" {
			c.Note("Its reference lines and annotations are left out.")
			continue
		}
		var ch chart
		if layer, isWritten := written[id]; isWritten {
			ch, err = c.esql(cmp.Or(layer.Get("query.esql").Str, state.Get("query.esql").Str), shownColumns(layer, drawn))
		} else if ch, err = c.lensLayer(layers[id], drawn); err == nil {
			ch.index = c.lensIndex(o, id, layers[id])
		}
		if err != nil {
			return nil, err
		}
		c.draw(&ch, cmp.Or(drawn.Get("seriesType").Str, look.Get("preferredSeriesType").Str), look.Get("shape").Str)
		ch.narrow(condition)
		charts = append(charts, ch)
	}
	if len(charts) == 0 {
		return nil, errors.New("it has no layer of data")
	}
	return merged(charts), nil
}

func (c *conversion) draw(ch *chart, series, shape string) {
	switch c.kind {
	case "lnsXY":
		name, rest, _ := strings.Cut(cmp.Or(series, "bar_stacked"), "_")
		if ch.Display = c.displayOf(name); strings.Contains(rest, "percentage") {
			if ch.Stack = "percent"; !ch.overTime {
				c.Note("It shows the numbers themselves, and not each as a part of its bar.")
			}
		} else if !strings.Contains(rest, "stacked") && name != "line" {
			ch.Stack = "none"
		}
	case "lnsPie":
		ch.Display = c.displayOf(cmp.Or(shape, "pie"))
	default:
		ch.Display = c.displayOf(c.kind)
	}
}

func (c *conversion) lensIndex(o object, id string, layer gjson.Result) string {
	state := o.attributes.Get("state")
	all := slices.Concat(readReferences(state.Get("internalReferences")), o.references)
	view := cmp.Or(all.named("indexpattern-datasource-layer-"+id).id, layer.Get("indexPatternId").Str)
	if own, found := state.Get("adHocDataViews").Map()[view]; found {
		return c.dataView(own)
	}
	return c.index(view)
}

// lensLayer reads the columns that a layer's drawing names. The others are parts of formulas.
func (c *conversion) lensLayer(layer, drawn gjson.Result) (ch chart, err error) {
	l := lensColumns{conversion: c, byID: layer.Get("columns").Map(), whole: &chart{}}
	var buckets []gjson.Result
	var shown []string
	for _, id := range layer.Get("columnOrder").Array() {
		if column := l.byID[id.Str]; column.Get("isBucketed").Bool() {
			buckets, l.whole.overTime = append(buckets, column), l.whole.overTime || column.Get("operationType").Str == "date_histogram"
		} else if names(drawn, id.Str) {
			shown = append(shown, id.Str)
		}
		if err := c.step(); err != nil {
			return ch, err
		}
	}
	c.noteLayer(layer, drawn)
	// A metric's main number comes first, whatever the order of the columns.
	if at := slices.Index(shown, drawn.Get("metricAccessor").Str); at > 0 {
		shown[0], shown[at] = shown[at], shown[0]
	}
	for _, id := range shown {
		found, err := l.metric(id)
		label := l.byID[id].Get("label").Str
		if err == nil && !l.byID[id].Get("customLabel").Bool() {
			label = ""
		}
		ch.addMetrics(label, found, err)
	}
	for _, column := range buckets {
		if err := l.bucket(&ch, column); err != nil {
			return ch, err
		}
	}
	return ch, nil
}

// names reports whether a layer's drawing uses a column, in any of the many roles that there are.
func names(drawn gjson.Result, id string) bool { return strings.Contains(drawn.Raw, `"`+id+`"`) }

func (c *conversion) noteLayer(layer, drawn gjson.Result) {
	if sampling := layer.Get("sampling"); sampling.Exists() && sampling.Float() < 1 {
		c.Note("It counts every line, where Kibana took a sample.")
	}
	if layer.Get("ignoreGlobalFilters").Bool() {
		c.Note(boardQueryApplies)
	}
	collapsed := slices.Concat(drawn.Get("columns.#.collapseFn").Array(), drawn.Get("collapseFn").Array(), drawn.Get("collapseFns|@values").Array())
	if slices.ContainsFunc(collapsed, func(function gjson.Result) bool { return function.Str != "" }) {
		c.Note("Groups that Kibana collapsed into one number are shown each by itself.")
	}
	if slices.ContainsFunc(drawn.Get("columns.#.summaryRow").Array(), func(row gjson.Result) bool { return row.Str != "none" }) {
		c.Note("Its summary row is left out.")
	}
	if drawn.Get("trendlineLayerId").Str != "" {
		c.Note("Its trend line is left out.")
	}
}

const boardQueryApplies = "The board's query and variables narrow it, though it ignored the dashboard's filters."

func (l lensColumns) bucket(ch *chart, column gjson.Result) error {
	params, name := column.Get("params"), column.Get("sourceField").Str
	switch operation := column.Get("operationType").Str; operation {
	case "date_histogram":
		if params.Get("dropPartials").Bool() {
			l.Note(partialBuckets)
		}
		if params.Get("ignoreTimeRange").Bool() {
			l.Note("It keeps to the board's time range, which it ignored in Kibana.")
		}
		return l.addTime(ch, name, params.Get("interval").Str)
	case "filters":
		return l.addQueries(ch, params.Get("filters"), "input")
	case "range":
		if params.Get("type").Str == "range" {
			return addRanges(ch, name, params.Get("ranges"))
		}
		l.addSteps(ch, name, 0)
		return nil
	case "terms":
	default:
		return fmt.Errorf("a panel cannot split by %.40s", operation)
	}
	var by ranking
	split := models.Split{
		Size: int(params.Get("size").Int()), Ascending: params.Get("orderDirection").Str == "asc", HideOther: !params.Get("otherBucket").Bool(),
		// Lens has a group of missing values only beside that of the others.
		Missing: params.Get("missingBucket").Bool() && params.Get("otherBucket").Bool(),
	}
	switch order := params.Get("orderBy"); order.Get("type").Str {
	case "alphabetical":
		by.byKey = true
	case "column":
		by.metric, _ = l.metric(order.Get("columnId").Str) // addTerms says so if there is none
	case "custom":
		by.metric, _ = l.metricOf(params.Get("orderAgg"))
	case "rare":
		split.Ascending, split.Size = true, 100
		l.Note("It shows the 100 rarest values of %s, however often they occur.", field(name))
		by = byCount()
	}
	if column.Get("customLabel").Bool() {
		split.Label = column.Get("label").Str
	}
	l.addFields(ch, split, by, append(column.Get("sourceField").Array(), params.Get("secondaryFields").Array()...))
	return l.keepValues(ch, name, params.Get("include"), params.Get("exclude"), func(list string) bool { return params.Get(list + "IsRegex").Bool() })
}
