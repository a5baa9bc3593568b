package query

import (
	"fmt"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
)

// Place is a partition of a generation, each by its name in ClickHouse.
type Place struct{ Generation, Partition string }

// DomainLines counts a domain's lines in one Place.
type DomainLines struct {
	Place
	Domain string
	Lines  uint64
}

// ExpiredIn counts those of the selected lines that another retention would not keep.
func (s Selection) ExpiredIn(other *catalog.Table, now time.Time) Statement[DomainLines] {
	var selects []string
	for _, b := range s.touched() {
		selects = append(selects, fmt.Sprintf("SELECT %s, _partition_id, toString(%s) AS owner, count()%s GROUP BY _partition_id, owner",
			logdb.Quote(b.generation.Name), b.core(record.Domain), s.from(b, other.Expired(now))))
	}
	return Statement[DomainLines]{strings.Join(selects, " UNION ALL "), func(row logdb.Scanner) (lines DomainLines, err error) {
		err = row.Scan(&lines.Generation, &lines.Partition, &lines.Domain, &lines.Lines)
		return lines, err
	}}
}

// IDs lists the lowest _ids of the selected lines that lie above one, in order.
func (s Selection) IDs(above int64, limit int) Statement[int64] {
	sql := fmt.Sprintf("SELECT toInt64(_id) FROM (%s) ORDER BY _id LIMIT %d", s.narrowed(fmt.Sprintf("_id > %d", above)).union("_id"), limit)
	return Statement[int64]{sql, func(row logdb.Scanner) (id int64, err error) {
		err = row.Scan(&id)
		return id, err
	}}
}

// Tally is one row: how many lines are selected, and the shortest range that holds them.
func (s Selection) Tally() Statement[catalog.Extent] {
	sql := "SELECT toFloat64(count()), min(t), if(count() > 0, max(t) + 1, 0) FROM (" + s.union("toUnixTimestamp64Nano(timestamp) AS t") + ")"
	return Statement[catalog.Extent]{sql, func(row logdb.Scanner) (extent catalog.Extent, err error) {
		err = row.Scan(&extent.Lines, &extent.Range.From, &extent.Range.To)
		return extent, err
	}}
}
