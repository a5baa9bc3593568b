package models

import (
	"strings"
	"time"
)

// Table is a log table as users see it. Its lines lie in one or more Generations.
type Table struct {
	ID       int64
	Name     string
	TeamID   int64
	Settings TableSettings `gorm:"serializer:json"`
	// PastCoreKeys are the CoreKeys of all earlier Settings. Stored lines still hold what was copied from them.
	PastCoreKeys map[string][]string `gorm:"serializer:json"`
	Pipeline     []Step              `gorm:"serializer:json"`
	// Extractions are those of every pipeline and preset so far.
	Extractions []Extraction `gorm:"serializer:json"`
	// LastLineID is the highest _id given out so far.
	LastLineID int64
	// Erasures counts those that have removed their lines. What was cached under a lower count may hold erased text.
	Erasures  int64
	CreatedAt time.Time
	// DroppedAt is set while the table waits to be restored or purged. Its Name then ends in # and its ID, which frees the name.
	DroppedAt *time.Time
	DroppedBy string
}

// OwnName is the name that the table has, or had when it was dropped.
func (t Table) OwnName() string {
	name, _, _ := strings.Cut(t.Name, "#")
	return name
}

// TableSettings can change without touching stored lines.
type TableSettings struct {
	// RetentionDays of 0 keeps lines for ever.
	RetentionDays       int            `json:"retention_days"`
	DomainRetentionDays map[string]int `json:"domain_retention_days"`
	// TimeZone applies to times that name none. Empty means UTC.
	TimeZone string `json:"time_zone"`
	// SearchFields are where a term with no field looks. Empty means the defaults.
	SearchFields []string `json:"search_fields"`
	// CoreKeys names, for a core column, keys to take it from before the usual ones.
	CoreKeys map[string][]string `json:"core_keys"`
	// TimeRoundingSeconds lets everyone who asks up to "now" within so long have the same answer. With 0 each is up to date.
	TimeRoundingSeconds int `json:"time_rounding_seconds"`
	// SampledCharts lets a chart of over SampleAbove matches be estimated. 0 means UsualSampleAbove.
	SampledCharts bool `json:"sampled_charts"`
	SampleAbove   int  `json:"sample_above"`
}

// UsualSampleAbove is the default of TableSettings.SampleAbove.
const UsualSampleAbove = 5_000_000

// Schema is what an owner chose about a generation's physical layout.
type Schema struct {
	Columns []Column `json:"columns"`
	OrderBy []string `json:"order_by"`
	Indexes []Index  `json:"indexes"`
}

// Column is a declared field.
type Column struct {
	Name string     `json:"name"`
	Type ColumnType `json:"type"`
}

// ColumnType is the type of a declared field.
type ColumnType string

// The column types.
const (
	StringColumn ColumnType = "string"
	LabelColumn  ColumnType = "label"
	IntColumn    ColumnType = "int"
	FloatColumn  ColumnType = "float"
	BoolColumn   ColumnType = "bool"
	TimeColumn   ColumnType = "time"
	IPColumn     ColumnType = "ip"
)

// Index is a skip index on a core or declared column.
type Index struct {
	Column string    `json:"column"`
	Type   IndexType `json:"type"`
}

// IndexType is the kind of a skip index.
type IndexType string

// The index types.
const (
	TokenBFIndex IndexType = "tokenbf"
	NgramBFIndex IndexType = "ngrambf"
	TextIndex    IndexType = "text"
	BloomIndex   IndexType = "bloom"
	SetIndex     IndexType = "set"
	MinMaxIndex  IndexType = "minmax"
)
