package advisor

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

const (
	// granule is the least that the engine reads from one place.
	granule = 8192
	// errorShare is the usual share of errors among lines.
	errorShare = 0.03
	// maxPinned bounds the fields that are measured.
	maxPinned = 12
	// mapPenalty is about how many times slower a field is read from a map than from a column.
	mapPenalty = 3
)

// workload is a table, and what is asked of it. The estimates are for a day of its lines, which is a partition.
type workload struct {
	table  *catalog.Table
	habits []habit
	now    time.Time

	lines     float64
	dayLength time.Duration
	// values counts the distinct values of the pinned fields.
	values map[string]float64
}

func (w workload) queries() (n int) {
	for _, h := range w.habits {
		n += h.Queries
	}
	return n
}

func (h habit) has(field string, hows ...gateway.How) bool {
	return slices.ContainsFunc(h.uses, func(use gateway.Use) bool { return use.Field == field && slices.Contains(hows, use.How) })
}

func (h habit) mentions(field string) bool {
	return slices.ContainsFunc(h.uses, func(use gateway.Use) bool { return use.Field == field })
}

// costliest lists the fields of some uses, by the engine time of their queries.
func (w workload) costliest(counts func(gateway.Use) bool) []string {
	spent := map[string]float64{}
	for _, h := range w.habits {
		for _, use := range h.uses {
			if counts(use) {
				spent[use.Field] += h.EngineMS
			}
		}
	}
	fields := slices.SortedFunc(maps.Keys(spent), func(a, b string) int { return cmp.Or(cmp.Compare(spent[b], spent[a]), cmp.Compare(a, b)) })
	return fields[:min(len(fields), maxPinned)]
}

// pinnedFields are those that queries narrow to a few values, and those that the table is sorted by now.
func (w workload) pinnedFields() []string {
	fields := w.costliest(func(use gateway.Use) bool {
		_, fits := w.typeOf(use.Field)
		return fits && use.How != gateway.Read && use.Field != record.Message && use.Field != record.Timestamp
	})
	for _, field := range w.table.Current().Schema.OrderBy {
		if field != record.Timestamp && !slices.Contains(fields, field) {
			fields = append(fields, field)
		}
	}
	return fields
}

// typeOf is the type that a field's column has, or should get. A field of several types, or of arrays, has none.
func (w workload) typeOf(field string) (models.ColumnType, bool) {
	for _, column := range append(catalog.CoreColumns(), w.table.Current().Schema.Columns...) {
		if column.Name == field {
			return column.Type, true
		}
	}
	types, _ := w.table.Describe(field)
	if len(types) != 1 {
		return "", false
	}
	const mostLabels = 10_000
	if values := w.values[field]; types[0] == record.String.TypeName() && values > 0 && values <= mostLabels {
		return models.LabelColumn, true
	}
	of, ok := map[string]models.ColumnType{
		record.String.TypeName(): models.StringColumn, record.Number.TypeName(): models.FloatColumn, record.Bool.TypeName(): models.BoolColumn,
	}[types[0]]
	if field == record.ID || field == record.Table {
		return "", false
	}
	return of, ok
}

func (w workload) isText(field string) bool {
	of, _ := w.typeOf(field)
	return of == models.StringColumn || of == models.LabelColumn
}

// reads estimates how many lines of a day a query must read under a layout.
func (w workload) reads(h habit, schema models.Schema) float64 {
	inRange := 1.0
	if h.span > 0 && w.dayLength > 0 {
		inRange = min(1, float64(h.span)/float64(w.dayLength))
	}
	// Each value of a leading column that the query leaves open is a separate run of lines, with a granule wasted at its edge.
	share, runs := inRange, 1.0
	if slices.Equal(schema.OrderBy, []string{record.Timestamp}) && h.has(record.Level, gateway.Errors) {
		share *= errorShare
	}
	for _, field := range schema.OrderBy[:slices.Index(schema.OrderBy, record.Timestamp)] {
		switch values := max(1, w.values[field]); {
		case !w.narrows(h, field, schema):
			runs *= values
		case h.has(field, gateway.Errors):
			share *= errorShare
		default:
			share /= values
		}
	}
	lines := min(w.lines, w.lines*share+runs*granule)
	// An index leaves the granules that have a match, which at worst is one for each.
	for field, values := range w.values {
		if values > 0 && w.indexed(h, field, schema) {
			lines = min(lines, max(1, w.lines*inRange/values)*granule)
		}
	}
	return lines
}

// narrows reports whether the engine can skip to a query's values in a sorted column. Only a set index can do that for words.
func (w workload) narrows(h habit, field string, schema models.Schema) bool {
	if h.has(field, gateway.Equal) {
		return true
	}
	return h.has(field, gateway.Word, gateway.Errors) && (!w.isText(field) || slices.Contains(schema.Indexes, models.Index{Column: field, Type: models.SetIndex}))
}

func (w workload) indexed(h habit, field string, schema models.Schema) bool {
	if !h.has(field, gateway.Equal, gateway.Word) {
		return false
	}
	declared := slices.ContainsFunc(schema.Columns, func(column models.Column) bool { return column.Name == field })
	if column, promoted := w.table.Current().PromotedColumn(field, record.String); promoted && !declared {
		return len(w.table.Current().Source(column).Indexes) > 0
	}
	return slices.ContainsFunc(schema.Indexes, func(index models.Index) bool {
		return index.Column == field && (index.Type == models.TokenBFIndex || index.Type == models.TextIndex ||
			index.Type == models.BloomIndex && (h.has(field, gateway.Equal) || !w.isText(field)))
	})
}

// weigh fills in what a proposal means for each habit, given the share of its present cost that it would keep.
func (w workload) weigh(p Proposal, factorOf func(habit) float64) Proposal {
	const marked, mostNamed = 1.5, 10
	var total, saved float64
	p.Gains, p.Losses = []Effect{}, []Effect{}
	for _, h := range w.habits {
		h.Factor = factorOf(h)
		total, saved = total+h.EngineMS, saved+h.EngineMS*(1-h.Factor)
		if h.Factor <= 1/marked && len(p.Gains) < mostNamed {
			p.Gains = append(p.Gains, h.Effect)
		} else if h.Factor >= marked && len(p.Losses) < mostNamed {
			p.Losses = append(p.Losses, h.Effect)
		}
	}
	if total > 0 {
		p.Saving = saved / total
	}
	return p
}

// weighLayout is weigh for a change of order or indexes.
func (w workload) weighLayout(p Proposal) Proposal {
	return w.weigh(p, func(h habit) float64 {
		return max(1, w.reads(h, p.Change)) / max(1, w.reads(h, w.table.Current().Schema))
	})
}
