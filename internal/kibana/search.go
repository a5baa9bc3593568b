package kibana

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

func sourceOf(attributes gjson.Result) (gjson.Result, error) {
	return embedded(first(attributes, "kibanaSavedObjectMeta.searchSourceJSON", "tabs.0.attributes.kibanaSavedObjectMeta.searchSourceJSON", "searchSource"))
}

// searchSource starts a chart with an object's index and condition, and with those of the saved search that it is built on.
func (c *conversion) searchSource(o object) (ch chart, err error) {
	linked := cmp.Or(o.references.named(o.attributes.Get("savedSearchRefName").Str).id, o.attributes.Get("savedSearchId").Str)
	if o.kind != "search" && o.attributes.Get("savedSearchRefName").Str+linked != "" {
		saved, err := c.use("search", linked)
		if err != nil {
			return ch, err
		}
		if ch, err = c.searchSource(saved); err != nil {
			return ch, err
		}
	}
	source, err := sourceOf(o.attributes)
	if err != nil {
		return ch, err
	}
	index := source.Get("index")
	id := cmp.Or(o.references.named(source.Get("indexRefName").Str).id, index.Str)
	if index.IsObject() {
		ch.index = c.dataView(index)
	} else if id != "" {
		ch.index = c.index(id)
	}
	condition, err := c.condition(source)
	if err == nil {
		ch.narrow(condition)
	}
	return ch, err
}

// savedSearch reads a table of lines. config is the panel's, which can change its columns and order.
func (c *conversion) savedSearch(o object, config gjson.Result) ([]chart, error) {
	source, err := sourceOf(o.attributes)
	if err != nil {
		return nil, err
	}
	setting := func(key string) []gjson.Result {
		if own := config.Get(key).Array(); len(own) > 0 {
			return own
		}
		return first(o.attributes, key, "tabs.0.attributes."+key).Array()
	}
	if esql := source.Get("query.esql"); esql.Exists() {
		var shown []shownColumn
		for _, name := range setting("columns") {
			shown = append(shown, shownColumn{name: name.Str})
		}
		ch, err := c.esql(esql.Str, shown)
		ch.Display = models.AsTable
		if filters, unread := c.Filters(source.Get("filter")); unread == nil {
			ch.narrow(filters)
		} else {
			err = unread
		}
		return []chart{ch}, err
	}
	ch, err := c.searchSource(o)
	if err != nil {
		return nil, err
	}
	ch.Kind = models.TablePanel
	for _, column := range setting("columns") {
		c.addColumn(&ch, column.Str)
	}
	if len(ch.Columns) > 0 && !slices.Contains(ch.Columns, record.Timestamp) && len(ch.Columns) < dashboards.MaxColumns {
		ch.Columns = slices.Insert(ch.Columns, 0, record.Timestamp)
	}
	order := setting("sort")
	if len(order) > 0 && order[0].IsArray() {
		if len(order) > 1 {
			c.Note("Lines are sorted by the first of its %d sort fields alone.", len(order))
		}
		order = order[0].Array()
	}
	if len(order) == 2 && order[0].Str != "_score" {
		sortBy(&ch, order[0].Str, order[1].Str == "asc")
	}
	return []chart{ch}, nil
}

func (c *conversion) addColumn(ch *chart, name string) {
	switch {
	case name == "_source" || name == "" || slices.Contains(ch.Columns, field(name)):
	case len(ch.Columns) == dashboards.MaxColumns:
		c.Note("Only its first %d columns are shown.", dashboards.MaxColumns)
	default:
		ch.Columns = append(ch.Columns, field(name))
	}
}

func sortBy(ch *chart, name string, ascending bool) {
	if ch.Ascending = ascending; field(name) != record.Timestamp {
		ch.Sort = field(name)
	}
}

// step fails for a definition that goes round in circles.
func (c *conversion) step() error {
	if c.steps++; c.steps > 1000 {
		return errors.New("its parts name each other too often")
	}
	return nil
}

var errShifted = errors.New("a metric cannot have a time range of its own. A board can be compared with an earlier period")
