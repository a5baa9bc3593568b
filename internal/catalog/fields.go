package catalog

import (
	"maps"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// MaxFieldNames bounds the names that are listed for a table. Further fields are stored and
// found all the same: a search then looks in every map for a name that it does not know.
const MaxFieldNames = 250_000

// kindSet has a bit for each record.Kind.
type kindSet uint8

const everyKind kindSet = 1<<record.KindCount - 1

func (s kindSet) has(kind record.Kind) bool { return s&(1<<kind) != 0 }

func (s kindSet) all() []record.Kind {
	var kinds []record.Kind
	for kind := range record.Kind(record.KindCount) {
		if s.has(kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func rootOf(field string) string {
	root, _, _ := strings.Cut(field, ".")
	return root
}

func (c *Contents) addField(field models.Field) {
	if !c.fields[field.Name].has(record.Kind(field.Kind)) {
		c.counts[field.Kind]++
	}
	c.fields[field.Name] |= 1 << field.Kind
	c.roots[rootOf(field.Name)] |= 1 << field.Kind
}

func (c *Contents) full() bool { return len(c.fields) >= MaxFieldNames }

func (c *Contents) kindsOf(field string) kindSet {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if kinds, listed := c.fields[field]; listed || !c.full() {
		return kinds
	}
	return everyKind
}

// kindsUnder holds at least the kinds of root and of the fields nested under it.
func (c *Contents) kindsUnder(root string) kindSet {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if c.full() {
		return everyKind
	}
	return c.roots[rootOf(root)]
}

// unlisted returns those of fields that have yet to be recorded.
func (c *Contents) unlisted(fields []models.Field) []models.Field {
	c.mu.Lock()
	defer c.mu.Unlock()
	var fresh []models.Field
	for _, field := range fields {
		if c.watched != nil {
			c.watched.add(field.Name, 1<<field.Kind)
		}
		kinds, listed := c.fields[field.Name]
		if !kinds.has(record.Kind(field.Kind)) && (listed || !c.full()) {
			fresh = append(fresh, field)
		}
	}
	return fresh
}

// UsesMap reports whether a generation's map of some kind may hold a value that none of its columns gives.
func (t *Table) UsesMap(g *Generation, kind record.Kind) bool {
	t.Contents.mu.RLock()
	defer t.Contents.mu.RUnlock()
	unpromoted := t.Contents.counts[kind]
	for _, column := range g.Columns {
		if column.Promoted && KindOf(column.Type) == kind && t.Contents.fields[column.Field].has(kind) {
			unpromoted--
		}
	}
	return unpromoted > 0 || t.Contents.full()
}

// Knows reports whether any line of the table can have the field.
func (t *Table) Knows(field string) bool {
	return slices.ContainsFunc(t.Generations, func(g *Generation) bool { return len(t.Sources(g, field)) > 0 })
}

// FieldNames lists the core, declared and custom fields, each once and in no order.
func (t *Table) FieldNames() []string {
	t.Contents.mu.RLock()
	names := maps.Clone(t.Contents.fields)
	t.Contents.mu.RUnlock()
	for _, core := range CoreColumns() {
		names[core.Name] = 0
	}
	for _, generation := range t.Generations {
		for _, column := range generation.Columns {
			if !t.forgotten(column) {
				names[column.Field] = 0
			}
		}
	}
	return slices.Collect(maps.Keys(names))
}

// forgotten reports that a promoted column holds nothing, since no line has its field any more.
func (t *Table) forgotten(column Column) bool {
	return column.Promoted && !t.Contents.kindsOf(column.Field).has(KindOf(column.Type))
}

// Describe returns the names of the types that a field has had, and how it is stored now:
// as core, declared, promoted or map.
func (t *Table) Describe(field string) (types []string, storage string) {
	for _, core := range CoreColumns() {
		if core.Name == field {
			return []string{TypeName(core.Type)}, "core"
		}
	}
	for _, kind := range t.Contents.kindsOf(field).all() {
		types = append(types, kind.TypeName())
	}
	storage = "map"
	for _, generation := range t.Generations {
		for _, column := range generation.Columns {
			if column.Field != field {
				continue
			}
			types = append(types, TypeName(column.Type))
			if generation == t.Current() && storage == "map" {
				storage = map[bool]string{false: "declared", true: "promoted"}[column.Promoted]
			}
		}
	}
	slices.Sort(types)
	return slices.Compact(types), storage
}

// TypeName is the word for a column's values in the API and on pages.
func TypeName(of models.ColumnType) string {
	if of == models.TimeColumn || of == models.IPColumn {
		return string(of)
	}
	return KindOf(of).TypeName()
}
