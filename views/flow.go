package views

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/logbay/logbay/internal/flow"
	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/models"
)

const (
	listedSources = 200
	// shownRejectedBytes is how much of a rejected line a page shows. The API has all that is kept.
	shownRejectedBytes = 2000
)

// TableFlow is the page of a table's sources.
type TableFlow struct {
	Table  tables.Table
	Window string
	Flow   flow.Flow
}

// Rejected is the page of a table's rejected lines.
type Rejected struct {
	Table  tables.Table
	Choice flow.Choice
	Page   flow.RejectedLines
	// Replayed is set on the page that answers a replay.
	Replayed *flow.Replayed
}

func flowURL(table string) string { return TableURL(table) + "/flow" }

// RejectedURL is the address of a table's rejected lines or, with an action, of what is done to them.
func RejectedURL(table, action string, cause models.Cause, before int64) string {
	query := url.Values{}
	if cause != "" {
		query.Set("cause", string(cause))
	}
	if before > 0 {
		query.Set("before", strconv.FormatInt(before, 10))
	}
	return (&url.URL{Opaque: strings.TrimSuffix(TableURL(table)+"/rejected/"+action, "/"), RawQuery: query.Encode()}).String()
}

func (v Rejected) url(action string) string {
	return RejectedURL(v.Table.Name, action, v.Choice.Cause, 0)
}

func (v Rejected) count(cause models.Cause) (lines int) {
	for each, count := range v.Page.ByCause {
		if cause == "" || cause == each {
			lines += count
		}
	}
	return lines
}

func (v TableFlow) searchURL(selector *flow.Selector) string {
	return SearchURL(v.Table.Name) + "?" + url.Values{"q": {selector.Query}}.Encode()
}

func (v TableFlow) quietAlertURL(source flow.Source) string {
	rule := url.Values{
		"table": {v.Table.Name}, "kind": {"absence"}, "query": {source.Selector.Query}, "window": {"10m"},
		"name": {fmt.Sprintf("%s: %.60s is quiet", v.Table.Name, sourceName(source.Origin))},
	}
	if source.Selector.By != "" {
		rule.Set("by", source.Selector.By)
	}
	return newRuleURL + "?" + rule.Encode()
}

func (v TableFlow) ago(at *time.Time) string {
	if at == nil {
		return "never"
	}
	return humanize.RelTime(*at, v.Flow.To, "ago", "ahead")
}

func (v TableFlow) chart() Chart {
	step := time.Duration(v.Flow.StepSeconds) * time.Second
	chart := Chart{Title: "Lines a minute", Stacked: true, From: v.Flow.From}
	if step > time.Minute {
		chart.Title = fmt.Sprintf("Lines in %.0f minutes", step.Minutes())
	}
	for i := range v.Flow.Sources[0].Series {
		start := v.Flow.From.Add(time.Duration(i) * step)
		chart.Buckets, chart.To = append(chart.Buckets, ChartBucket{Start: start, End: start.Add(step), Label: start.Format("15:04 UTC")}), start.Add(step)
	}
	for i, source := range v.Flow.Sources {
		switch {
		case source.Lines == 0:
			return chart
		case i < chartedSeries:
			chart.Series = append(chart.Series, ChartSeries{Name: sourceName(source.Origin), Values: make([]*float64, len(source.Series))})
		case i == chartedSeries:
			chart.Series = append(chart.Series, ChartSeries{Name: "All others", Colour: ChartGrey, Values: make([]*float64, len(source.Series))})
		}
		values := chart.Series[len(chart.Series)-1].Values
		for at, lines := range source.Series {
			if lines > 0 {
				values[at] = cmp.Or(values[at], new(0.0))
				*values[at] += float64(lines)
			}
		}
	}
	return chart
}

func sourceName(origin flow.Origin) string {
	if origin.Name == "" {
		return origin.Via
	}
	return fmt.Sprintf("%s (%s)", origin.Name, origin.Via)
}

func causeLabel(cause string) string {
	return map[string]string{
		"unreadable": "unreadable", "too_large": "past a limit", "expired": "too old", "over_quota": "over quota", "invalid": "bad request", "unavailable": "unavailable",
	}[cause]
}

func sumOf(counts map[string]int64) (sum int) {
	for _, count := range counts {
		sum += int(count)
	}
	return sum
}

func byteRate(perSecond float64) string { return volume(int64(perSecond+0.5)) + "/s" }

func delayText(seconds float64) string {
	switch {
	case seconds < 1:
		return fmt.Sprintf("%.0f ms", 1000*seconds)
	case seconds < 120:
		return fmt.Sprintf("%.1f s", seconds)
	case seconds < 2*3600:
		return fmt.Sprintf("%.0f min", seconds/60)
	case seconds < 48*3600:
		return fmt.Sprintf("%.0f h", seconds/3600)
	}
	return fmt.Sprintf("%.0f days", seconds/86400)
}
