package alerting

import (
	"cmp"
	"math"
	"slices"
)

// observation is a rule's values in one window.
type observation struct {
	end int64
	// readings are of the groups that have lines, the worst first.
	readings []reading
	// otherwise is the value of any other group, unless capped says that some with lines were left out.
	otherwise *float64
	capped    bool
	// worstLeftOut, if it is known, bounds the values of those.
	worstLeftOut *float64
}

// reading is a group's value, which is nil if there is no data.
type reading struct {
	fingerprint string
	by          []string
	value       *float64
}

func (o observation) byFingerprint() map[string]reading {
	index := make(map[string]reading, len(o.readings))
	for _, each := range o.readings {
		index[each.fingerprint] = each
	}
	return index
}

// combine makes a ratio of two queries' values, or a change from an earlier window's.
func (o observer) combine(own, other observation) observation {
	// A table that was not there yet says nothing of what is usual.
	unborn := len(other.readings) == 0 && other.end-o.window < o.table.since
	// Nor can the window in which it was made be compared with a whole one.
	unborn = unborn || o.spansBirth(other.end) || o.spansBirth(own.end)
	compare := func(value, base *float64) *float64 {
		switch {
		case value == nil || base == nil || o.Kind == Change && unborn:
			return nil
		case o.Kind == Ratio:
			return quotient(*value, *base)
		case *base == 0 && o.metric.Field.Name == "":
			return new(100 * *value) // lines where there were none are a rise, measured as if from one
		default:
			return quotient(100*(*value-*base), math.Abs(*base))
		}
	}
	both := observation{end: own.end, otherwise: compare(own.otherwise, other.otherwise), capped: own.capped || other.capped}
	bases := other.byFingerprint()
	for _, each := range own.readings {
		if base, found := bases[each.fingerprint]; found {
			each.value = compare(each.value, base.value)
		} else if each.value = compare(each.value, other.otherwise); other.capped {
			continue
		}
		both.readings = append(both.readings, each)
		delete(bases, each.fingerprint)
	}
	for _, base := range bases {
		if base.value = compare(own.otherwise, base.value); !own.capped {
			both.readings = append(both.readings, base)
		}
	}
	slices.SortFunc(both.readings, o.worseFirst)
	return both
}

func quotient(dividend, divisor float64) *float64 {
	if result := dividend / divisor; !math.IsNaN(result) && !math.IsInf(result, 0) {
		return &result
	}
	return nil
}

func (p *plan) worseFirst(a, b reading) int {
	return cmp.Or(cmp.Compare(p.badness(b.value), p.badness(a.value)), slices.Compare(a.by, b.by))
}

// badness orders values: the larger it is, the further a value lies toward firing.
func (p *plan) badness(value *float64) float64 {
	switch {
	case value == nil:
		return math.Inf(-1)
	case p.firesLow():
		return -*value
	default:
		return *value
	}
}
