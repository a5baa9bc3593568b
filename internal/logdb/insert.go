package logdb

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/ClickHouse/ch-go"
	"github.com/ClickHouse/ch-go/proto"
)

func insertSettings() []ch.Setting {
	return []ch.Setting{
		// An answer must mean that the rows are on disk, and the ledger decides what is a repeat.
		ch.SettingInt("async_insert", 0), ch.SettingInt("insert_deduplicate", 0),
		// One block gains nothing from being handed between threads.
		ch.SettingInt("max_threads", 1), ch.SettingInt("max_insert_threads", 1),
		// The writer bounds the days of an insert, but each may have several classes.
		ch.SettingInt("max_partitions_per_insert_block", 0),
	}
}

// Insert is rows for one table.
type Insert struct {
	ID, Table string
	Rows      int
	Fill      func(*Block)
	// LeaveIndexes names skip indexes that the new part does without.
	LeaveIndexes []string
}

// Insert returns once the rows are on disk. After an error any of them may be stored,
// and the insert may still be running: StoredIDs finds out, by the same ID.
func (db *DB) Insert(ctx context.Context, insert Insert) error {
	block := db.blocks.Get().(*Block)
	defer db.blocks.Put(block)
	block.used, block.inputs = 0, nil
	insert.Fill(block)
	input := make(proto.Input, len(block.inputs))
	for i, column := range block.inputs {
		input[i] = column.finish(insert.Rows)
	}
	left := ch.Setting{Key: "exclude_materialize_skip_indexes_on_insert", Value: strings.Join(insert.LeaveIndexes, ",")}
	err := do(ctx, db.inserts, ch.Query{QueryID: insert.ID, Body: input.Into(insert.Table), Input: input, Settings: []ch.Setting{left}})
	if errors.Is(err, ErrOutOfMemory) {
		return overloaded(err)
	}
	return err
}

// StoredIDs ends the insert with that id, if it still runs, and returns which _ids from first to last it stored, in order.
func (db *DB) StoredIDs(ctx context.Context, insertID, table string, first, last int64) ([]int64, error) {
	if err := db.Exec(ctx, "KILL QUERY WHERE query_id = "+Quote(insertID)+" SYNC"); err != nil {
		return nil, err
	}
	return inspect(ctx, db, fmt.Sprintf("SELECT toInt64(_id) FROM %s WHERE _id BETWEEN %d AND %d ORDER BY _id", table, first, last), itself[int64])
}
