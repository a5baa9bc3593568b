package flow

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const (
	// DefaultWindow is short enough for its rates to be those of now.
	DefaultWindow = "15m"
	maxSteps      = 60
)

// Request asks for a table's flow over the last so many minutes or hours.
type Request struct {
	Table  string
	Window string
}

// Flow is what reached a table in a window.
type Flow struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	// StepSeconds is the time that each entry of a source's Series covers.
	StepSeconds int64 `json:"step_seconds"`
	Figures
	// Sources are those of the last week, the busiest first.
	Sources []Source `json:"sources"`
}

// Figures are those of a table or a source.
type Figures struct {
	Lines          int64   `json:"lines"`
	Bytes          int64   `json:"bytes"`
	LinesPerSecond float64 `json:"lines_per_second"`
	BytesPerSecond float64 `json:"bytes_per_second"`
	// Dropped counts the lines that the pipeline left out.
	Dropped int64 `json:"dropped"`
	// Delay is nil unless some line had a time of its own.
	Delay *Delay `json:"delay_seconds"`
	// Rejected counts lines by cause, and Refused whole requests.
	Rejected map[string]int64 `json:"rejected"`
	Refused  map[string]int64 `json:"refused_requests"`
}

// Delay is the time from a line's event to its arrival.
type Delay struct {
	Mean float64 `json:"mean"`
	Max  float64 `json:"max"`
}

// Source is one way in, with one token, user, listener or topic.
type Source struct {
	Origin
	Figures
	// LastSeen is when one of its lines was last stored.
	LastSeen    *time.Time `json:"last_seen"`
	LastRefused *time.Time `json:"last_refused"`
	// Refusal is what it was told then. That may quote a line, so it is for editors only.
	Refusal string `json:"refusal,omitempty"`
	// Series holds its lines in each step.
	Series []int64 `json:"series"`
	// Selector is nil while nothing is known of its lines.
	Selector *Selector `json:"selector"`
}

// Flow returns a table's.
func (s *Service) Flow(ctx context.Context, who access.Principal, req Request) (Flow, error) {
	grant, err := s.open(ctx, who, access.Read, req.Table)
	if err != nil {
		return Flow{}, err
	}
	window, err := time.ParseDuration(cmp.Or(req.Window, DefaultWindow))
	if err != nil || window < time.Minute || window > 24*time.Hour {
		return Flow{}, fault.InField("window", "Give a window from 1m to 24h.")
	}
	now, minutes := s.cfg.Now(), int64(window/time.Minute)
	step := (minutes + maxSteps - 1) / maxSteps
	first := minuteOf(now) - minutes + 1
	flow := Flow{From: time.Unix(60*first, 0).UTC(), To: now.UTC(), StepSeconds: 60 * step, Sources: []Source{}}
	counted, err := s.count(ctx, grant.TableID(), first, step)
	if err != nil {
		return Flow{}, err
	}
	var known []models.FlowSource
	if err := s.cfg.Meta.Read(ctx).Order("last_seen DESC").Find(&known, "table_id = ?", grant.TableID()).Error; err != nil {
		return Flow{}, err
	}
	origin, err := s.origins(ctx, grant.TableID())
	if err != nil {
		return Flow{}, err
	}
	// A source that began within the window has its rate since then.
	secondsSince := func(begin int64) float64 {
		return max(60, float64(now.UnixNano()-max(begin, flow.From.UnixNano()))/1e9)
	}
	var total models.FlowCounts
	begin := now.UnixNano()
	for _, each := range known {
		source := Source{Origin: origin(each.SourceKey), LastSeen: timeOf(each.LastSeen), LastRefused: timeOf(each.RefusedAt)}
		source.Series, source.Selector = make([]int64, (minutes+step-1)/step), selectorOf(each, known, origin)
		var counts models.FlowCounts
		for _, row := range counted[each.SourceKey] {
			counts.Add(row.FlowCounts)
			source.Series[min(int(row.Step), len(source.Series)-1)] += row.Lines
		}
		if source.Figures = figuresOf(counts, secondsSince(each.FirstSeen)); grant.Allows(access.Write) {
			source.Refusal = each.Refusal
		}
		total.Add(counts)
		flow.Sources, begin = append(flow.Sources, source), min(begin, each.FirstSeen)
	}
	slices.SortStableFunc(flow.Sources, func(a, b Source) int { return cmp.Compare(b.Lines, a.Lines) })
	flow.Figures = figuresOf(total, secondsSince(begin))
	return flow, nil
}

type stepCounts struct {
	models.SourceKey
	Step int64
	models.FlowCounts
}

func (s *Service) count(ctx context.Context, tableID, first, step int64) (map[models.SourceKey][]stepCounts, error) {
	var rows []stepCounts
	err := s.cfg.Meta.Read(ctx).Raw(`SELECT table_id, via, kind, sender, (minute - ?) / ? AS step, sum(lines) AS lines, sum(bytes) AS bytes,
			sum(dropped) AS dropped, sum(timed) AS timed, sum(delay_total) AS delay_total, max(delay_max) AS delay_max,
			sum(unreadable) AS unreadable, sum(too_large) AS too_large, sum(expired) AS expired, sum(over_quota) AS over_quota,
			sum(refused_invalid) AS refused_invalid, sum(refused_quota) AS refused_quota, sum(refused_busy) AS refused_busy
		FROM flow_minutes WHERE table_id = ? AND minute >= ? GROUP BY via, kind, sender, step`, first, step, tableID, first).Scan(&rows).Error
	bySource := map[models.SourceKey][]stepCounts{}
	for _, row := range rows {
		bySource[row.SourceKey] = append(bySource[row.SourceKey], row)
	}
	return bySource, err
}

func figuresOf(c models.FlowCounts, seconds float64) Figures {
	figures := Figures{
		Lines: c.Lines, Bytes: c.Bytes, LinesPerSecond: float64(c.Lines) / seconds, BytesPerSecond: float64(c.Bytes) / seconds,
		Dropped: c.Dropped,
		Rejected: map[string]int64{
			string(models.Unreadable): c.Unreadable, string(models.TooLarge): c.TooLarge, string(models.Expired): c.Expired, string(models.OverQuota): c.OverQuota,
		},
		Refused: map[string]int64{"invalid": c.RefusedInvalid, string(models.OverQuota): c.RefusedQuota, "unavailable": c.RefusedBusy},
	}
	if c.Timed > 0 {
		figures.Delay = &Delay{Mean: c.DelayTotal / float64(c.Timed), Max: c.DelayMax}
	}
	return figures
}
