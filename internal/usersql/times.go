package usersql

import (
	"math"
	"strings"
	"time"

	"github.com/AfterShip/clickhouse-sql-parser/parser"

	"github.com/logbay/logbay/internal/record"
)

// Times is the time from From up to, but not including, To, in nanoseconds since 1970.
type Times struct{ From, To int64 }

// AnyTime holds every line.
func AnyTime() Times { return Times{0, math.MaxInt64} }

// narrow notes what a condition of the WHERE says of a table's times. The condition
// itself stays in the statement, so one that is not understood here only costs time.
func (r *rewriting) narrow(condition parser.Expr) {
	switch node := bare(condition).(type) {
	case *parser.BetweenClause:
		if !node.Not {
			r.bound(node.Expr, ">=", node.Between)
			r.bound(node.Expr, "<=", node.And)
		}
	case *parser.BinaryOperation:
		r.bound(node.LeftExpr, string(node.Operation), node.RightExpr)
		r.bound(node.RightExpr, strings.NewReplacer("<>", "<>", "<", ">", ">", "<").Replace(string(node.Operation)), node.LeftExpr)
	}
}

func (r *rewriting) bound(subject parser.Expr, operator string, limit parser.Expr) {
	step := time.Nanosecond
	if call, ok := bare(subject).(*parser.FunctionExpr); ok && len(call.Params.Items.Items) == 1 && roundsDownTo(call) > 0 {
		subject, step = call.Params.Items.Items[0], roundsDownTo(call)
	}
	column, ok := r.columnOf(bare(subject))
	if !ok || column.name != record.Timestamp || len(r.scope.items) == 0 {
		return
	}
	it := r.scope.items[0] // in a join, a name that several tables have means the first one's
	if column.of != nil {
		it = column.of
	}
	at, known := r.instant(limit)
	if !known || !it.filterable || it.reference == nil || !it.reference.table.HoldsLines() || !r.scope.holds(it) {
		return
	}
	times, start := &it.reference.times, at.Truncate(step)
	if operator == ">" || operator == ">=" || operator == "=" || operator == "==" {
		times.From = max(times.From, start.UnixNano())
	}
	if operator == "<" && start.Equal(at.Time) {
		times.To = min(times.To, start.UnixNano())
	} else if operator == "<" || operator == "<=" || operator == "=" || operator == "==" {
		times.To = min(times.To, start.Add(step).UnixNano())
	}
}

// roundsDownTo is the step to which a function of one argument rounds a time, or 0.
func roundsDownTo(call *parser.FunctionExpr) time.Duration {
	return map[string]time.Duration{
		"todate": day, "date": day, "tostartofday": day, "tostartofhour": time.Hour, "tostartofminute": time.Minute, "todatetime": time.Second,
	}[strings.ToLower(call.Name.Name)]
}
