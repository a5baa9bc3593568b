package cost

import (
	"time"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
)

const (
	// basisDays takes in a weekend.
	basisDays = 7
	// horizonDays is how far ahead the forecast looks for lines that are kept for ever.
	horizonDays = 365
)

// Forecast is where a table's size is heading, if lines keep coming as they have.
type Forecast struct {
	// BasisDays is how many whole days the daily figures are the mean of. With 0, they are today's so far.
	BasisDays      int   `json:"basis_days"`
	DailyLines     int64 `json:"daily_lines"`
	DailyBytes     int64 `json:"daily_bytes"`
	DailyDiskBytes int64 `json:"daily_disk_bytes"`
	// DiskBytes is the size at which the table levels off or, if it is Growing for ever, its size in a year.
	DiskBytes int64 `json:"disk_bytes"`
	Growing   bool  `json:"growing"`
	// CappedDays is about how many days the size cap leaves, if it and not the retention sets the size.
	CappedDays int `json:"capped_days,omitempty"`
}

// forecast takes a table's usage by domain, and is nil unless the table has been sent lines of late and holds some.
func forecast(table *catalog.Table, rows []usageRow, stored logdb.Partition, limit Bytes, now time.Time) *Forecast {
	basis := basisOf(rows, dayOf(now))
	var sent Amount
	var keptBytes float64 // the sum of each domain's bytes times its retention
	f := &Forecast{BasisDays: int(min(basis.last+1, dayOf(now)) - basis.first)}
	for _, row := range rows {
		if row.Day < basis.first || row.Day > basis.last || row.Lines <= 0 {
			continue
		}
		days := table.RetentionDays(row.Name) + 1 // a day is dropped once the whole of it has expired
		if days == 1 {
			days, f.Growing = horizonDays, true
		}
		sent.add(row.Amount)
		keptBytes += float64(row.Bytes) * float64(days)
	}
	if sent.Bytes <= 0 || stored.Lines == 0 {
		return nil
	}
	days := float64(max(1, f.BasisDays))
	diskPerByte := float64(stored.DiskBytes) / float64(stored.Lines) * float64(sent.Lines) / float64(sent.Bytes)
	f.DailyLines, f.DailyBytes = int64(float64(sent.Lines)/days), int64(float64(sent.Bytes)/days)
	f.DailyDiskBytes, f.DiskBytes = int64(float64(sent.Bytes)/days*diskPerByte), int64(keptBytes/days*diskPerByte)
	if f.Growing {
		f.DiskBytes += int64(stored.DiskBytes)
	}
	if limit > 0 && f.DiskBytes > int64(limit) {
		f.CappedDays = int(max(1, int64(limit)/max(1, f.DailyDiskBytes)))
		f.DiskBytes, f.Growing = max(int64(limit), f.DailyDiskBytes), false
	}
	return f
}

// basisOf is the last week without today, which is not over. For a newer table it starts with the first lines, and may be today.
func basisOf(rows []usageRow, today int64) period {
	first := today
	for _, row := range rows {
		if row.Lines > 0 && row.Day >= today-basisDays {
			first = min(first, row.Day)
		}
	}
	return period{first, max(first, today-1)}
}
