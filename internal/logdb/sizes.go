package logdb

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Disk is the room on the disk that takes new lines.
type Disk struct{ Free, Total uint64 }

// Disk asks the server, whose disk may not be this machine's.
func (db *DB) Disk(ctx context.Context) (Disk, error) {
	disks, err := inspect(ctx, db, "SELECT min(free_space), min(total_space) FROM system.disks WHERE name = 'default' HAVING count() > 0",
		func(d *Disk) []any { return []any{&d.Free, &d.Total} })
	if err != nil || len(disks) == 0 {
		return Disk{}, err
	}
	return disks[0], nil
}

// Size is what one column or index takes on disk.
type Size struct {
	Name string
	// Type is an index's.
	Type  string
	Bytes uint64
}

// IndexSizes lists a table's skip indexes.
func (db *DB) IndexSizes(ctx context.Context, table string) ([]Size, error) {
	return inspect(ctx, db, `SELECT name, type, data_compressed_bytes + marks_bytes FROM system.data_skipping_indices
		WHERE database = currentDatabase() AND table = `+Quote(table), func(s *Size) []any { return []any{&s.Name, &s.Type, &s.Bytes} })
}

// measuredParts bounds the small parts whose marks are read. The others are taken to be like those.
const measuredParts = 300

// ColumnSizes lists a table's columns.
func (db *DB) ColumnSizes(ctx context.Context, table string) ([]Size, error) {
	ofTable := "database = currentDatabase() AND table = " + Quote(table)
	columns, err := inspect(ctx, db, "SELECT name, data_compressed_bytes + marks_bytes FROM system.columns WHERE "+ofTable+" ORDER BY position",
		func(s *Size) []any { return []any{&s.Name, &s.Bytes} })
	if err != nil {
		return nil, err
	}
	// Those figures leave out the small parts, which keep all their columns in one file.
	small, err := inspect(ctx, db, "SELECT name, data_compressed_bytes + marks_bytes AS bytes FROM system.parts WHERE "+ofTable+
		" AND active AND part_type = 'Compact' ORDER BY bytes DESC", func(s *Size) []any { return []any{&s.Name, &s.Bytes} })
	if err != nil || len(small) == 0 {
		return columns, err
	}
	var names []string
	var total, measured uint64
	for _, part := range small {
		names, total = append(names, part.Name), total+part.Bytes
	}
	spans, err := db.columnSpans(ctx, table, columns, names[:min(len(names), measuredParts)])
	for _, span := range spans {
		measured += span
	}
	for i, span := range spans {
		columns[i].Bytes += uint64(float64(total) * float64(span) / float64(max(1, measured)))
	}
	return columns, err
}

// columnSpans gives the bytes of each column in some small parts. A mark says where a column's
// piece of a granule starts in the file, so the piece reaches to the next mark of any column.
func (db *DB) columnSpans(ctx context.Context, table string, columns []Size, parts []string) ([]uint64, error) {
	starts := make([]string, len(columns))
	for i, column := range columns {
		// A column may have several streams, and a part from before it has none.
		starts[i] = fmt.Sprintf(`ifNull(toInt64(least(NULL, COLUMNS('^%s(%%2E.*|\\..*)?\\.mark$') APPLY (mark -> mark.1))), -1)`, column.Name)
	}
	granules, err := inspect(ctx, db, fmt.Sprintf(
		"SELECT groupArray([%s]) FROM mergeTreeIndex(currentDatabase(), %s, with_marks = true) WHERE part_name IN (%s) GROUP BY part_name",
		strings.Join(starts, ", "), Quote(table), QuoteAll(parts)), itself[[][]int64])
	spans := make([]uint64, len(columns))
	for _, ofPart := range granules {
		columnAt := map[int64]int{}
		for _, granule := range ofPart {
			for column, start := range granule {
				columnAt[start] = column
			}
		}
		delete(columnAt, -1)
		offsets := slices.Sorted(maps.Keys(columnAt))
		for i := 1; i < len(offsets); i++ {
			spans[columnAt[offsets[i-1]]] += uint64(offsets[i] - offsets[i-1])
		}
	}
	return spans, err
}
