package cost

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/logbay/logbay/internal/fault"
)

const (
	// DefaultDays is how far back usage is shown unless a request says otherwise.
	DefaultDays = 30
	// MaxDays is how long it is kept.
	MaxDays = 400
	// ChartedSeries is how many domains or tables come with their amount for each day.
	ChartedSeries = 50
)

// History is what arrived on each of some days, of which today is the last.
type History struct {
	Amount
	Days []Day `json:"days"`
}

// Day is what arrived on one day, in UTC.
type Day struct {
	Date string `json:"date"`
	Amount
}

// Series is the share of one domain or table in a History.
type Series struct {
	Name string `json:"name"`
	Amount
	Today Amount `json:"today"`
	// Daily has an amount for each of the History's days. Only the largest ChartedSeries have it.
	Daily []Amount `json:"daily,omitempty"`
}

// usageRow is what one domain or table sent on one day.
type usageRow struct {
	Name string
	Day  int64
	Amount
}

// period is some days in a row.
type period struct{ first, last int64 }

func (s *Service) period(days int) (period, error) {
	if days < 0 || days > MaxDays {
		return period{}, fault.InField("days", "Usage is kept for %d days. Ask for 1 to %[1]d.", MaxDays)
	}
	today := dayOf(s.cfg.Now())
	return period{today + 1 - int64(cmp.Or(days, DefaultDays)), today}, nil
}

// readUsage runs a query for usageRows.
func (s *Service) readUsage(ctx context.Context, query string, args ...any) (rows []usageRow, err error) {
	_ = s.cfg.Meter.save(ctx) // on a full disk, when this page is needed most, figures a little old will do
	err = s.cfg.Meta.Read(ctx).Raw(query, args...).Scan(&rows).Error
	return rows, err
}

// history sums rows up, and lists them by name, largest first. The given names are listed even if they sent nothing.
func (p period) history(rows []usageRow, names []string) (History, []Series) {
	h := History{Days: make([]Day, p.last+1-p.first)}
	for i := range h.Days {
		h.Days[i].Date = startOf(p.first + int64(i)).Format(time.DateOnly)
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(row usageRow) bool { return row.Day < p.first || row.Day > p.last })
	byName := map[string]*Series{}
	for _, name := range names {
		byName[name] = &Series{Name: name}
	}
	for _, row := range rows {
		if byName[row.Name] == nil {
			byName[row.Name] = &Series{Name: row.Name}
		}
		h.add(row.Amount)
		h.Days[row.Day-p.first].add(row.Amount)
		if byName[row.Name].add(row.Amount); row.Day == p.last {
			byName[row.Name].Today.add(row.Amount)
		}
	}
	ranked := slices.SortedFunc(maps.Values(byName), func(a, b *Series) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Name, b.Name)) })
	for _, series := range ranked[:min(len(ranked), ChartedSeries)] {
		series.Daily = make([]Amount, len(h.Days))
	}
	for _, row := range rows {
		if daily := byName[row.Name].Daily; daily != nil {
			daily[row.Day-p.first].add(row.Amount)
		}
	}
	all := make([]Series, len(ranked))
	for i, series := range ranked {
		all[i] = *series
	}
	return h, all
}
