package dashboards

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// Numeric reports whether a column of a SQL panel's rows holds numbers.
func (d Data) Numeric(column int) bool {
	return slices.ContainsFunc(d.Rows, func(row []any) bool { return numberIn(row[column]) != nil })
}

func numberIn(value any) *float64 {
	switch value.(type) {
	case int64, uint64, float64, json.Number:
		number, _ := strconv.ParseFloat(fmt.Sprint(value), 64)
		return &number
	}
	return nil
}

// shapeRows reads a SQL panel's rows as groups. A first column of times makes it a histogram. Every other column that holds
// numbers is a metric, and the rest name the group. The first of several always names it, as a status code may.
func (d *Data) shapeRows(display models.Display) error {
	if len(d.Rows) == 0 || display == models.AsTable {
		return nil
	}
	_, overTime := d.Rows[0][0].(time.Time)
	overTime = overTime && display != models.AsPie && display != models.AsNumbers
	var names, metrics []int
	for column, name := range d.Columns {
		switch first := column == 0; {
		case first && overTime:
		case d.Numeric(column) && (!first || len(d.Columns) == 1 || display == models.AsNumbers && len(d.Rows) == 1):
			metrics, d.Metrics = append(metrics, column), append(d.Metrics, models.PanelMetric{Label: name, Unit: unitInName(name)})
		default:
			names = append(names, column)
		}
	}
	switch {
	case len(metrics) == 0:
		return fault.InField("sql", "A chart needs a column of numbers after the first. Select one, or display the rows as a table.")
	case !overTime && (display == models.AsLines || display == models.AsAreas):
		return fault.InField("sql", "Lines and areas need a time as the first column, such as toStartOfMinute(timestamp).")
	case overTime:
		return d.shapeOverTime(names, metrics)
	}
	for _, row := range d.Rows {
		group := Group{Label: labelIn(row, names)}
		for _, column := range metrics {
			group.Values = append(group.Values, numberIn(row[column]))
		}
		d.Groups = append(d.Groups, group)
	}
	if len(names) == 0 && len(d.Groups) == 1 {
		d.Numbers, d.Groups = d.Groups[0].Numbers, nil
	}
	return nil
}

func labelIn(row []any, columns []int) string {
	var texts []string
	for _, column := range columns {
		if texts = append(texts, fmt.Sprint(row[column])); row[column] == nil {
			texts[len(texts)-1] = "(missing)"
		}
	}
	return strings.Join(texts, " · ")
}

// shapeOverTime leaves a gap where a group has no row, since only the statement's author knows whether that means 0.
func (d *Data) shapeOverTime(names, metrics []int) error {
	d.Edges = edgesFor(d.Rows, d.To)
	places := map[string]int{}
	for _, row := range d.Rows {
		at, isTime := row[0].(time.Time)
		if !isTime {
			continue
		}
		label := labelIn(row, names)
		if _, known := places[label]; !known {
			if places[label] = len(d.Groups); (len(d.Groups)+1)*len(metrics)*len(d.Edges) > mostSQLPoints {
				return fault.New(fault.TooCostly, "The rows hold too many series to draw. Group by fewer values, or by a longer time.")
			}
			group := Group{Label: label}
			for range metrics {
				group.Points = append(group.Points, make([]*float64, len(d.Edges)-1))
			}
			d.Groups = append(d.Groups, group)
		}
		bucket, _ := slices.BinarySearchFunc(d.Edges, at, time.Time.Compare)
		for m, column := range metrics {
			point := &d.Groups[places[label]].Points[m][bucket]
			if *point != nil {
				return fault.InField("sql", "Several rows have the same time and names. Group by them. A number that names a series needs toString().")
			}
			*point = numberIn(row[column])
		}
	}
	if len(names) == 0 {
		d.Numbers, d.Groups = d.Groups[0].Numbers, nil
	}
	return nil
}

const mostSQLPoints = 100_000

// edgesFor starts a bucket at each row's time, as long as the least distance between two. The gaps are buckets too.
func edgesFor(rows [][]any, end time.Time) (edges []time.Time) {
	var times []time.Time
	for _, row := range rows {
		if at, ok := row[0].(time.Time); ok {
			times = append(times, at)
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	times = slices.CompactFunc(times, time.Time.Equal)
	step := max(end.Sub(times[0]), time.Second)
	for i := 1; i < len(times); i++ {
		step = min(step, times[i].Sub(times[i-1]))
	}
	for i, at := range times {
		// Days and months differ a little in length.
		if edges = append(edges, at); i == len(times)-1 || times[i+1].Sub(at) > step*3/2 {
			edges = append(edges, at.Add(step))
		}
	}
	return edges
}
