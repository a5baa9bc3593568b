package views

import (
	"math"
	"strings"
)

// Unit is a models.PanelMetric's.
type Unit string

// scaleStep is a larger unit, and its size in the smallest.
type scaleStep struct {
	name string
	size float64
}

// scale has the steps in which the unit is written, and its own size in the first.
func (u Unit) scale() (steps []scaleStep, size float64) {
	times := []scaleStep{{"ns", 1}, {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}, {"min", 60e9}, {"h", 3600e9}, {"d", 86400e9}}
	switch u {
	case "bytes":
		return []scaleStep{{"B", 1}, {"kB", 1e3}, {"MB", 1e6}, {"GB", 1e9}, {"TB", 1e12}, {"PB", 1e15}}, 1
	case "bits":
		return []scaleStep{{"bit", 1}, {"kbit", 1e3}, {"Mbit", 1e6}, {"Gbit", 1e9}, {"Tbit", 1e12}}, 1
	case "ns", "us", "ms", "s":
		return times, map[Unit]float64{"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9}[u]
	}
	return nil, 1
}

// format writes a number to be read, or short enough for an axis.
func (u Unit) format(number float64, short bool) string {
	write := plainNumber
	if short {
		write = func(number float64) string { return shortNumber(number, 3) }
	}
	switch steps, size := u.scale(); {
	case u == "" || u == "none":
		return write(number)
	case u == "ratio":
		return plainNumber(roundTo(100*number, 3)) + "%"
	case u == "percent":
		return plainNumber(roundTo(number, 3)) + "%"
	case steps == nil && short:
		return write(number)
	case steps == nil:
		return write(number) + " " + string(u)
	case number == 0:
		return "0"
	default:
		step := steps[0]
		for _, larger := range steps {
			if math.Abs(roundTo(number*size, 3)) >= larger.size {
				step = larger
			}
		}
		return shortNumber(number*size/step.size, 3) + " " + step.name
	}
}

// exact writes all of a number, in the unit that it was measured in.
func (u Unit) exact(number float64) string {
	if u == "ratio" || u == "percent" || u == "none" {
		return u.format(number, false)
	}
	return strings.TrimSpace(plainNumber(number) + " " + string(u))
}

// changeText says how a number compares with an earlier one.
func changeText(now, earlier *float64) string {
	switch {
	case now == nil || earlier == nil:
		return ""
	case *now == *earlier:
		return "±0%"
	case *earlier == 0:
		return "from 0"
	}
	change := 100 * (*now - *earlier) / math.Abs(*earlier)
	return map[bool]string{true: "▲ ", false: "▼ "}[change > 0] + shortNumber(math.Abs(change), 2) + "%"
}
