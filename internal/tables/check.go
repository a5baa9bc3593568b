package tables

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

const (
	maxRetentionDays = 36_500
	maxColumns       = 200
	maxIndexes       = 32
	maxSortColumns   = 8
	// maxListed bounds the domains with their own retention, the search fields, and the keys of a core column.
	maxListed = 100
)

func checkName(name string) error {
	if !regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$`).MatchString(name) {
		return fault.InField("name", "A table's name is 1 to 64 letters, digits, dots, hyphens or underscores, and starts with a letter or digit.")
	}
	return nil
}

// apply puts what req sets into a table's definition, and checks the result as a whole.
func (req Request) apply(definition catalog.Definition) (catalog.Definition, error) {
	settings, schema := &definition.Settings, &definition.Schema
	if req.RetentionDays != nil {
		settings.RetentionDays = *req.RetentionDays
	}
	if req.DomainRetentionDays != nil {
		settings.DomainRetentionDays = req.DomainRetentionDays
	}
	if req.TimeZone != nil {
		settings.TimeZone = *req.TimeZone
	}
	if req.SearchFields != nil {
		// Only the defaults are indexed, so a list that spells them out must count as them.
		if settings.SearchFields = req.SearchFields; slices.Equal(req.SearchFields, syntax.DefaultSearchFields()) {
			settings.SearchFields = nil
		}
	}
	if req.CoreKeys != nil {
		settings.CoreKeys = req.CoreKeys
	}
	if req.Columns != nil {
		schema.Columns = req.Columns
	}
	if req.Indexes != nil {
		schema.Indexes = req.Indexes
	}
	if req.OrderBy != nil {
		if schema.OrderBy = slices.Clone(req.OrderBy); !slices.Contains(req.OrderBy, record.Timestamp) {
			schema.OrderBy = append(schema.OrderBy, record.Timestamp)
		}
	}
	if err := req.applySpeed(settings); err != nil {
		return definition, err
	}
	return definition, cmp.Or(checkRetention(*settings), checkFieldLists(*settings), checkColumns(*schema), checkOrder(*schema), checkIndexes(*schema), checkZone(*settings))
}

func checkZone(settings models.TableSettings) error {
	if _, err := record.ParseZone(settings.TimeZone); err != nil {
		return fault.InField("time_zone", "%s", fault.From(err).Message)
	}
	return nil
}

func checkRetention(settings models.TableSettings) error {
	const rule = "Retention is a number of days up to %d, or 0 to keep lines for ever."
	if days := settings.RetentionDays; days < 0 || days > maxRetentionDays {
		return fault.InField("retention_days", rule, maxRetentionDays)
	}
	if len(settings.DomainRetentionDays) > maxListed {
		return fault.InField("domain_retention_days", "At most %d domains can have their own retention.", maxListed)
	}
	for domain, days := range settings.DomainRetentionDays {
		if domain == "" || days < 0 || days > maxRetentionDays {
			return fault.InField("domain_retention_days", "Each entry needs a domain's name. "+rule, maxRetentionDays)
		}
	}
	return nil
}

func checkFieldLists(settings models.TableSettings) error {
	usable := func(names []string) bool { return len(names) <= maxListed && !slices.Contains(names, "") }
	if !usable(settings.SearchFields) {
		return fault.InField("search_fields", "List at most %d search fields, none of them empty.", maxListed)
	}
	for column, keys := range settings.CoreKeys {
		if !catalog.IsCore(column) || column == record.ID || !usable(keys) {
			return fault.InField("core_keys", "core_keys maps timestamp, message, domain, level or host to at most %d keys; check %q.", maxListed, column)
		}
	}
	return nil
}

func checkColumns(schema models.Schema) error {
	if len(schema.Columns) > maxColumns {
		return fault.InField("columns", "A table can declare at most %d columns. Other fields are stored and found all the same.", maxColumns)
	}
	types := []models.ColumnType{
		models.StringColumn, models.LabelColumn, models.IntColumn, models.FloatColumn, models.BoolColumn, models.TimeColumn, models.IPColumn,
	}
	for i, column := range schema.Columns {
		switch {
		case strings.TrimSpace(column.Name) == "" || len(column.Name) > decode.MaxNameBytes:
			return fault.InField("columns", "Column %d needs a name, of at most %d bytes.", i+1, decode.MaxNameBytes)
		case catalog.IsCore(column.Name):
			return fault.InField("columns", "Every table already has the column %q, so leave it out.", column.Name)
		case slices.ContainsFunc(schema.Columns[:i], func(other models.Column) bool { return other.Name == column.Name }):
			return fault.InField("columns", "The column %q is declared twice.", column.Name)
		case !slices.Contains(types, column.Type):
			return fault.InField("columns", "The column %q has the unknown type %q. Choose from %s.", column.Name, column.Type, listOf(types))
		}
	}
	return nil
}

func checkOrder(schema models.Schema) error {
	if len(schema.OrderBy) > maxSortColumns {
		return fault.InField("order_by", "ORDER BY takes at most %d columns, timestamp included.", maxSortColumns)
	}
	for i, name := range schema.OrderBy {
		if _, known := typeOf(schema, name); !known {
			return fault.InField("order_by", "ORDER BY names %q, which is not a column. %s", name, declareIt)
		}
		if slices.Contains(schema.OrderBy[:i], name) {
			return fault.InField("order_by", "ORDER BY names %q twice.", name)
		}
	}
	return nil
}

const declareIt = "Use timestamp, domain, level, host or message, or declare it under columns."

func checkIndexes(schema models.Schema) error {
	if len(schema.Indexes) > maxIndexes {
		return fault.InField("indexes", "A table can have at most %d indexes.", maxIndexes)
	}
	for i, index := range schema.Indexes {
		columnType, known := typeOf(schema, index.Column)
		switch suitable := indexTypesFor(columnType); {
		case !known:
			return fault.InField("indexes", "An index names %q, which is not a column. %s", index.Column, declareIt)
		case !slices.Contains(suitable, index.Type):
			return fault.InField("indexes", "The %s column %q cannot have a %q index. Choose from %s.", columnType, index.Column, index.Type, listOf(suitable))
		case slices.Contains(schema.Indexes[:i], index):
			return fault.InField("indexes", "The %s index on %q is listed twice.", index.Type, index.Column)
		}
	}
	return nil
}

func indexTypesFor(column models.ColumnType) []models.IndexType {
	types := []models.IndexType{models.SetIndex, models.MinMaxIndex}
	if column != models.TimeColumn {
		types = append(types, models.BloomIndex)
	}
	if column == models.StringColumn || column == models.LabelColumn {
		types = append(types, models.TokenBFIndex, models.NgramBFIndex, models.TextIndex)
	}
	return types
}

func typeOf(schema models.Schema, name string) (models.ColumnType, bool) {
	for _, column := range append(catalog.CoreColumns(), schema.Columns...) {
		if column.Name == name {
			return column.Type, true
		}
	}
	return "", false
}

func listOf[T ~string](names []T) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = string(name)
	}
	return strings.Join(texts, ", ")
}
