package views

import (
	"cmp"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// mostLinkBytes is about as long an address as proxies take.
const mostLinkBytes = 7000

// Panel is a panel with what it shows, or why it shows nothing.
type Panel struct {
	models.Panel
	Data    dashboards.Data
	Problem *fault.Error
	Board   Board
}

// leaf is a group that is split no further, with all that leads to it.
type leaf struct {
	dashboards.Numbers
	labels, queries []string
	colour          string
}

func (p Panel) leaves() (leaves []leaf) {
	var walk func(above leaf, groups []dashboards.Group)
	walk = func(above leaf, groups []dashboards.Group) {
		if above.Values != nil || above.Points != nil {
			leaves = append(leaves, above)
		}
		for _, group := range groups {
			here := leaf{Numbers: group.Numbers, labels: append(slices.Clip(above.labels), cmp.Or(shortName(group.Label), "(empty)")), queries: append(slices.Clip(above.queries), group.Query)}
			if only := len(p.Splits) == 1; group.Other && len(above.labels) == 0 {
				here.colour = ChartGrey
			} else if only && p.Splits[0].Field == record.Level && slices.Contains(record.Levels(), group.Label) {
				here.colour = "level-" + group.Label
			}
			walk(here, group.Groups)
		}
	}
	walk(leaf{Numbers: p.Data.Numbers}, p.Data.Groups)
	return leaves
}

// linesURL leads to the panel's lines between two times that match further queries. It is empty if no search can find them.
func (p Panel) linesURL(from, to time.Time, queries ...string) string {
	parameters := url.Values{"from": {TimeParameter(from)}, "to": {TimeParameter(to)}, "column": p.Columns}
	setPresent(parameters, map[string]string{"q": dashboards.AllOf(append([]string{p.Data.Query}, queries...)...), "tz": p.Board.Zone})
	if address := withQuery(SearchURL(p.Data.Table), parameters); p.Kind != models.SQLPanel && len(address) <= mostLinkBytes {
		return address
	}
	return ""
}

// panelRow is a leaf or, where there are no splits, a metric.
type panelRow struct {
	labels []string
	url    string
	colour string
	cells  []panelCell
}

func (r panelRow) name() string { return strings.Join(r.labels, " › ") }

type panelCell struct {
	value             *float64
	text, exact       string
	change, earlier   string
	url, label, share string
	// size is the length of its bar, in percent of the longest in its column.
	size float64
}

func (p Panel) cell(metric int, value, earlier *float64, address string) panelCell {
	unit := Unit(p.Data.Metrics[metric].Unit)
	cell := panelCell{value: value, text: "–", exact: "No value", change: changeText(value, earlier), url: address, label: p.Data.Metrics[metric].Label}
	if value != nil {
		cell.text, cell.exact = unit.format(*value, false), unit.exact(*value)
	}
	if earlier != nil {
		cell.earlier = "Earlier: " + unit.format(*earlier, false)
	}
	return cell
}

func (p Panel) rows() (rows []panelRow) {
	for _, l := range p.leaves() {
		row := panelRow{labels: l.labels, url: p.linesURL(p.Data.From, p.Data.To, l.queries...), colour: l.colour}
		for m, metric := range p.Data.Metrics {
			var earlier *float64
			if l.Earlier != nil {
				earlier = l.Earlier.Values[m]
			}
			row.cells = append(row.cells, p.cell(m, l.Values[m], earlier, p.linesURL(p.Data.From, p.Data.To, append(slices.Clip(l.queries), metric.Query)...)))
		}
		if rows = append(rows, row); len(l.labels) == 0 {
			rows = nil
			for _, cell := range row.cells {
				rows = append(rows, panelRow{labels: []string{cell.label}, url: cell.url, cells: []panelCell{cell}})
			}
		}
	}
	p.measure(rows)
	return rows
}

// measure sizes the bars, and gives shares where the rows are the parts of a whole.
func (p Panel) measure(rows []panelRow) {
	for column := 0; len(rows) > 0 && column < len(rows[0].cells); column++ {
		largest, sum, whole := 0.0, 0.0, column == 0 && p.partsOfWhole()
		for _, row := range rows {
			if value := row.cells[column].value; value != nil {
				largest, sum, whole = max(largest, math.Abs(*value)), sum+*value, whole && *value >= 0
			}
		}
		for _, row := range rows {
			if cell := &row.cells[column]; cell.value != nil && largest > 0 {
				if cell.size = 100 * math.Abs(*cell.value) / largest; whole {
					cell.share = shareText(*cell.value / sum)
				}
			}
		}
	}
}

func (p Panel) partsOfWhole() bool {
	return len(p.Splits) > 0 && p.adds(0) &&
		!slices.ContainsFunc(p.Splits, func(split models.Split) bool {
			return split.HideOther || len(split.Queries) > 0 || overlap(split.Ranges)
		})
}

// overlap reports whether a number can lie in two of the ranges.
func overlap(ranges []models.NumberRange) bool {
	startsBelow := func(a, b models.NumberRange) bool { return a.From == nil || b.To == nil || *a.From < *b.To }
	for i, a := range ranges {
		if slices.ContainsFunc(ranges[:i], func(b models.NumberRange) bool { return startsBelow(a, b) && startsBelow(b, a) }) {
			return true
		}
	}
	return false
}

// adds reports whether a metric's groups can be stacked.
func (p Panel) adds(metric int) bool {
	m := p.Data.Metrics[metric]
	parsed, _ := query.ParseMetric(m.Metric)
	return p.Kind == models.SQLPanel || parsed.Adds() && m.Transform != models.PartOfAll
}

// headings name the columns of rows: the splits, and then the metrics.
func (p Panel) headings() (splits, metrics []string) {
	for _, split := range p.Splits {
		splits = append(splits, cmp.Or(split.Label, split.Field, "Query"))
	}
	if len(p.Data.Groups) == 0 {
		return []string{"Metric"}, []string{"Value"}
	}
	for _, metric := range p.Data.Metrics {
		metrics = append(metrics, metric.Label)
	}
	if splits == nil {
		splits = []string{"Group"}
	}
	return splits, metrics
}

// pieSlice is a part of a ring whose length is 100.
type pieSlice struct {
	panelRow
	start, length float64
}

func pieSlices(rows []panelRow) (parts []pieSlice) {
	var sum float64
	for i, row := range rows {
		if value := row.cells[0].value; value != nil && *value > 0 {
			row.colour = cmp.Or(row.colour, "chart-colour-"+strconv.Itoa(i%chartColours))
			parts, sum = append(parts, pieSlice{row, sum, *value}), sum+*value
		}
	}
	for i := range parts {
		parts[i].start, parts[i].length = 100*parts[i].start/sum, 100*parts[i].length/sum
	}
	return parts
}

// dashes leave a hair between neighbours.
func (s pieSlice) dashes() string {
	return "0 " + plainShare(s.start) + " " + plainShare(max(s.length-0.3, s.length/2)) + " 100"
}
