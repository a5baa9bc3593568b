package alerting

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

const (
	maxPoints, maxSeries = 360, 10
	// maxPlotted bounds the groups from which the series are chosen.
	maxPlotted = 2000
)

// Chart is a rule's values over time. Where there are too many windows to draw,
// a point is the worst of several, so that whatever crosses the threshold is seen to.
type Chart struct {
	// Times holds, for each point, the end of its first window.
	Times []time.Time `json:"times"`
	// Series are those of the groups that fired, and then the worst of the others, from among so many Groups.
	Series []Series `json:"series"`
	Groups int      `json:"groups"`
}

// Series is one group's values. One is null where there is no data.
type Series struct {
	Fingerprint string     `json:"fingerprint"`
	Group       string     `json:"group"`
	Values      []*float64 `json:"values"`
}

// plotter makes a Chart from windows as they come.
type plotter struct {
	*plan
	first int64
	// width is a point's number of windows.
	width, points int64
	series        map[string]*plotted
	// windows and otherwise are each point's: how many it has had, and the worst value of a group without lines.
	windows   []int32
	otherwise []*float64
}

type plotted struct {
	reading // its worst
	values  []*float64
	// windows counts, for each point, those in which the group had lines.
	windows []int32
}

func newPlotter(p *plan, first, last int64) *plotter {
	windows := max(0, (last-first)/p.every+1)
	width := max(1, (windows+maxPoints-1)/maxPoints)
	c := &plotter{plan: p, first: first, width: width, points: (windows + width - 1) / width, series: map[string]*plotted{}}
	if len(p.By) == 0 {
		c.meet(reading{fingerprint: p.fingerprint(nil)})
	}
	return c
}

func (c *plotter) meet(r reading) *plotted {
	if c.series[r.fingerprint] == nil && len(c.series) < maxPlotted {
		c.series[r.fingerprint] = &plotted{r, make([]*float64, c.points), make([]int32, c.points)}
	}
	return c.series[r.fingerprint]
}

func (c *plotter) add(seen observation) {
	point := (seen.end - c.first) / c.every / c.width
	if point == int64(len(c.windows)) {
		c.windows, c.otherwise = append(c.windows, 0), append(c.otherwise, nil)
	}
	if c.windows[point]++; !seen.capped {
		c.otherwise[point] = c.worse(c.otherwise[point], seen.otherwise)
	}
	for _, each := range seen.readings {
		if series := c.meet(each); series != nil {
			series.value, series.values[point] = c.worse(series.value, each.value), c.worse(series.values[point], each.value)
			series.windows[point]++
		}
	}
}

func (c *plotter) worse(a, b *float64) *float64 {
	if c.badness(b) > c.badness(a) {
		return b
	}
	return a
}

// chart takes the fingerprints of the groups that have fired, as a map's keys.
func (c *plotter) chart(fired map[string]int) Chart {
	chart := Chart{Times: make([]time.Time, len(c.windows)), Series: []Series{}, Groups: len(c.series)}
	for point := range chart.Times {
		chart.Times[point] = unixTime(c.first + int64(point)*c.width*c.every)
	}
	rank := func(series *plotted) int {
		if _, found := fired[series.fingerprint]; found {
			return 0
		}
		return 1
	}
	all := slices.SortedFunc(maps.Values(c.series), func(a, b *plotted) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), c.worseFirst(a.reading, b.reading))
	})
	for _, series := range all[:min(len(all), maxSeries)] {
		for point, windows := range c.windows {
			if series.windows[point] < windows {
				series.values[point] = c.worse(series.values[point], c.otherwise[point])
			}
		}
		chart.Series = append(chart.Series, Series{series.fingerprint, c.groupName(series.by), series.values[:len(c.windows)]})
	}
	return chart
}
