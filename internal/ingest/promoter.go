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
)

// promoter watches the fields that go to a table's maps.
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

// observe counts chunks, and returns the fields that now deserve a column, most frequent first.
func (p *promoter) observe(generation *catalog.Generation, chunks []*chunk) []models.Column {
	if len(generation.Promoted) >= catalog.MaxPromoted {
		return nil
	}
	if p.usage == nil || p.lines > windowLines || len(p.usage) >= windowNames {
		*p = promoter{usage: map[fieldKey]*usage{}}
	}
	var due []fieldKey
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
			if use.lines += field.lines; use.lines >= promoteLines && float64(use.lines) >= promoteShare*float64(p.lines) && !slices.Contains(due, field.fieldKey) {
				due = append(due, field.fieldKey)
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
	slices.SortStableFunc(due, func(a, b fieldKey) int { return cmp.Compare(p.usage[b].lines, p.usage[a].lines) })
	columns := make([]models.Column, len(due))
	for i, key := range due {
		columns[i] = models.Column{Name: key.name, Type: p.usage[key].columnType(key.kind)}
	}
	return columns
}

// usageOf is nil for a field that has a column or can have none.
func (p *promoter) usageOf(generation *catalog.Generation, field fieldUse) *usage {
	_, declared := generation.Declared(field.name)
	_, promoted := generation.PromotedColumn(field.name, field.kind)
	if declared || promoted || field.kind == record.Array {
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
