package query

import (
	"fmt"
	"strings"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
)

// Bounds is one row: the shortest range that holds the selected lines, or an Empty one.
func (s Selection) Bounds() Statement[catalog.Range] {
	sql := "SELECT min(t), if(count() > 0, max(t) + 1, 0) FROM (" + s.union(eventNanos+" AS t") + ")"
	return Statement[catalog.Range]{sql, func(row logdb.Scanner) (r catalog.Range, err error) {
		err = row.Scan(&r.From, &r.To)
		return r, err
	}}
}

// FirstOfLast is one row: the lowest _id among the last so many lines to arrive, or 0 if there is no line.
func (s Selection) FirstOfLast(lines int) Statement[int64] {
	sql := fmt.Sprintf("SELECT toInt64(min(_id)) FROM (SELECT _id FROM (%s) ORDER BY _id DESC LIMIT %d)", s.union("_id"), lines)
	return Statement[int64]{sql, func(row logdb.Scanner) (id int64, err error) {
		err = row.Scan(&id)
		return id, err
	}}
}

// union selects the same list from each branch.
func (s Selection) union(list string) string {
	var selects []string
	for _, b := range s.touched() {
		selects = append(selects, "SELECT "+list+s.from(b, always))
	}
	return strings.Join(selects, " UNION ALL ")
}
