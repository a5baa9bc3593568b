package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// Nothing is synced by default, and an acknowledged line must survive a power cut. A new part
// keeps its columns in one file and its indexes in another, since syncing a file for each would double an insert's time.
const tableSettings = `fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1,
    min_level_for_wide_part = 1, packed_skip_index_max_bytes = 1048576,
    allow_nullable_key = 1, auto_statistics_types = '',
    nullable_serialization_version = 'allow_sparse', ratio_of_defaults_for_sparse_serialization = 0.6,
    ` + revisedSettings

// A string's length compresses better beside its text. Merges give counts by minute to the parts of an older table.
// A new part must have them at once: the server never merges a part that has them with one that has none.
const revisedSettings = `string_serialization_version = 'single_stream', materialize_projections_on_merge = 1`

// Minute is the key by which each part keeps counts of its lines, for each domain and level.
// The server answers from those if a statement counts by nothing else, and tests nothing else.
const Minute = "toStartOfMinute(timestamp)"

const (
	countsName       = "minutes"
	countsDefinition = countsName + " (SELECT " + Minute + ", domain, level, count() GROUP BY " + Minute + ", domain, level)"
)

// CoreColumns are the columns that every line has, apart from its _id.
func CoreColumns() []models.Column {
	return []models.Column{
		{Name: record.Timestamp, Type: models.TimeColumn},
		{Name: record.Domain, Type: models.LabelColumn},
		{Name: record.Level, Type: models.LabelColumn},
		{Name: record.Host, Type: models.LabelColumn},
		{Name: record.Message, Type: models.StringColumn},
	}
}

// IsCore reports whether a name belongs to a column that every line has.
func IsCore(name string) bool {
	return name == record.ID || slices.ContainsFunc(CoreColumns(), func(core models.Column) bool { return core.Name == name })
}

// PreviewDDL returns the statement that would create a table with that name and schema.
func PreviewDDL(table string, schema models.Schema) string {
	return newGeneration(models.Generation{Name: physicalPrefix(table), Schema: schema}).createStatement()
}

func physicalPrefix(table string) string { return "logs_" + slug(table) }

func (g *Generation) createStatement() string {
	var parts []string
	for _, column := range CoreColumns() {
		parts = append(parts, column.Name+" "+logdb.Type(column.Type, false)+codec(column.Type))
	}
	parts = append(parts,
		record.ID+" UInt64"+codec(models.TimeColumn),
		ClassColumn+" "+logdb.Type(models.LabelColumn, false)+codec(models.LabelColumn),
		WordsColumn+" String"+codec(models.StringColumn))
	for _, column := range Maps() {
		parts = append(parts, column.Name+" "+logdb.MapType(column.Type)+codec(column.Type))
	}
	for _, column := range g.Columns {
		parts = append(parts, column.definition())
	}
	for _, index := range g.indexDefinitions() {
		parts = append(parts, "INDEX "+index)
	}
	parts = append(parts, "PROJECTION "+countsDefinition)
	return fmt.Sprintf("CREATE TABLE IF NOT EXISTS %s\n(\n    %s\n)\nENGINE = MergeTree\nPARTITION BY (toDate(timestamp), %s)\nORDER BY (%s)\nSETTINGS %s",
		g.Name, strings.Join(parts, ",\n    "), ClassColumn, strings.Join(g.sortKey(), ", "), tableSettings)
}

func codec(of models.ColumnType) string {
	if of == models.TimeColumn {
		return " CODEC(Delta(8), ZSTD(1))"
	}
	return " CODEC(ZSTD(1))"
}

// A promoted column falls back on the map, so parts and writers from before it are right as they are.
func (c Column) definition() string {
	fallback := ""
	if c.Promoted {
		fallback = " DEFAULT " + mapEntry(Maps()[KindOf(c.Type)], c.Field)
	}
	return c.Name + " " + logdb.Type(c.Type, true) + fallback + codec(c.Type)
}

// extremes is the expression whose least and greatest values are indexed, if the column has one.
// An index on the column itself would take any NULL for the greatest.
func (c Column) extremes() string {
	if c.Promoted && c.Type == models.FloatColumn {
		return "assumeNotNull(" + c.Name + ")"
	}
	return ""
}

// index is the one that a promoted column gets, if any.
func (c Column) index() (name, definition string) {
	if bloom, ok := c.wordBloom(); ok {
		return c.Name + bloomSuffix, bloom.definition()
	}
	if extremes := c.extremes(); extremes != "" {
		return c.Name + extremesSuffix, extremes + " TYPE minmax GRANULARITY 1"
	}
	return "", ""
}

const digitBloomName, mapBloomName, bloomSuffix, extremesSuffix = "ids", "rare_fields", "_words", "_extremes"

// mapBloom finds an id in a field that is too rare for a column.
func mapBloom() string {
	return mapBloomName + " " + mappedTexts() + " TYPE bloom_filter(0.005) GRANULARITY 1"
}

// rebuiltIndexes are those of the tuned layout that every merge builds anew.
func (g *Generation) rebuiltIndexes() []string {
	names := []string{digitBloomName, mapBloomName}
	for _, column := range g.Columns {
		if name, _ := column.index(); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func (g *Generation) indexDefinitions() []string {
	search := SearchIndexes()
	definitions := []string{"arrival _id TYPE minmax GRANULARITY 1", "words " + search[0].definition(), digitBloomName + " " + search[1].definition(), mapBloom()}
	for _, own := range g.Schema.Indexes {
		column := g.physicalName(own.Column)
		definition := column + " TYPE " + map[models.IndexType]string{
			models.BloomIndex: "bloom_filter(0.01)", models.SetIndex: "set(256)", models.MinMaxIndex: "minmax",
		}[own.Type] + " GRANULARITY 1"
		if index, ok := ownWordIndex(column, own.Type); ok {
			definition = index.definition()
		}
		definitions = append(definitions, fmt.Sprintf("%s_%s %s", column, own.Type, definition))
	}
	for _, column := range g.Columns {
		if name, definition := column.index(); name != "" {
			definitions = append(definitions, name+" "+definition)
		}
	}
	return definitions
}

// GroupsErrors reports whether the sort key starts with IsError, as it does unless the owner chose another.
func (g *Generation) GroupsErrors() bool {
	return slices.Equal(g.Schema.OrderBy, []string{record.Timestamp})
}

func (g *Generation) sortKey() []string {
	var key []string
	if g.GroupsErrors() {
		key = append(key, IsError)
	}
	for _, name := range g.Schema.OrderBy {
		key = append(key, g.physicalName(name))
	}
	return key
}

// physicalName is the column for a core or declared field. A checked schema names no others.
func (g *Generation) physicalName(field string) string {
	if column, ok := g.Declared(field); ok {
		return column.Name
	}
	return slug(field)
}

// addStatement adds columns with their indexes, and makes any further changes.
func (g *Generation) addStatement(columns []Column, changes ...string) string {
	for _, column := range columns {
		changes = append(changes, "ADD COLUMN IF NOT EXISTS "+column.definition())
		if name, definition := column.index(); name != "" {
			changes = append(changes, "ADD INDEX IF NOT EXISTS "+name+" "+definition)
		}
	}
	return "ALTER TABLE " + g.Name + " " + strings.Join(changes, ", ")
}
