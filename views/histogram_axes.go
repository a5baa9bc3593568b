package views

import (
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// axisTick is a label at a percentage of the plot's width or height.
type axisTick struct {
	at    float64
	label string
}

// axisTop is a round number, no less than tallest, whose half is a whole number too.
func axisTop(tallest uint64) uint64 {
	if tallest <= 10 {
		return max(tallest+tallest%2, 2)
	}
	for scale := uint64(1); ; scale *= 10 {
		for _, round := range []uint64{12, 16, 20, 24, 30, 40, 50, 60, 80, 100} {
			if round*scale >= tallest {
				return round * scale
			}
		}
	}
}

func countTicks(top uint64) []axisTick {
	short := func(count uint64) string {
		return strings.ReplaceAll(humanize.SIWithDigits(float64(count), 1, ""), " ", "")
	}
	return []axisTick{{0, short(top)}, {50, short(top / 2)}, {100, "0"}}
}

// tickStep is a distance between times on the axis: a duration on the clock, or days or months on the calendar.
type tickStep struct {
	clock        time.Duration
	days, months int
}

func (s tickStep) about() time.Duration {
	return s.clock + time.Duration(s.days+30*s.months)*24*time.Hour
}

// tickStepFor gives at most a dozen ticks. The style sheet thins them where the chart is narrow.
func tickStepFor(length time.Duration) tickStep {
	var steps []tickStep
	for _, unit := range []struct {
		size   time.Duration
		counts []int
	}{
		{time.Millisecond, []int{1, 2, 5, 10, 20, 50, 100, 200, 500}},
		{time.Second, []int{1, 2, 5, 10, 15, 30}},
		{time.Minute, []int{1, 2, 5, 10, 15, 30}},
		{time.Hour, []int{1, 2, 3, 6, 12}},
	} {
		for _, count := range unit.counts {
			steps = append(steps, tickStep{clock: time.Duration(count) * unit.size})
		}
	}
	steps = append(steps, tickStep{days: 1}, tickStep{days: 2}, tickStep{days: 4}, tickStep{days: 7}, tickStep{days: 14})
	for _, months := range []int{1, 2, 3, 6, 12, 24, 60, 120} {
		steps = append(steps, tickStep{months: months})
	}
	for _, step := range steps {
		if length/step.about() <= 12 {
			return step
		}
	}
	return tickStep{months: 600}
}

// nth counts steps from the last round time before origin. It counts on the wall clock,
// so that ticks stay round in zones such as +05:45 and across a change to daylight saving.
func (s tickStep) nth(origin time.Time, n int) time.Time {
	year, month, day := origin.Date()
	switch {
	case s.months > 0:
		return time.Date(year, time.Month(1+n*s.months+(int(month)-1)/s.months*s.months), 1, 0, 0, 0, 0, origin.Location())
	case s.days > 0:
		return time.Date(year, month, day+n*s.days, 0, 0, 0, 0, origin.Location())
	}
	_, offset := origin.Zone()
	shift := time.Duration(offset) * time.Second
	t := origin.Add(shift).Truncate(s.clock).Add(time.Duration(n) * s.clock).UTC()
	if s.clock <= time.Hour { // such steps stay round anyway, and must go through a repeated hour twice
		return t.Add(-shift).In(origin.Location())
	}
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), 0, 0, 0, origin.Location())
}

func (s tickStep) label(t time.Time) string {
	switch {
	case s.months >= 12:
		return t.Format("2006")
	case s.months > 0:
		return t.Format("Jan 2006")
	case s.days > 0, s.clock >= time.Minute && t.Hour()+t.Minute() == 0:
		return t.Format("Jan 2")
	case s.clock >= time.Minute:
		return t.Format("15:04")
	case s.clock >= time.Second:
		return t.Format("15:04:05")
	}
	return t.Format(":05.000")
}

func (h histogram) timeTicks() []axisTick {
	// A label is centred on its tick, so one at the very edge would be cut.
	const margin = 2
	step := tickStepFor(h.to.Sub(h.from))
	var ticks []axisTick
	for n := 0; ; n++ {
		t := step.nth(h.from, n)
		if !t.Before(h.to) {
			return ticks
		}
		if x := h.x(t); x >= 0 && x <= 100-margin {
			ticks = append(ticks, axisTick{x, step.label(t)})
		}
	}
}
