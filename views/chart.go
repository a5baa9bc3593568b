package views

import (
	"cmp"
	"strconv"
	"time"

	"github.com/a-h/templ"
)

// Chart is series of numbers over time. A page that shows one links css/chart.css and js/chart.js.
type Chart struct {
	Title string
	// From and To are the ends of the axis, in the zone whose clock labels it.
	From, To time.Time
	Buckets  []ChartBucket
	Series   []ChartSeries
	// Stacked draws bars, each series upon those before it. Otherwise each is a line.
	Stacked bool
	// Areas fills below each line, and stands in place of stacked bars. SideBySide draws bars that are not stacked.
	Areas, SideBySide bool
	// Unit is that of the axis.
	Unit       Unit
	Thresholds []ChartThreshold
	Spans      []ChartSpan
	// Links are more attributes for each link.
	Links templ.Attributes
}

// ChartBucket is a stretch of time in which each series has one value.
type ChartBucket struct {
	Start, End time.Time
	Label      string
	// URL, if set, is where a click leads.
	URL string
}

// ChartSeries has a value for each bucket. A nil leaves a gap.
type ChartSeries struct {
	Name   string
	Values []*float64
	// Colour is ChartGrey or a level's class. Without it, the series' place chooses one.
	Colour string
	// URL, if set, is where its entry in the legend leads.
	URL string
	// Parameters are added to the query of a bucket's URL for a click on this series.
	Parameters string
	Unit       Unit
	// Earlier is for a period that the others are compared with. It is a dashed line, whatever they are.
	Earlier bool
}

// ChartGrey is the Colour for a series that is not to stand out.
const ChartGrey = "chart-grey"

// ChartThreshold is a line across the chart. The axis makes room for it.
type ChartThreshold struct {
	Value float64
	Label string
}

// ChartSpan is a stretch of time that is shaded.
type ChartSpan struct {
	From, To time.Time
	Label    string
	Tone     Tone
}

const chartColours = 10

func (c Chart) colour(series int) string {
	return cmp.Or(c.Series[series].Colour, "chart-colour-"+strconv.Itoa(series%chartColours))
}

func (c Chart) stacks(series int) bool { return c.Stacked && !c.Series[series].Earlier }

func (c Chart) hasBars(series int) bool {
	return (c.Stacked && !c.Areas || c.SideBySide) && !c.Series[series].Earlier
}
