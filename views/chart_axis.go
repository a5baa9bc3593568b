package views

import "math"

// largestOnAxis keeps the axis' arithmetic finite. A value beyond it is drawn at the edge.
const largestOnAxis = 1e300

// valueAxis runs between round numbers, and takes in 0.
type valueAxis struct{ bottom, top float64 }

func newValueAxis(values []float64) valueAxis {
	var low, high float64
	whole := true
	for _, value := range values {
		low, high, whole = min(low, value), max(high, value), whole && value == math.Trunc(value)
	}
	if low == 0 && high == 0 {
		high = 1
	}
	return valueAxis{bottom: -roundSize(-low, whole), top: roundSize(high, whole)}
}

// roundSize is axisTop for a size of any magnitude.
func roundSize(size float64, whole bool) float64 {
	switch {
	case size == 0:
		return 0
	case whole && size <= 100:
		return float64(axisTop(uint64(size)))
	}
	size = min(max(size, 1/largestOnAxis), largestOnAxis)
	unit := math.Pow(10, math.Floor(math.Log10(size))-1)
	return roundTo(float64(axisTop(uint64(math.Ceil(roundTo(size/unit, 12)))))*unit, 3)
}

// y is how far down the plot a value lies, in percent.
func (a valueAxis) y(value float64) float64 {
	return 100 * (a.top - min(max(value, a.bottom), a.top)) / (a.top - a.bottom)
}

func (a valueAxis) ticks(unit Unit) []axisTick {
	const leastApart = 12
	ticks := []axisTick{{at: a.y(0), label: "0"}}
	for _, end := range []float64{a.top, a.bottom} {
		for _, value := range []float64{end / 2, end} {
			if math.Abs(a.y(value)-a.y(0)) >= leastApart {
				ticks = append(ticks, axisTick{at: a.y(value), label: unit.format(value, true)})
			}
		}
	}
	return ticks
}
