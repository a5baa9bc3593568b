package query

import (
	"fmt"
	"strings"

	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/syntax"
)

// Inquiry asks for a few telling lines from each of some groups of a Measurement.
type Inquiry struct {
	By     []syntax.Field
	Groups [][]string
	Lines  int
	// Metric chooses them: the newest lines or, if it is one of numbers, those with the largest, or with SmallestFirst the smallest.
	Metric        Metric
	SmallestFirst bool
}

// Witnesses are the chosen lines of one group.
type Witnesses struct {
	By  []string
	IDs []uint64
}

// Witnesses answers an Inquiry, with a row for each of its groups that has lines.
func (s Selection) Witnesses(inquiry Inquiry) Statement[Witnesses] {
	in := &inputs{branches: s.touched()}
	list, keys := in.textKeys(inquiry.By)
	rank := "-" + eventNanos
	if inquiry.Metric.NeedsNumbers() {
		if rank = in.number(inquiry.Metric.Field); !inquiry.SmallestFirst {
			rank = "-" + rank
		}
		rank = "ifNull(" + rank + ", inf)"
	}
	list = append(list, fmt.Sprintf("arrayMap(x -> toUInt64(-x.2), groupArraySorted(%d)((%s, -%s)))", inquiry.Lines, rank, in.same(arrivalNanos)))
	wanted := "count() > 0"
	if len(keys) > 0 {
		groups := make([]string, len(inquiry.Groups))
		for i, group := range inquiry.Groups {
			groups[i] = "(" + logdb.QuoteAll(group) + ")"
		}
		wanted = "(" + strings.Join(keys, ", ") + ") IN (" + strings.Join(groups, ", ") + ")"
	}
	sql := "SELECT " + strings.Join(list, ", ") + in.from(s) + groupBy(keys) + " HAVING " + wanted
	return Statement[Witnesses]{sql, func(row logdb.Scanner) (Witnesses, error) {
		found := Witnesses{By: make([]string, len(keys))}
		err := row.Scan(append(pointersTo(found.By), &found.IDs)...)
		return found, err
	}}
}

// Among narrows the selection to the lines with those ids, of which there must be some.
func (s Selection) Among(ids []uint64) Selection {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = fmt.Sprint(id)
	}
	return s.narrowed("_id IN (" + strings.Join(texts, ", ") + ")")
}
