package query

import (
	"fmt"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/syntax"
)

// A line's two times, as Int64s.
const (
	eventNanos   = "toUnixTimestamp64Nano(timestamp)"
	arrivalNanos = "toInt64(_id)"
)

// Windows are Count stretches of time, each of one Length, whose ends lie a Step apart. They may overlap.
type Windows struct {
	FirstEnd     time.Time
	Length, Step time.Duration
	Count        int
	// ByEventTime places lines by their timestamp, and not by their arrival.
	// A window then holds only those that arrived before Delay had passed since its end.
	ByEventTime bool
	Delay       time.Duration
}

// End is that of the window with a number, counted from 0.
func (w Windows) End(number int) time.Time { return w.FirstEnd.Add(time.Duration(number) * w.Step) }

// Measurement is a metric, by fields, in each of some windows.
type Measurement struct {
	Windows
	Metric Metric
	By     []syntax.Field
	// Groups bounds those of one window. The ones with the largest values are kept, unless SmallestFirst is set.
	Groups        int
	SmallestFirst bool
	// Limit bounds the rows of all windows together.
	Limit int
}

// Measured is a group that has lines in a window.
type Measured struct {
	Window int
	// By holds each field's text, which is empty if it has none.
	By []string
	// Value is nil if the metric has no data.
	Value *float64
}

// Measure is Aggregate for windows, in their order. The selection must reach from the first one's start to the last one's end.
// Lines are read once: those that share their windows are summed up together, and each window merges such sums.
func (s Selection) Measure(m Measurement) Statement[Measured] {
	in := &inputs{branches: s.touched()}
	named, keys := in.textKeys(m.By)
	var sql string
	if m.Count == 1 {
		list := append(append([]string{"toUInt32(0) AS w"}, named...), m.Metric.sql(in, directly)+" AS v")
		sql = "SELECT " + strings.Join(list, ", ") + in.from(s) + groupBy(keys) + " HAVING count() > 0"
	} else {
		inner := append(m.numbersSQL(in), named...)
		merged := m.Metric.sql(in, func(function, parameters, arguments string) string {
			state := fmt.Sprint("s", len(inner))
			inner = append(inner, directly(function+"State", parameters, arguments)+" AS "+state)
			return directly(function+"Merge", parameters, state)
		})
		list := append(append([]string{"toUInt32(arrayJoin(range(low, high))) AS w"}, keys...), merged+" AS v")
		sql = "SELECT " + strings.Join(list, ", ") +
			" FROM (SELECT " + strings.Join(inner, ", ") + in.from(s) + groupBy(append([]string{"low", "high"}, keys...)) + ")" +
			groupBy(append([]string{"w"}, keys...))
	}
	if len(keys) > 0 || m.Count > 1 {
		order := "v DESC"
		if m.SmallestFirst {
			order = "v ASC"
		}
		sql += fmt.Sprintf(" ORDER BY %s LIMIT %d BY w LIMIT %d", strings.Join(append([]string{"w", order}, keys...), ", "), m.Groups, m.Limit)
	}
	return Statement[Measured]{sql, func(row logdb.Scanner) (Measured, error) {
		var window uint32
		measured := Measured{By: make([]string, len(keys))}
		err := row.Scan(append(append([]any{&window}, pointersTo(measured.By)...), &measured.Value)...)
		measured.Window, measured.Value = int(window), finite(measured.Value)
		return measured, err
	}}
}

// numbersSQL selects low and high: a line is in the windows from the first of these numbers to before the second.
func (w Windows) numbersSQL(in *inputs) []string {
	arrival := in.same(arrivalNanos)
	placed, seen := arrival, arrival
	if w.ByEventTime {
		placed, seen = eventNanos, fmt.Sprintf("greatest(%s, %s - %d)", eventNanos, arrival, w.Delay)
	}
	first := w.FirstEnd.UnixNano()
	return []string{
		fmt.Sprintf("intDiv(greatest(%s - toInt64(%d), -1) + %d, toInt64(%[3]d)) AS low", seen, first, w.Step),
		fmt.Sprintf("least(intDiv(%s - toInt64(%d), toInt64(%d)) + 1, %d) AS high", placed, first-int64(w.Length), w.Step, w.Count),
	}
}

func groupBy(keys []string) string {
	if len(keys) == 0 {
		return ""
	}
	return " GROUP BY " + strings.Join(keys, ", ")
}

func pointersTo(texts []string) []any {
	pointers := make([]any, len(texts))
	for i := range texts {
		pointers[i] = &texts[i]
	}
	return pointers
}
