package kibana

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// content finds what a dashboard's panel shows: a saved object that it names, or one that it holds.
func (c *conversion) content(panel gjson.Result, all references) (object, error) {
	config, own := panel.Get("embeddableConfig"), all.of(panel.Get("panelIndex").String())
	held := object{kind: panel.Get("type").Str, attributes: first(config, "attributes", "savedVis")}
	if held.attributes.Exists() {
		held.references = slices.Concat(own, readReferences(held.attributes.Get("references")), all)
		return held, nil
	}
	named := slices.Concat(own, all).named(panel.Get("panelRefName").Str, "savedObjectRef")
	held.kind = cmp.Or(named.kind, held.kind)
	if id := cmp.Or(named.id, config.Get("savedObjectId").Str, panel.Get("id").Str); id != "" {
		saved, err := c.use(held.kind, id)
		saved.kind = held.kind
		return saved, err
	}
	held.attributes, held.references = config, own
	return held, nil
}

func (c *conversion) charts(o object, config gjson.Result) ([]chart, error) {
	switch a := o.attributes; {
	case o.kind == "lens" || a.Get("visualizationType").Exists():
		return c.lens(o)
	case o.kind == "search" || o.kind == "discover_session":
		o.kind = "search"
		return c.savedSearch(o, config)
	case a.Get("visState").Exists():
		state, err := embedded(a.Get("visState"))
		if err != nil {
			return nil, err
		}
		return c.visualization(state, state.Get("aggs"), o)
	case o.kind == "visualization" || o.kind == "legacy_vis":
		o.attributes = a.Get("data")
		return c.visualization(a, a.Get("data.aggs"), o)
	case o.kind == "links":
		return c.links(o), nil
	case o.kind == "markdown" || o.kind == "DASHBOARD_MARKDOWN":
		return markdown(a.Get("content").Str), nil
	case o.kind == "options_list_control" || o.kind == "range_slider_control":
		return c.asControls(a)
	}
	return nil, fmt.Errorf("boards have no panel like Kibana's %.40q", o.kind)
}

// panel converts one of a dashboard's panels, into several where its layers ask different things.
func (c *conversion) panel(panel gjson.Result, all references) (title string, charts []chart, err error) {
	config := panel.Get("embeddableConfig")
	o, err := c.content(panel, all)
	c.kind, title = o.kind, line(cmp.Or(panel.Get("title").Str, config.Get("title").Str, o.attributes.Get("title").Str))
	if o.kind == "map" {
		err = errMap
	}
	if err == nil {
		charts, err = c.charts(o, config)
	}
	if err != nil {
		return title, nil, err
	}
	c.noteStaleFilters(config, o)
	span := first(config, "timeRange", "time_range")
	var finished []chart
	var failures []error
	for _, ch := range charts {
		if ch, err = c.finish(ch); err == nil {
			ch.Title, ch.Description = title, fmt.Sprintf("%.1000s", cmp.Or(config.Get("description").Str, o.attributes.Get("description").Str))
			ch.From, ch.To = c.timeRange(span.Get("from").Str, span.Get("to").Str)
			err = dashboards.CheckPanel(ch.Panel, c.now)
		}
		if err != nil {
			failures = append(failures, err)
			continue
		}
		c.noteLinks(ch.Markdown)
		c.noteFields(ch.Panel)
		finished = append(finished, ch)
	}
	if len(finished) == 0 {
		return title, nil, cmp.Or(failures...)
	}
	if len(failures) > 0 {
		c.Note("A layer or series is left out. %s", sentence(failures[0]))
	}
	if len(finished) > 1 {
		c.Note("Its layers or series are %d panels.", len(finished))
	}
	return title, finished, nil
}

// noteStaleFilters covers the copy of its filters that Lens leaves beside a panel's definition.
func (c *conversion) noteStaleFilters(config gjson.Result, o object) {
	if len(config.Get("filters").Array()) == 0 {
		return
	}
	probe := c.newConversion(c.now)
	beside, err := probe.Filters(config.Get("filters"))
	own, _ := probe.Filters(o.attributes.Get("state.filters")) // the panel would have been skipped
	if err != nil || own != nil && slices.ContainsFunc(syntax.Required(beside), func(test syntax.Node) bool { return !strings.Contains(syntax.Print(own), syntax.Print(test)) }) {
		c.Note("It has the filters of its visualization. The different ones that are saved beside that are not applied.")
	}
}

// noteFields tells of the fields that have other values here than in Kibana.
func (c *conversion) noteFields(panel models.Panel) {
	for _, name := range fieldsOf(panel) {
		if name == record.Level {
			c.Note("Levels have one spelling here, so WARN, Warning and 40 all count as warn, and notice as info.")
		}
		if slices.Contains(c.computed, name) {
			c.Note("Kibana computes %s with a script. Here it must be in the lines, where a pipeline can put it.", name)
		}
	}
}

// fieldsOf lists, in order, those that a panel names.
func fieldsOf(panel models.Panel) (names []string) {
	queries, named := []string{panel.Query}, append([]string{panel.Sort}, panel.Columns...)
	for _, metric := range panel.Metrics {
		parsed, _ := query.ParseMetric(metric.Metric) // the panel has been checked
		queries, names = append(queries, metric.Query), append(names, parsed.Field.Name)
	}
	for _, split := range panel.Splits {
		named = append(named, split.Field)
		for _, each := range split.Queries {
			queries = append(queries, each.Query)
		}
	}
	for _, name := range named {
		names = append(names, query.ParseField(name).Name)
	}
	for _, text := range queries {
		tree, _ := syntax.Parse(text)
		for term := range syntax.Terms(tree) {
			names = append(names, term.Field.Name)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}
