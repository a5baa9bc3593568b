package query

import (
	"fmt"
	"strings"

	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
)

// Position is a line's place among those of all tables.
type Position struct {
	Time    int64
	ID      uint64
	TableID int64
}

// Line is a row, and the table that it came from.
type Line struct {
	record.Row
	TableID int64
}

// Position is the line's.
func (l Line) Position() Position { return Position{l.Time, l.ID, l.TableID} }

// Page says which of a selection's lines to read.
type Page struct {
	OldestFirst bool
	// ByArrival orders by _id alone. It does not go with After.
	ByArrival bool
	// After, if set, is the line before the first that is wanted.
	After *Position
	Limit int
	// OnlyCore leaves out the custom fields.
	OnlyCore bool
}

// Rows reads whole lines in order. It sorts all that match, so callers keep the range small.
func (s Selection) Rows(page Page) Lines {
	touched := s.touched()
	var shape rowShape
	if !page.OnlyCore {
		shape = newRowShape(touched)
	}
	selects := make([]string, len(touched))
	for i, b := range touched {
		selects[i] = "SELECT " + shape.list(b) + s.from(b, page.after(b)) + page.order()
	}
	sql := selects[0]
	if len(selects) > 1 {
		sql = "SELECT * FROM ((" + strings.Join(selects, ") UNION ALL (") + "))" + page.order("table_id")
	}
	return Lines{sql, shape}
}

func (p Page) order(last ...string) string {
	keys, direction := append([]string{record.Timestamp, record.ID}, last...), " DESC"
	if p.ByArrival {
		keys = keys[1:]
	}
	if p.OldestFirst {
		direction = " ASC"
	}
	return fmt.Sprintf(" ORDER BY %s%s LIMIT %d", strings.Join(keys, direction+", "), direction, p.Limit)
}

func (p Page) after(b branch) string {
	if p.After == nil {
		return always
	}
	beyond, laterTable := "<", b.table.ID < p.After.TableID
	if p.OldestFirst {
		beyond, laterTable = ">", b.table.ID > p.After.TableID
	}
	idBeyond := beyond
	if laterTable { // an _id is unique only in its table
		idBeyond += "="
	}
	return fmt.Sprintf("(timestamp %s %s OR timestamp = %[2]s AND _id %s %d)", beyond, logdb.Time(p.After.Time), idBeyond, p.After.ID)
}
