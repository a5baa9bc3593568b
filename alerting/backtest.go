package alerting

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/models"
)

// maxReadings bounds the values, of all groups in all windows, that one backtest goes through.
const maxReadings = 3_000_000

// Backtest is what a rule would have done in a period, had it started then.
type Backtest struct {
	Condition string `json:"condition"`
	// From and To are the ends of the first and the last window.
	From    time.Time `json:"from"`
	To      time.Time `json:"to"`
	Windows int       `json:"windows"`
	Chart
	// Firings holds the newest MaxFirings, of Fired in all.
	Firings  []Firing `json:"firings"`
	Fired    int      `json:"fired"`
	Capped   bool     `json:"capped"`
	Warnings []string `json:"warnings"`
}

// Backtest runs a Spec, which needs no name, over the past. It is for any member of the team. With the id
// of a stored rule, and not 0, windows end when that rule's do.
func (s *Service) Backtest(ctx context.Context, who access.Principal, id int64, spec Spec, period Period) (Backtest, error) {
	var rule models.AlertRule
	var err error
	if id != 0 {
		rule, err = s.find(ctx, who, access.Read, id)
	} else {
		rule.Team, err = s.teamFor(ctx, who, access.Read, spec)
		rule.TeamID = rule.Team.ID
	}
	if err != nil {
		return Backtest{}, err
	}
	d, err := s.draft(ctx, rule, spec)
	if err != nil {
		return Backtest{}, err
	}
	now := s.cfg.Now()
	from, to, err := period.seconds(now)
	if err != nil {
		return Backtest{}, err
	}
	from = max(from, d.table.oldest) // before that, an absence would be no news
	first, last := d.endAfter(max(from, d.compareTo+d.window+d.every)), d.endBy(min(to, now.Unix()-d.delay))
	if earliest := last - (d.mostWindows()-1)*d.every; earliest > first {
		first = earliest
		d.warnings = append(d.warnings, fmt.Sprintf("With a window every %s, the backtest covers only the time since %s.", d.Every, instant(first)))
	}
	return d.backtest(ctx, observer{plan: d.plan, search: s.cfg.Search}, first, last)
}

func (d draft) backtest(ctx context.Context, observer observer, first, last int64) (Backtest, error) {
	result := Backtest{Condition: d.condition(), From: unixTime(first), To: unixTime(first), Firings: []Firing{}, Warnings: d.warnings}
	groups, chart := newTracker(d.plan, nil), newPlotter(d.plan, first, last)
	var begun []event
	open := map[string]int{} // by fingerprint, an alert's number among all that have begun
	readings := 0
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	err := observer.observe(ctx, first, last, func(seen observation) {
		if readings += len(seen.readings) + len(groups.groups); readings > maxReadings {
			stop()
			return
		}
		for _, each := range groups.step(seen, doubt{}) {
			if dropped := result.Fired - len(begun); each.endsAt == 0 {
				open[each.Fingerprint], result.Fired = result.Fired, result.Fired+1
				begun = append(begun[max(0, len(begun)-MaxFirings+1):], each)
			} else if at := open[each.Fingerprint] - dropped; at >= 0 {
				begun[at].endsAt = each.endsAt
			}
		}
		chart.add(seen)
		result.Windows, result.To, result.Capped = result.Windows+1, unixTime(seen.end), result.Capped || groups.capped
	})
	if readings > maxReadings {
		result.Warnings = append(result.Warnings, fmt.Sprintf("The rule has so many groups that the backtest stopped at %s.", instant(result.To.Unix())))
		if errors.Is(err, context.Canceled) {
			err = nil
		}
	}
	for _, each := range slices.Backward(begun) {
		firing := d.firingOf(each)
		firing.EndsAt = each.endsAt
		result.Firings = append(result.Firings, seeFiring(firing))
	}
	result.Chart = chart.chart(open)
	return result, err
}
