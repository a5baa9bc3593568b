package logdb

import (
	"context"
	"fmt"
)

// Partition is a part of a table that can be dropped whole.
type Partition struct {
	Table, ID string
	// Day, as days since 1970, and Class are its key.
	Day   int64
	Class string
	// LastBlock rises with each insert.
	LastBlock                  int64
	Lines, DiskBytes, RawBytes uint64
}

// Partitions lists the partitions of the given tables.
func (db *DB) Partitions(ctx context.Context, tables []string) ([]Partition, error) {
	return inspect(ctx, db, `WITH CAST(any(partition), 'Tuple(Date, String)') AS key
		SELECT table, partition_id, toInt64(key.1), key.2, max(max_block_number), sum(rows), sum(bytes_on_disk), sum(data_uncompressed_bytes)
		FROM system.parts WHERE active AND `+among(tables)+` GROUP BY table, partition_id`,
		func(p *Partition) []any {
			return []any{&p.Table, &p.ID, &p.Day, &p.Class, &p.LastBlock, &p.Lines, &p.DiskBytes, &p.RawBytes}
		})
}

// Domains lists the domains that have lines in a partition.
func (db *DB) Domains(ctx context.Context, p Partition) ([]string, error) {
	return inspect(ctx, db, fmt.Sprintf("SELECT DISTINCT domain FROM %s WHERE _partition_id = %s", p.Table, Quote(p.ID)), itself[string])
}

// DropPartition deletes a partition, however large.
func (db *DB) DropPartition(ctx context.Context, p Partition) error {
	return db.Exec(ctx, fmt.Sprintf("ALTER TABLE %s DROP PARTITION ID %s SETTINGS max_partition_size_to_drop = 0", p.Table, Quote(p.ID)))
}

// DropTable deletes a table, however large, if it exists.
func (db *DB) DropTable(ctx context.Context, table string) error {
	return db.Exec(ctx, "DROP TABLE IF EXISTS "+table+" SYNC SETTINGS max_table_size_to_drop = 0")
}

// Tables lists the tables that exist.
func (db *DB) Tables(ctx context.Context) ([]string, error) {
	return inspect(ctx, db, "SELECT name FROM system.tables WHERE database = currentDatabase()", itself[string])
}

// TablesWithProjection lists the tables that have a projection of some name.
func (db *DB) TablesWithProjection(ctx context.Context, name string) ([]string, error) {
	return inspect(ctx, db, "SELECT table FROM system.projections WHERE database = currentDatabase() AND name = "+Quote(name), itself[string])
}

// Parts counts a table's parts, each figure for the partition that has most.
type Parts struct {
	Table string
	// Free are those of All that no merge has taken on, and Fresh those of Free that are as they were inserted.
	All, Free, Fresh uint64
}

// Parts counts those of some tables.
func (db *DB) Parts(ctx context.Context, tables []string) ([]Parts, error) {
	return inspect(ctx, db, `SELECT table, max(parts), max(free), max(fresh) FROM (
		WITH (table, name) NOT IN (SELECT table, arrayJoin(source_part_names) FROM system.merges) AS is_free
		SELECT table, count() AS parts, countIf(is_free) AS free, countIf(is_free AND level = 0) AS fresh
		FROM system.parts WHERE active AND `+among(tables)+` GROUP BY table, partition_id) GROUP BY table`,
		func(p *Parts) []any { return []any{&p.Table, &p.All, &p.Free, &p.Fresh} })
}

// Merge joins some of a table's free parts, the small ones first, at the priority of a query.
func (db *DB) Merge(ctx context.Context, table string) error {
	return db.Exec(ctx, "OPTIMIZE TABLE "+table)
}

// BrokenParts lists, as table/part, the parts that the server set aside as damaged. Their lines are missing from every answer.
func (db *DB) BrokenParts(ctx context.Context) ([]string, error) {
	return inspect(ctx, db, `SELECT concat(table, '/', name) FROM system.detached_parts
		WHERE database = currentDatabase() AND startsWith(ifNull(reason, ''), 'broken')`, itself[string])
}
