package search

import (
	"time"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// Result is one page of a search.
type Result struct {
	Rows       []record.Row `json:"rows"`
	NextCursor *string      `json:"next_cursor"`
	Total      *uint64      `json:"total,omitempty"`
	Histogram  *Histogram   `json:"histogram,omitempty"`
	Stats      Stats        `json:"stats"`
	Warnings   []string     `json:"warnings"`
	// From and To are the range that was searched, in the request's zone.
	From time.Time `json:"-"`
	To   time.Time `json:"-"`
	// Query is the parsed search, for highlighting.
	Query syntax.Node `json:"-"`
}

// Histogram counts the matches over time. Its buckets cover the whole range, empty ones too.
type Histogram struct {
	Interval string   `json:"interval"`
	Buckets  []Bucket `json:"buckets"`
}

// Bucket is one bar. The first and the last may reach beyond the range, but count only what is inside it.
type Bucket struct {
	Start time.Time `json:"start"`
	End   time.Time `json:"-"`
	Count uint64    `json:"count"`
	// Levels splits Count. Lines that have no level are under "none".
	Levels map[string]uint64 `json:"levels"`
}

// Stats says what a read cost.
type Stats struct {
	ElapsedMS float64 `json:"elapsed_ms"`
	RowsRead  uint64  `json:"rows_read"`
	// Cached says that some of the answer was read for another request.
	Cached  bool `json:"cached"`
	Sampled bool `json:"sampled"`
	// AsOf is set where a table's time rounding leaves out the lines that have arrived since.
	AsOf *time.Time `json:"as_of,omitempty"`
}

// Aggregation is the answer to an AggregateRequest.
type Aggregation struct {
	Groups   []Group  `json:"groups"`
	Stats    Stats    `json:"stats"`
	Warnings []string `json:"warnings"`
}

// Group holds one value for each metric. A metric with no data, and a missing By field, are null.
type Group struct {
	By     map[string]*record.Value `json:"by"`
	Start  *time.Time               `json:"start,omitempty"`
	Values []*float64               `json:"values"`
}

// ValueCount is a value of a field, and the number of lines that have it.
type ValueCount struct {
	Value record.Value `json:"value"`
	Count uint64       `json:"count"`
}

// FieldInfo is a field that a table has seen.
type FieldInfo struct {
	Name  string   `json:"name"`
	Types []string `json:"types"`
	// Storage is core, declared, promoted (a column that Logbay added) or map. A restricted reader is not told.
	Storage string `json:"storage,omitempty"`
}

// Span is the time of a table's oldest and newest line. Both are zero if it has none.
type Span struct {
	Oldest, Newest time.Time
}
