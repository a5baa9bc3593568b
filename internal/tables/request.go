package tables

import (
	"time"

	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/models"
)

// Request creates or changes a table. What is nil gets its default, or stays as it is.
type Request struct {
	Name string `json:"name"`
	Team string `json:"team"`

	RetentionDays       *int                `json:"retention_days"`
	DomainRetentionDays map[string]int      `json:"domain_retention_days"`
	TimeZone            *string             `json:"time_zone"`
	SearchFields        []string            `json:"search_fields"`
	CoreKeys            map[string][]string `json:"core_keys"`
	TimeRoundingSeconds *int                `json:"time_rounding_seconds"`
	SampledCharts       *bool               `json:"sampled_charts"`
	SampleAbove         *int                `json:"sample_above"`

	// A change to any of these starts a new generation.
	Columns []models.Column `json:"columns"`
	OrderBy []string        `json:"order_by"`
	Indexes []models.Index  `json:"indexes"`

	// These are ignored, so that a Table can be edited and sent back.
	Role      any `json:"role,omitempty"`
	CreatedAt any `json:"created_at,omitempty"`
	Size      any `json:"size,omitempty"`
}

// Table is a table as one caller sees it. Someone outside its team has no Role, and gets of the rest only its retention and time zone.
type Table struct {
	Name string `json:"name"`
	Team string `json:"team"`
	// Role is the caller's. An administrator is an owner everywhere.
	Role models.Role `json:"role"`
	models.TableSettings
	models.Schema
	CreatedAt time.Time `json:"created_at"`
	// Size is nil while the engine is away.
	Size *Size `json:"size"`

	id int64
}

// Size is what a table holds.
type Size struct {
	Lines     uint64 `json:"lines"`
	DiskBytes uint64 `json:"disk_bytes"`
	RawBytes  uint64 `json:"uncompressed_bytes"`
}

func (s *Size) add(partition logdb.Partition) {
	s.Lines += partition.Lines
	s.DiskBytes += partition.DiskBytes
	s.RawBytes += partition.RawBytes
}
