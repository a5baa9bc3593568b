package models

import "time"

// Generation is one physical table of a Table. The newest takes the writes.
type Generation struct {
	ID int64
	// TableID is nil once the Table is purged or the generation is retired, until the physical table is gone too.
	TableID *int64
	// Number counts the Table's generations from 1, retired ones too.
	Number int
	Name   string
	Schema Schema `gorm:"serializer:json"`
	// Promoted are the custom fields that were given a column because they are frequent.
	Promoted  []Column `gorm:"serializer:json"`
	CreatedAt time.Time
}

// GenerationDay is the span of time that a Generation holds within one day. It is recorded
// before the lines are written, so it may say too much, but never too little.
type GenerationDay struct {
	GenerationID   int64 `gorm:"primaryKey"`
	Day            int64 `gorm:"primaryKey;autoIncrement:false"` // days since 1970, UTC
	Oldest, Newest int64 // nanoseconds
	Lines          int64
}

// Field says that a Table has been sent a custom field with a value of some record.Kind.
type Field struct {
	TableID int64  `gorm:"primaryKey"`
	Name    string `gorm:"primaryKey"`
	Kind    uint8  `gorm:"primaryKey"`
}

// Batch is one insert, recorded before it starts. Its lines have consecutive _ids.
type Batch struct {
	ID             int64
	GenerationID   int64
	FirstLineID    int64
	Lines          int64
	Oldest, Newest int64 // nanoseconds
	// Open is set until it is known which of the lines were stored.
	Open bool
}

// Claim says which lines of a request with an Idempotency-Key went into a Batch.
type Claim struct {
	ID      int64
	BatchID int64
	TableID int64
	Key     string
	Runs    []Run `gorm:"serializer:json"`
	// Digest is a hash of the request up to its line Through, to tell a repeat from a reused key.
	Through int64
	Digest  int64
	// Total is the number of lines in the whole request, or 0 if its end had not been read.
	Total int64
	// Arrival is the time given to the lines that had none, or 0 if all had one.
	Arrival int64
	// Held marks the claim of a sequence, which lasts until it is released. Its Digest is the sequence's newest time.
	Held bool
}

// Run is consecutive lines of a request that got consecutive _ids.
type Run struct {
	// Line counts the request's lines from 1, rejected ones too.
	Line int64 `json:"line"`
	// Offset is the first line's place in the Batch.
	Offset int64 `json:"offset"`
	Count  int64 `json:"count"`
}
