package models

import "time"

// Erasure is a job that removes some lines of a Table from disk.
type Erasure struct {
	ID          int64        `json:"id"`
	TableID     int64        `json:"-"`
	RequestedBy string       `json:"requested_by"`
	Reason      string       `json:"reason"`
	Lines       int64        `json:"lines"`
	State       ErasureState `json:"state"`
	// Problem is what holds it up or, once it is done, what it could not reach.
	Problem string `json:"problem"`
	// RewrittenAt is when the last part was rewritten, in Unix seconds by ClickHouse's clock.
	RewrittenAt int64      `json:"-"`
	CreatedAt   time.Time  `json:"created_at"`
	FinishedAt  *time.Time `json:"finished_at"`
}

// ErasureState is how far an Erasure has got.
type ErasureState string

// The states, in their order.
const (
	// ErasureDeleting rewrites the parts that hold the lines. After it, no search finds them.
	ErasureDeleting ErasureState = "deleting"
	// ErasureTidying drops the columns of fields that only those lines had.
	ErasureTidying ErasureState = "tidying"
	// ErasureClearing waits for the parts that were replaced to leave the disk.
	ErasureClearing ErasureState = "clearing"
	ErasureDone     ErasureState = "done"
)

// ErasureChunk holds some of the _ids that an Erasure has yet to remove, each as a varint of its distance from the last.
type ErasureChunk struct {
	ID        int64
	ErasureID int64
	LineIDs   []byte `gorm:"column:line_ids"`
}
