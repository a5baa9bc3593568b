package views

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// chartPlot is a Chart laid out in percentages of its width and height.
type chartPlot struct {
	Chart
	axis valueAxis
	// marks holds where each series lies in each bucket.
	marks [][]*chartMark
}

// chartMark is a bar between two values, or a point at one.
type chartMark struct{ base, tip float64 }

func (c Chart) layOut() chartPlot {
	p := chartPlot{Chart: c, marks: make([][]*chartMark, len(c.Series))}
	var reached []float64
	for _, threshold := range c.Thresholds {
		reached = append(reached, threshold.Value)
	}
	// Positive values are stacked upwards, and negative ones downwards.
	above, below := make([]float64, len(c.Buckets)), make([]float64, len(c.Buckets))
	for s, series := range c.Series {
		p.marks[s] = make([]*chartMark, len(c.Buckets))
		for b, value := range series.Values {
			if value == nil {
				continue
			}
			m, stack := chartMark{*value, *value}, &above[b]
			if *value < 0 {
				stack = &below[b]
			}
			if c.stacks(s) {
				m = chartMark{*stack, *stack + *value}
				*stack = m.tip
			} else if c.hasBars(s) {
				m.base = 0
			}
			p.marks[s][b], reached = &m, append(reached, m.tip)
		}
	}
	p.axis = newValueAxis(reached)
	return p
}

// across is where a stretch of time starts, and its width, as far as it is within the chart.
func (p chartPlot) across(from, to time.Time) (x, width float64) {
	at := func(t time.Time) float64 {
		return min(max(100*t.Sub(p.From).Seconds()/max(p.To.Sub(p.From), 1).Seconds(), 0), 100)
	}
	return at(from), at(to) - at(from)
}

func (p chartPlot) timeTicks() []axisTick { return histogram{from: p.From, to: p.To}.timeTicks() }

// path draws a series in a box of 100 by 100.
func (p chartPlot) path(series int) string {
	var path strings.Builder
	add := func(command string, numbers ...float64) {
		path.WriteString(command)
		for _, number := range numbers {
			path.WriteString(" " + strconv.FormatFloat(number, 'f', 2, 64))
		}
	}
	for b, m := range p.marks[series] {
		x, width := p.across(p.Buckets[b].Start, p.Buckets[b].End)
		if p.SideBySide && p.hasBars(series) {
			width /= float64(p.barsInBucket())
			x += float64(series) * width
		}
		switch {
		case m == nil || p.hasBars(series) && m.tip == m.base:
		case p.hasBars(series):
			add("M", x+0.07*width, p.axis.y(m.base))
			add("V", p.axis.y(m.tip))
			add("h", 0.86*width)
			add("V", p.axis.y(m.base))
			add("z")
		case b > 0 && p.marks[series][b-1] != nil:
			add("L", x+width/2, p.axis.y(m.tip))
		default:
			add("M", x+width/2, p.axis.y(m.tip))
		}
	}
	return path.String()
}

func (p chartPlot) barsInBucket() int {
	return len(those(p.Series, func(series ChartSeries) bool { return !series.Earlier }))
}

// area fills between each unbroken run of a series' points and what they stand on.
func (p chartPlot) area(series int) string {
	var path strings.Builder
	var tips, bases []string
	for b, m := range append(slices.Clip(p.marks[series]), nil) {
		if m != nil {
			x, width := p.across(p.Buckets[b].Start, p.Buckets[b].End)
			point := func(value float64) string { return fmt.Sprintf("%.2f %.2f", x+width/2, p.axis.y(value)) }
			tips, bases = append(tips, point(m.tip)), append(bases, point(map[bool]float64{true: m.base}[p.Stacked]))
		} else if tips != nil {
			slices.Reverse(bases)
			path.WriteString("M" + strings.Join(append(tips, bases...), "L") + "z")
			tips, bases = nil, nil
		}
	}
	return path.String()
}

// lonePoints draws the points that have a gap on both sides, which no line would show.
func (p chartPlot) lonePoints(series int) string {
	var path strings.Builder
	marks := slices.Concat([]*chartMark{nil}, p.marks[series], []*chartMark{nil})
	for b, bucket := range p.Buckets {
		if x, width := p.across(bucket.Start, bucket.End); marks[b] == nil && marks[b+1] != nil && marks[b+2] == nil {
			fmt.Fprintf(&path, "M%.2f %.2fh0", x+width/2, p.axis.y(marks[b+1].tip))
		}
	}
	return path.String()
}

// readings describes a bucket twice: in words, and for the script as each series' text and the heights between which it lies.
func (p chartPlot) readings(bucket int) (words, data string, err error) {
	var phrases []string
	readings := make([][]any, len(p.Series))
	for s, series := range p.Series {
		if m := p.marks[s][bucket]; m != nil {
			text := series.Unit.format(*series.Values[bucket], false)
			phrases = append(phrases, series.Name+" "+text)
			readings[s] = []any{text, roundTo(p.axis.y(m.base), 4), roundTo(p.axis.y(m.tip), 4)}
		}
	}
	encoded, err := json.Marshal(readings)
	return p.Buckets[bucket].Label + ": " + cmp.Or(strings.Join(phrases, ", "), "no value"), string(encoded), err
}
