package ingest

import (
	"cmp"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// A field gets a column once it is in one line of twenty, and in enough lines to judge its values.
const (
	promoteShare = 0.05
	promoteLines = 200
	// The count starts again after so many lines or names, so it follows what is sent now, in bounded memory.
	windowLines = 100_000
	windowNames = 10_000
	sampleSize  = 1024
	// A field gets no column while so many that have one are at least half as frequent. Columns that
	// are no longer used, such as those of one wide file, do not count.
	maxRivals = 64
)

// promoter watches the fields that no declared column takes.
type promoter struct {
	lines int
	usage map[fieldKey]*usage
}

type usage struct {
	lines int
	// changes counts the strings that differ from the one before, and distinct holds their hashes.
	// Counting every line would make a trace id look like a label, as a request's lines come together.
	changes  int
	last     uint64
	distinct map[uint64]struct{}
}

// observe counts chunks. It returns the fields that now deserve a column, most frequent first,
// and the promoted ones that are far less frequent than those.
func (p *promoter) observe(generation *catalog.Generation, chunks []*chunk) (due, idle []models.Column) {
	if p.usage == nil || p.lines > windowLines || len(p.usage) >= windowNames {
		*p = promoter{usage: map[fieldKey]*usage{}}
	}
	var frequent []fieldKey
	for _, c := range chunks {
		p.lines += len(c.lines)
	}
	for _, c := range chunks {
		sampled := make([]*usage, len(c.fields))
		for i, field := range c.fields {
			use := p.usageOf(generation, field)
			if use == nil {
				continue
			}
			use.lines += field.lines
			if _, promoted := generation.PromotedColumn(field.name, field.kind); promoted {
				continue
			}
			if use.lines >= promoteLines && float64(use.lines) >= promoteShare*float64(p.lines) && !slices.Contains(frequent, field.fieldKey) {
				frequent = append(frequent, field.fieldKey)
			}
			if field.kind == record.String && use.changes < sampleSize {
				sampled[i] = use
			}
		}
		for _, cell := range c.cells {
			if use := sampled[cell.field]; use != nil && use.changes < sampleSize {
				use.sample(c.value(cell).Text)
			}
		}
	}
	slices.SortStableFunc(frequent, func(a, b fieldKey) int { return cmp.Compare(p.usage[b].lines, p.usage[a].lines) })
	for _, key := range frequent {
		rarer := slices.DeleteFunc(slices.Clone(generation.Promoted), func(column models.Column) bool {
			use := p.usage[fieldKey{column.Name, catalog.KindOf(column.Type)}]
			return use != nil && 2*use.lines >= p.usage[key].lines
		})
		if len(generation.Promoted)-len(rarer)+len(due) >= maxRivals {
			break
		}
		due, idle = append(due, models.Column{Name: key.name, Type: p.usage[key].columnType(key.kind)}), rarer
	}
	return due, idle
}

// usageOf is nil for a field that cannot be promoted.
func (p *promoter) usageOf(generation *catalog.Generation, field fieldUse) *usage {
	if _, declared := generation.Declared(field.name); declared || field.kind == record.Array {
		return nil
	}
	if p.usage[field.fieldKey] == nil && (len(p.usage) < windowNames || field.lines >= promoteLines) {
		p.usage[field.fieldKey] = &usage{distinct: map[uint64]struct{}{}}
	}
	return p.usage[field.fieldKey]
}

func (u *usage) sample(text string) {
	if hash := xxhash.Sum64String(text); hash != u.last {
		u.changes, u.last, u.distinct[hash] = u.changes+1, hash, struct{}{}
	}
}

func (u *usage) columnType(kind record.Kind) models.ColumnType {
	if kind == record.String && len(u.distinct) <= max(4, u.changes/2) {
		return models.LabelColumn
	}
	return catalog.Maps()[kind].Type
}
