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
