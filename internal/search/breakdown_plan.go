package search

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

const (
	usualSize, mostSteps = 10, 1000
	// mostFolded bounds the metrics that a last split's queries or ranges may become.
	mostFolded = 200
)

// breakdownPlan is a BreakdownRequest in the terms of the one aggregation.
type breakdownPlan struct {
	reading   *reading
	selection query.Selection
	// metrics are the measures, once for each of the folded groups if there are any.
	metrics []query.Metric
	// keys are the splits, but for a last one of queries or ranges: a metric for each of those is cheaper than grouping by them.
	keys     []splitKey
	folded   []Branch
	grid     *query.Grid
	interval string
	// named has the fields as the request names them.
	named query.Aggregation
}

// splitKey is a split, as a field to group by.
type splitKey struct {
	models.Split
	field syntax.Field
	order query.Metric
	// fixed are the groups of a split by queries or ranges.
	fixed []Branch
}

func newBreakdownPlan(r *reading, req BreakdownRequest) (p *breakdownPlan, err error) {
	p = &breakdownPlan{reading: r, selection: r.selection}
	splits, parts := req.Splits, []syntax.Node{syntax.All{}}
	if last := len(splits) - 1; last >= 0 {
		groups, filters, err := fixedGroups(splits[last])
		if err != nil {
			return nil, err
		}
		if len(groups) > 0 && len(groups)*len(req.Measures) <= mostFolded {
			p.name(splits[last].Field, filters...)
			splits, parts, p.folded = splits[:last], filters, groups
		}
	}
	for _, part := range parts {
		for _, measure := range req.Measures {
			metric, err := p.metric(measure, part)
			if err != nil {
				return nil, err
			}
			p.metrics = append(p.metrics, metric)
		}
	}
	for _, split := range splits {
		key, err := p.key(split, req.Measures[0])
		if err != nil {
			return nil, err
		}
		p.keys = append(p.keys, key)
	}
	if req.Buckets > 0 {
		err = p.divideTime(req)
	}
	return p, err
}

func (p *breakdownPlan) divideTime(req BreakdownRequest) error {
	later := p.reading.criteria
	later.Range.From, later.Range.To = later.Range.From+int64(req.Later), later.Range.To+int64(req.Later)
	grid, interval, err := SeriesRequest{AggregateRequest: AggregateRequest{Interval: req.Interval}, Buckets: query.MaxBuckets / 20}.grid(later)
	if err == nil && interval != req.Interval {
		grid, interval, err = SeriesRequest{Buckets: req.Buckets}.grid(later)
	}
	for i, edge := range grid.Edges {
		grid.Edges[i] = edge.Add(-req.Later)
	}
	p.grid, p.interval = &grid, interval
	return err
}

// name notes the fields that a warning may be about.
func (p *breakdownPlan) name(field string, filters ...syntax.Node) {
	if field != "" {
		p.named.By = append(p.named.By, query.ParseField(field))
	}
	for term := range syntax.Terms(syntax.AllOf(filters...)) {
		p.named.By = append(p.named.By, term.Field)
	}
}

func (p *breakdownPlan) metric(measure Measure, part syntax.Node) (query.Metric, error) {
	metric, err := query.ParseMetric(measure.Metric)
	if err != nil {
		return metric, err
	}
	filter, err := syntax.Parse(measure.Query)
	if err != nil {
		return metric, err
	}
	if p.name("", filter); !slices.Contains(p.named.Metrics, metric) {
		p.named.Metrics = append(p.named.Metrics, metric)
	}
	return p.selection.Only(metric, syntax.AllOf(part, filter), p.reading.criteria)
}

func (p *breakdownPlan) key(split models.Split, first Measure) (key splitKey, err error) {
	key = splitKey{Split: split, field: query.ParseField(split.Field), order: query.Count()}
	var filters []syntax.Node
	if key.fixed, filters, err = fixedGroups(split); err != nil {
		return key, err
	}
	p.name(split.Field, filters...)
	switch key.Size = cmp.Or(split.Size, usualSize); {
	case key.fixed != nil:
		key.Split = models.Split{Size: len(key.fixed), OrderBy: models.ByKey, Ascending: true, HideOther: true}
		key.field, err = p.selection.Matches(filters, p.reading.criteria)
	case split.Step > 0:
		key.Size, key.OrderBy, key.Ascending = cmp.Or(split.Size, mostSteps), models.ByKey, true
		key.field = p.selection.Steps(key.field, split.Step)
	case split.OrderBy == "":
		key.order, err = p.metric(first, syntax.All{})
	case split.OrderBy != models.ByKey:
		key.order, err = p.metric(Measure{Metric: split.OrderBy}, syntax.All{})
	}
	return key, err
}

// fixedGroups is empty for a split whose groups depend on the lines.
func fixedGroups(split models.Split) (groups []Branch, filters []syntax.Node, err error) {
	add := func(label string, filter syntax.Node) {
		groups, filters = append(groups, Branch{Label: label, Query: syntax.Print(filter)}), append(filters, filter)
	}
	for _, named := range split.Queries {
		filter, err := syntax.Parse(named.Query)
		if err != nil {
			return nil, nil, err
		}
		add(cmp.Or(named.Label, named.Query, "All lines"), filter)
	}
	for _, span := range split.Ranges {
		add(rangeLabel(span), rangeFilter(split.Field, span))
	}
	return groups, filters, nil
}

func numberText(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

func rangeLabel(span models.NumberRange) string {
	switch {
	case span.Label != "":
		return span.Label
	case span.From == nil && span.To == nil:
		return "Any number"
	case span.From == nil:
		return "< " + numberText(*span.To)
	case span.To == nil:
		return "≥ " + numberText(*span.From)
	}
	return numberText(*span.From) + " – " + numberText(*span.To)
}

func rangeFilter(field string, span models.NumberRange) syntax.Node {
	term := syntax.Term{Field: query.ParseField(field), Op: syntax.Range}
	if span.From != nil {
		term.Low = &syntax.Bound{Text: numberText(*span.From), Inclusive: true}
	}
	if span.To != nil {
		term.High = &syntax.Bound{Text: numberText(*span.To)}
	}
	if term.Low == nil && term.High == nil {
		return syntax.AnyOf(rangeFilter(field, models.NumberRange{To: new(0.0)}), rangeFilter(field, models.NumberRange{From: new(0.0)}))
	}
	return term
}

func (p *breakdownPlan) fields(depth int) []syntax.Field {
	fields := make([]syntax.Field, depth)
	for i := range fields {
		fields[i] = p.keys[i].field
	}
	return fields
}

func tooManyGroups() error {
	return fault.New(fault.TooCostly, "The splits give too many groups to show. Choose smaller sizes, fewer splits or a longer interval.")
}
