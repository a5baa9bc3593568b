package views

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/cost"
	"github.com/logbay/logbay/internal/tables"
)

const (
	// chartedSeries is how many get a colour of their own, and listedSeries a row.
	chartedSeries = 8
	listedSeries  = 100
	// listedPieces is how many columns or indexes are shown before the rest is unfolded.
	listedPieces = 8
)

// UsagePage is what the usage pages of a table and of a team share.
type UsagePage struct {
	Form Form
	// ByLines charts lines in place of bytes.
	ByLines, Saved bool
}

// TableUsage is a table's usage page.
type TableUsage struct {
	UsagePage
	Table tables.Table
	Usage cost.TableUsage
	// NewCap awaits a yes, because it would drop Loss.
	NewCap cost.Bytes
	Loss   cost.Loss
}

// TeamUsage is a team's usage page.
type TeamUsage struct {
	UsagePage
	Usage cost.TeamUsage
}

// UsageURL takes the address of a table or a team.
func UsageURL(base string) string { return base + "/usage" }

func usageLink(base string, days int, byLines bool) string {
	query := url.Values{}
	if days != cost.DefaultDays {
		query.Set("days", strconv.Itoa(days))
	}
	if byLines {
		query.Set("measure", "lines")
	}
	return (&url.URL{Opaque: UsageURL(base), RawQuery: query.Encode()}).String()
}

func (p UsagePage) page(title, base string, history cost.History) Page {
	return Page{
		Title: "Usage of " + title, Address: usageLink(base, len(history.Days), p.ByLines),
		Styles: []string{"css/chart.css", "css/usage.css"}, Scripts: []string{"js/chart.js"},
	}
}

func (v TableUsage) page() Page {
	page := v.UsagePage.page(v.Table.Name, TableURL(v.Table.Name), v.Usage.History)
	page.Section, page.Table = TablesSection, &v.Table
	return page
}

func (v TeamUsage) page() Page {
	page := v.UsagePage.page(v.Usage.Team, TeamURL(v.Usage.Team), v.Usage.History)
	page.Section = TeamsSection
	return page
}

func (v TeamUsage) series() (all []cost.Series) {
	for _, table := range v.Usage.Tables {
		all = append(all, table.Series)
	}
	return all
}

// totals adds the tables' sizes and forecasts up.
func (v TeamUsage) totals() (disk *uint64, forecast *cost.Forecast) {
	for _, table := range v.Usage.Tables {
		if table.DiskBytes != nil {
			disk = cmp.Or(disk, new(uint64))
			*disk += *table.DiskBytes
		}
		if table.Forecast != nil {
			forecast = cmp.Or(forecast, &cost.Forecast{})
			forecast.DiskBytes, forecast.Growing = forecast.DiskBytes+table.Forecast.DiskBytes, forecast.Growing || table.Forecast.Growing
		}
	}
	return disk, forecast
}

func (v TableUsage) diskBytes() *uint64 {
	if v.Usage.Disk == nil {
		return nil
	}
	return &v.Usage.Disk.Bytes
}

// listedDomains are the largest, and all that have a quota.
func (v TableUsage) listedDomains() (listed []cost.Series) {
	for i, domain := range v.Usage.Domains {
		if i < listedSeries || v.Usage.DomainQuotas[domain.Name] > 0 {
			listed = append(listed, domain)
		}
	}
	return listed
}

// chart stacks the largest series, and all others as one. Its bytes are in one unit, which the title names.
func (p UsagePage) chart(history cost.History, all []cost.Series, quota cost.Bytes) Chart {
	chart := Chart{Title: "Lines a day", Stacked: true}
	value := func(amount cost.Amount) float64 { return float64(amount.Lines) }
	if !p.ByLines {
		most := slices.MaxFunc(history.Days, func(a, b cost.Day) int { return cmp.Compare(a.Bytes, b.Bytes) }).Bytes
		scaled, prefix := humanize.ComputeSI(float64(max(most, 1)))
		unit := roundTo(float64(max(most, 1))/scaled, 1)
		chart.Title = map[bool]string{true: "Bytes", false: prefix + "B"}[prefix == ""] + " a day, as sent"
		value = func(amount cost.Amount) float64 { return float64(amount.Bytes) / unit }
		if quota > 0 && int64(quota) <= 4*most { // a quota far above would flatten the bars
			chart.Thresholds = []ChartThreshold{{Value: float64(quota) / unit, Label: "Quota"}}
		}
	}
	rest := make([]cost.Amount, len(history.Days))
	for i, day := range history.Days {
		start, _ := time.Parse(time.DateOnly, day.Date) // it was written that way
		chart.Buckets = append(chart.Buckets, ChartBucket{Start: start, End: start.AddDate(0, 0, 1), Label: date(start)})
		rest[i] = day.Amount
	}
	chart.From, chart.To = chart.Buckets[0].Start, chart.Buckets[len(rest)-1].End
	add := func(name, colour string, daily []cost.Amount) {
		series := ChartSeries{Name: name, Colour: colour, Values: make([]*float64, len(daily))}
		for i, amount := range daily {
			if amount.Lines > 0 {
				series.Values[i] = new(value(amount))
			}
		}
		if slices.ContainsFunc(series.Values, func(v *float64) bool { return v != nil }) {
			chart.Series = append(chart.Series, series)
		}
	}
	for _, series := range all[:min(len(all), chartedSeries)] {
		add(domainName(series.Name), "", series.Daily)
		for i, amount := range series.Daily {
			rest[i].Lines, rest[i].Bytes = rest[i].Lines-amount.Lines, rest[i].Bytes-amount.Bytes
		}
	}
	add("All others", ChartGrey, rest)
	return chart
}

func domainName(domain string) string { return cmp.Or(domain, "(no domain)") }

func volume[N ~int64 | ~uint64](bytes N) string { return humanize.Bytes(uint64(max(0, bytes))) }

func volumeOrDash(bytes *uint64) string {
	if bytes == nil {
		return "–"
	}
	return volume(*bytes)
}

// limitText is a limit as an input holds it.
func limitText(limit cost.Bytes) string {
	if limit == 0 {
		return ""
	}
	return limit.String()
}

func forecastText(f *cost.Forecast) (size, when string) {
	switch {
	case f == nil:
		return "–", ""
	case f.Growing:
		return volume(f.DiskBytes), "in a year"
	case f.CappedDays > 0:
		return volume(f.DiskBytes), "at the cap"
	}
	return volume(f.DiskBytes), "at the retention"
}

func forecastBasis(f *cost.Forecast) string {
	sent, kept := volume(f.DailyBytes), volume(f.DailyDiskBytes)
	switch f.BasisDays {
	case 0:
		return fmt.Sprintf("Today has brought %s so far, which takes about %s on disk.", sent, kept)
	case 1:
		return fmt.Sprintf("Yesterday brought %s, which takes about %s on disk.", sent, kept)
	}
	return fmt.Sprintf("The last %d days brought %s a day, which takes about %s on disk.", f.BasisDays, sent, kept)
}

func warningTone(w cost.Warning) Tone {
	if w.Percent == 100 {
		return ErrorTone
	}
	return WarningTone
}

// quotaTone colours a bar as the warnings do.
func quotaTone(used int64, quota cost.Bytes) string {
	switch {
	case used >= int64(quota):
		return "used-up"
	case 100*used >= cost.WarnPercent*int64(quota):
		return "nearly"
	}
	return ""
}

// usedPieces leaves out those that hold nothing.
func usedPieces(pieces []catalog.Piece) []catalog.Piece {
	return slices.DeleteFunc(slices.Clone(pieces), func(piece catalog.Piece) bool { return piece.Bytes == 0 })
}
