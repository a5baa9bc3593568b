package bench

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strings"
	"time"
)

const (
	searchPagePath = tablePage + "/search"
	// weekRounds are few, as each counts a week of lines.
	weekRounds = 3
	rowsTarget = 300 * time.Millisecond
)

// hourTimes are in seconds.
type hourTimes struct {
	typical, p90, p99 float64
	slowest           string
}

// question takes the class's value from the lines at a time, which must be in the window.
func (g growth) question(c class, w window, at time.Time) (question, error) {
	q := question{class: c, window: w}
	if c.sample == "" {
		return q, nil
	}
	const looked = 500
	number := func(t time.Time) int {
		return int(float64(g.GrowthLines) * (1 - g.lines.End.Sub(t).Seconds()/week.Seconds()))
	}
	first := number(at) + 2
	match := regexp.MustCompile(c.sample).FindSubmatch(g.lines.Append(nil, first, min(first+looked, number(w.to)-1)))
	if match == nil {
		return q, fmt.Errorf("an hour has no value for the class %q; raise --growth-lines", c.name)
	}
	q.value = string(match[1])
	return q, nil
}

// searchHours asks every class over random hours of the lines so far. Nothing is warmed up.
func (g growth) searchHours(ctx context.Context, lines int) (hourTimes, error) {
	dice, oldest := rand.New(rand.NewPCG(g.Seed, uint64(lines))), g.lines.TimeOf(0)
	room := g.lines.TimeOf(lines).Sub(oldest) - time.Hour
	var all []float64
	byClass := map[string][]float64{}
	for range g.GrowthPasses {
		for _, c := range shapeNamed(g.Shape).classes {
			from := oldest.Add(time.Duration(dice.Int64N(int64(room)))).Truncate(time.Second)
			q, err := g.question(c, window{from, from.Add(time.Hour)}, from)
			if err != nil {
				return hourTimes{}, err
			}
			found, err := g.server.ask(ctx, q)
			if err == nil {
				err = q.check(found)
			}
			if err != nil {
				return hourTimes{}, fmt.Errorf("%s: %w", c.name, err)
			}
			all, byClass[c.name] = append(all, found.took.Seconds()), append(byClass[c.name], found.took.Seconds())
		}
	}
	times, worst := hourTimes{typical: 1, p90: percentile(all, 0.9), p99: percentile(all, 0.99)}, 0.0
	for name, each := range byClass {
		middle := median(each)
		if times.typical *= math.Pow(middle, 1/float64(len(byClass))); middle > worst {
			worst, times.slowest = middle, fmt.Sprintf("%s, %s ms", name, milliseconds(middle))
		}
	}
	return times, nil
}

// measureWeek asks for the search page as its script does. The ids are from the last hour.
func (g growth) measureWeek(ctx context.Context) error {
	rows := []row{cells("class", "newest rows, ms", "with the histogram, ms")}
	var slowest time.Duration
	var late []string
	for _, c := range shapeNamed(g.Shape).classes {
		if c.metric != "" {
			continue
		}
		var rowTimes, wholeTimes []time.Duration
		for round := range weekRounds {
			to := g.lines.End.Add(-shift * time.Duration(round))
			q, err := g.question(c, window{to.Add(-week), to}, g.lines.End.Add(-sampleAge(round)))
			if err != nil {
				return err
			}
			first, whole, err := g.server.openSearch(ctx, q)
			if err != nil {
				return fmt.Errorf("%s over 7 days: %w", c.name, err)
			}
			rowTimes, wholeTimes = append(rowTimes, first), append(wholeTimes, whole)
		}
		first := median(rowTimes)
		if slowest = max(slowest, first); first >= rowsTarget {
			late = append(late, c.name)
		}
		rows = append(rows, cells(c.name, milliseconds(first.Seconds()), milliseconds(median(wholeTimes).Seconds())))
		g.progress.Print(rows[len(rows)-1].ours)
	}
	g.writeTable("The search page over 7 days", rows)
	reached := milliseconds(slowest.Seconds()) + " ms"
	if len(late) > 0 {
		reached += "; late: " + strings.Join(late, ", ")
	}
	g.addTarget("newest rows of a 7-day search, slowest class", fmt.Sprintf("under %d ms", rowsTarget.Milliseconds()), reached, len(late) == 0)
	return nil
}

// openSearch times the page's first answer, and that together with the count, if the page asks for it afterwards.
func (l *logbay) openSearch(ctx context.Context, q question) (first, whole time.Duration, err error) {
	r := request{method: http.MethodGet, path: searchPagePath, token: l.session, query: q.parameters()}
	r.query.Set("q", q.with(q.query))
	r.query.Set("fragment", "true")
	started := time.Now()
	page, err := l.do(ctx, r)
	if first, whole = time.Since(started), time.Since(started); err != nil {
		return 0, 0, err
	}
	if !bytes.Contains(page, []byte(`<tr class="line`)) {
		return 0, 0, fmt.Errorf("%w: the page has no rows", errVoid)
	}
	if ticket := regexp.MustCompile(`data-counting="(\w*)"`).FindSubmatch(page); ticket != nil {
		r.query.Set("part", "count")
		r.query.Set("counting", string(ticket[1]))
		page, err = l.do(ctx, r)
		whole = time.Since(started)
	}
	if err == nil && !bytes.Contains(page, []byte(`id="search-total"`)) {
		err = fmt.Errorf("%w: the page has no total", errVoid)
	}
	return first, whole, err
}
