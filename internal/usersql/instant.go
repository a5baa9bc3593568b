package usersql

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/AfterShip/clickhouse-sql-parser/parser"

	"github.com/logbay/logbay/internal/logdb"
)

const day = 24 * time.Hour

// instant is a constant time. unit is what adding 1 to it adds, and is empty where that is not certain.
type instant struct {
	time.Time
	unit string
}

// clock is the value of a function that reads the clock, as SQL too. Taking it from
// the request's own clock keeps it in step with the range, and with what narrow skips.
func (r *rewriting) clock(call *parser.FunctionExpr) (at instant, sql string) {
	now, arguments := r.Now.UTC(), call.Params.Items.Items
	switch name := strings.ToLower(call.Name.Name); {
	case len(arguments) > 0:
	case name == "now" || name == "current_timestamp":
		return instant{now.Truncate(time.Second), "SECOND"}, fmt.Sprintf("toDateTime(%d)", now.Unix())
	case name == "now64":
		return instant{Time: now.Truncate(time.Millisecond)}, fmt.Sprintf("fromUnixTimestamp64Milli(toInt64(%d))", now.UnixMilli())
	case name == "yesterday":
		now = now.Add(-day)
		fallthrough
	case name == "today" || name == "current_date":
		return instant{now.Truncate(day), "DAY"}, "toDate(" + logdb.Quote(now.Format(time.DateOnly)) + ")"
	}
	return instant{}, ""
}

// instant works out the usual ways to write a time, as ClickHouse does in UTC. Beyond these years its types wrap around.
func (r *rewriting) instant(node parser.Expr) (at instant, known bool) {
	switch node := bare(node).(type) {
	case *parser.StringLiteral:
		for _, layout := range []string{time.DateOnly, time.DateTime, "2006-01-02T15:04:05", time.RFC3339} {
			if parsed, err := time.Parse(layout, textOf(node)); err == nil {
				at.Time = parsed.UTC()
			}
		}
	case *parser.FunctionExpr:
		at = r.instantOfCall(node)
	case *parser.BinaryOperation:
		if sign := map[parser.TokenKind]int{"+": 1, "-": -1}[node.Operation]; sign != 0 {
			at, _ = r.instant(node.LeftExpr)
			count, unit := lengthOf(node.RightExpr, at.unit)
			at = at.plus(sign*count, unit)
		}
	}
	if at.Year() <= 1970 || at.Year() > 2105 {
		return instant{}, false
	}
	return at, true
}

func (r *rewriting) instantOfCall(call *parser.FunctionExpr) instant {
	name, arguments := strings.ToLower(call.Name.Name), call.Params.Items.Items
	if len(arguments) == 0 {
		at, _ := r.clock(call)
		return at
	}
	if zone, ok := bare(arguments[len(arguments)-1]).(*parser.StringLiteral); ok && len(arguments) > 1 && zone.Literal == "UTC" {
		arguments = arguments[:len(arguments)-1]
	}
	at, _ := r.instant(arguments[0])
	if text, ok := bare(arguments[0]).(*parser.StringLiteral); ok && roundsDownTo(call) == day && len(text.Literal) > len(time.DateOnly) {
		return instant{} // toDate may pass over an offset
	}
	switch step := roundsDownTo(call); {
	case len(arguments) == 1 && (name == "todate" || name == "date"):
		return instant{at.Truncate(step), "DAY"}
	case len(arguments) == 1 && step > 0:
		return instant{at.Truncate(step), "SECOND"}
	case len(arguments) == 1 && name == "parsedatetimebesteffort":
		return instant{at.Truncate(time.Second), "SECOND"}
	case len(arguments) != 2:
	case name == "todatetime64":
		if digits, ok := integerOf(arguments[1]); ok && digits >= 0 && digits <= 9 {
			return instant{Time: at.Truncate(time.Duration(math.Pow10(9 - digits)))}
		}
	case strings.HasPrefix(name, "subtract"):
		count, unit := lengthOf(arguments[1], unitOf(name[len("subtract"):]))
		return at.plus(-count, unit)
	case strings.HasPrefix(name, "add"):
		return at.plus(lengthOf(arguments[1], unitOf(name[len("add"):])))
	}
	return instant{}
}

// lengthOf reads an interval, or a plain number of some unit. The unit is empty for anything else.
func lengthOf(node parser.Expr, plainUnit string) (count int, unit string) {
	switch length := bare(node).(type) {
	case *parser.IntervalExpr:
		node, unit = length.Expr, unitOf(length.Unit.Name)
	case *parser.FunctionExpr:
		if name, ok := strings.CutPrefix(strings.ToLower(length.Name.Name), "tointerval"); ok && len(length.Params.Items.Items) == 1 {
			node, unit = length.Params.Items.Items[0], unitOf(name)
		}
	default:
		unit = plainUnit
	}
	count, ok := integerOf(node)
	return count, when(ok, unit)
}

func integerOf(node parser.Expr) (int, bool) {
	if number, ok := bare(node).(*parser.NumberLiteral); ok {
		value, err := strconv.ParseInt(number.Literal, 10, 32)
		return int(value), err == nil
	}
	return 0, false
}

func (at instant) plus(count int, unit string) instant {
	length := map[string]time.Duration{"SECOND": time.Second, "MINUTE": time.Minute, "HOUR": time.Hour, "DAY": day, "WEEK": 7 * day}[unit]
	months := map[string]int{"MONTH": 1, "QUARTER": 3, "YEAR": 12}[unit]
	if length > 0 && length < day && at.unit == "DAY" { // a date becomes a time
		at.unit = "SECOND"
	}
	switch {
	case at.IsZero():
	case length > 0 && time.Duration(max(count, -count)) < 200*365*day/length:
		return instant{at.Add(time.Duration(count) * length), at.unit}
	case months > 0 && max(count, -count) < 2400:
		moved := at.AddDate(0, count*months, 0)
		if moved.Day() != at.Day() { // past the month's end, where ClickHouse stops
			moved = moved.AddDate(0, 0, -moved.Day())
		}
		return instant{moved, at.unit}
	}
	return instant{}
}
