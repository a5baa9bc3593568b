package contrast

import "slices"

const (
	// leastSpikeEvidence is above evidenceNeeded for the spans of a hundred bars, which overlap.
	leastSpikeEvidence = 26
	leastRise          = 1.25
	// medianChiSquared is that of one degree of freedom.
	medianChiSquared = 0.455
)

// Bar is a number of events, and the time or the number of lines in which they were counted.
type Bar struct{ Events, Exposure float64 }

// Spike is the bars from First to Last, with the evidence that their rate is not that of the others.
type Spike struct {
	First, Last int
	Evidence    float64
}

// FindSpike returns the run of bars whose rate rises most surely above the rest, if any does more than the bars usually vary.
func FindSpike(bars []Bar) (best Spike, found bool) {
	var all Bar
	for _, bar := range bars {
		all = all.plus(bar)
	}
	noise := unevenness(bars)
	for first := range bars {
		var inside Bar
		for last := first; last < len(bars); last++ {
			inside = inside.plus(bars[last])
			outside := Bar{all.Events - inside.Events, all.Exposure - inside.Exposure}
			if inside.Exposure > outside.Exposure {
				break
			}
			if bars[first].Events == 0 || inside.Exposure == 0 || inside.rate() < leastRise*outside.rate() {
				continue
			}
			if evidence := RateEvidence(inside.Events, inside.Exposure, outside.Events, outside.Exposure) / noise; evidence > best.Evidence {
				best = Spike{first, last, evidence}
			}
		}
	}
	return best, best.Evidence >= leastSpikeEvidence
}

func (b Bar) plus(other Bar) Bar { return Bar{b.Events + other.Events, b.Exposure + other.Exposure} }

func (b Bar) rate() float64 { return b.Events / b.Exposure }

// unevenness is how many times more the bars vary than independent events would. Medians keep a spike out of it.
func unevenness(bars []Bar) float64 {
	var rates, deviations []float64
	for _, bar := range bars {
		if bar.Exposure > 0 {
			rates = append(rates, bar.rate())
		}
	}
	usual := median(rates)
	for _, bar := range bars {
		if expected := usual * bar.Exposure; expected > 0 {
			deviations = append(deviations, (bar.Events-expected)*(bar.Events-expected)/expected)
		}
	}
	return max(1, median(deviations)/medianChiSquared)
}

// median sorts its values.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)/2]
}
