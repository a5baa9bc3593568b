package views

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
)

const mostSQLBuckets, mostSQLBars, mostSQLCharts = 1500, 50, 6

// sqlRoles sorts an answer's columns into the first of times, those of numbers, and the rest, which name a series or a bar.
type sqlRoles struct {
	time            int
	numbers, labels []int
}

func isNumberType(name string) bool {
	name = strings.TrimPrefix(name, "Nullable(")
	return slices.ContainsFunc([]string{"Int", "UInt", "Float", "Decimal"}, func(start string) bool { return strings.HasPrefix(name, start) })
}

// rolesOf takes the first of several numbers for a label if there is nothing else to go by. A time after the numbers only counts if there is no label.
func rolesOf(columns []logdb.AnswerColumn) sqlRoles {
	roles := sqlRoles{time: -1}
	for i, column := range columns {
		switch isTime := strings.HasPrefix(strings.TrimPrefix(column.Type, "Nullable("), "Date"); {
		case isTime && roles.time < 0 && len(roles.numbers) == 0:
			roles.time = i
		case isNumberType(column.Type):
			roles.numbers = append(roles.numbers, i)
		case !isTime:
			roles.labels = append(roles.labels, i)
		}
	}
	if roles.time < 0 && len(roles.labels) == 0 {
		if at := slices.IndexFunc(columns, func(c logdb.AnswerColumn) bool { return strings.Contains(c.Type, "Date") }); at >= 0 {
			roles.time = at
		} else if len(roles.numbers) > 1 {
			roles.labels, roles.numbers = roles.numbers[:1], roles.numbers[1:]
		}
	}
	return roles
}

func (r sqlRoles) label(row []any) string {
	var names []string
	for _, i := range r.labels {
		names = append(names, cmp.Or(cutRunes(logdb.Text(row[i]), 200), "(none)"))
	}
	return strings.Join(names, " · ")
}

func numberIn(value any) *float64 {
	if number, err := strconv.ParseFloat(logdb.Text(value), 64); err == nil {
		return &number
	}
	return nil
}

func timeIn(value any) (time.Time, bool) {
	if at, ok := value.(time.Time); ok {
		return at, true
	}
	at, err := time.Parse(time.DateOnly, logdb.Text(value))
	return at, err == nil
}

// sqlDrawing is an answer as charts over time or, if it has no times, as bars. Note says what is left out, or why there is neither.
type sqlDrawing struct {
	charts []Chart
	bars   []sqlBar
	title  string
	note   string
}

type sqlBar struct {
	label        string
	value, share float64
}

func drawSQL(result search.SQLResult, stacked bool) sqlDrawing {
	roles := rolesOf(result.Columns)
	switch {
	case len(roles.numbers) == 0 || roles.time < 0 && len(roles.labels) == 0:
		return sqlDrawing{note: "A chart needs a column of numbers, and one of times or names, as in SELECT toStartOfMinute(timestamp) AS minute, count() … GROUP BY minute."}
	case roles.time >= 0:
		return drawOverTime(result, roles, stacked)
	}
	drawing, largest := sqlDrawing{title: result.Columns[roles.numbers[0]].Name}, math.SmallestNonzeroFloat64
	for _, row := range result.Rows[:min(len(result.Rows), mostSQLBars)] {
		if value := numberIn(row[roles.numbers[0]]); value != nil {
			drawing.bars, largest = append(drawing.bars, sqlBar{label: roles.label(row), value: *value}), max(largest, math.Abs(*value))
		}
	}
	for i, bar := range drawing.bars {
		drawing.bars[i].share = math.Abs(bar.value) / largest
	}
	if len(result.Rows) > mostSQLBars {
		drawing.note = "Only the first " + countOf(mostSQLBars, "row") + " are drawn."
	}
	return drawing
}

// drawOverTime makes a chart for each column of numbers, with a series for each label. With no labels, the columns share one chart.
func drawOverTime(result search.SQLResult, roles sqlRoles, stacked bool) (drawing sqlDrawing) {
	buckets, numberOf := sqlBuckets(result.Rows, roles.time)
	if len(buckets) == 0 || len(buckets) > mostSQLBuckets {
		return sqlDrawing{note: "A chart takes from 1 to " + comma(mostSQLBuckets) + " different times. Group them, as with toStartOfInterval(timestamp, INTERVAL 5 MINUTE)."}
	}
	base := Chart{From: buckets[0].Start, To: buckets[len(buckets)-1].End, Buckets: buckets, Stacked: stacked}
	for _, column := range roles.numbers[:min(len(roles.numbers), mostSQLCharts)] {
		name := result.Columns[column].Name
		if len(roles.labels) > 0 || len(drawing.charts) == 0 {
			drawing.charts = append(drawing.charts, base)
		}
		chart := &drawing.charts[len(drawing.charts)-1]
		chart.Title = strings.TrimPrefix(chart.Title+", "+name, ", ")
		for _, row := range result.Rows {
			at, ok := timeIn(row[roles.time])
			if !ok {
				continue
			}
			series := chart.seriesNamed(cmp.Or(roles.label(row), name))
			switch bucket := numberOf[at.UnixNano()]; {
			case series == nil:
				drawing.note = "Only the first " + comma(mostChartSeries) + " series are drawn."
			case series.Values[bucket] != nil:
				return sqlDrawing{note: "Several rows have the same time and names. Group by those, and put toString() around a number that names a series."}
			default:
				series.Values[bucket] = numberIn(row[column])
			}
		}
	}
	return drawing
}

// seriesNamed adds the series if it is new, and is nil if there is no room for it.
func (c *Chart) seriesNamed(name string) *ChartSeries {
	at := slices.IndexFunc(c.Series, func(series ChartSeries) bool { return series.Name == name })
	if at < 0 && len(c.Series) == mostChartSeries {
		return nil
	}
	if at < 0 {
		at, c.Series = len(c.Series), append(c.Series, ChartSeries{Name: name, Values: make([]*float64, len(c.Buckets))})
		if slices.Contains(record.Levels(), name) {
			c.Series[at].Colour = "level-" + name
		}
	}
	return &c.Series[at]
}

// sqlBuckets has one for each time, as long as the shortest step between two.
func sqlBuckets(rows [][]any, column int) (buckets []ChartBucket, numberOf map[int64]int) {
	var times []time.Time
	for _, row := range rows {
		if at, ok := timeIn(row[column]); ok {
			times = append(times, at)
		}
	}
	times = slices.CompactFunc(slices.SortedFunc(slices.Values(times), time.Time.Compare), time.Time.Equal)
	step := time.Minute
	for i := 1; i < len(times); i++ {
		if gap := times[i].Sub(times[i-1]); i == 1 || gap < step {
			step = gap
		}
	}
	numberOf = map[int64]int{}
	for i, at := range times {
		buckets, numberOf[at.UnixNano()] = append(buckets, ChartBucket{Start: at, End: at.Add(step), Label: sqlCellText(at) + at.Format(" MST")}), i
	}
	return buckets, numberOf
}
