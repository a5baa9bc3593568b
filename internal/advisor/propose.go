package advisor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

const (
	// These are the savings that make a change worth it. A new order also affects the queries that nobody has asked yet.
	worthOrder, worthAdding = 0.3, 0.1
	// An index counts as unused once it is a day old, and so many queries have done without it.
	enoughQueries = 100
)

func (w workload) proposals() []Proposal {
	all := slices.Concat(w.order(), w.indexes(), w.columns())
	slices.SortStableFunc(all, func(a, b Proposal) int { return cmp.Compare(b.Saving, a.Saving) })
	return append(all, w.unusedIndexes()...)
}

// draft is a copy of the present layout, in which some fields have columns.
func (w workload) draft(fields ...string) models.Schema {
	now := w.table.Current().Schema
	schema := models.Schema{Columns: append([]models.Column{}, now.Columns...), OrderBy: slices.Clone(now.OrderBy), Indexes: append([]models.Index{}, now.Indexes...)}
	for _, field := range fields {
		if _, declared := w.table.Current().Declared(field); !declared && !catalog.IsCore(field) {
			of, _ := w.typeOf(field)
			schema.Columns = append(schema.Columns, models.Column{Name: field, Type: of})
		}
	}
	return schema
}

// order tries time alone, and each one or two of the pinned fields before it. A longer key must earn its second column.
func (w workload) order() []Proposal {
	const worthColumn = 0.05
	best := w.sortedBy()
	try := func(fields ...string) {
		if p := w.sortedBy(fields...); p.Saving-worthColumn*float64(len(p.Change.OrderBy)) > best.Saving-worthColumn*float64(len(best.Change.OrderBy)) {
			best = p
		}
	}
	fields := w.pinnedFields()
	for _, first := range fields {
		try(first)
		for _, second := range fields {
			if second != first {
				try(first, second)
			}
		}
	}
	if best.Saving < worthOrder {
		return nil
	}
	return []Proposal{best}
}

func (w workload) sortedBy(fields ...string) Proposal {
	p := Proposal{Kind: "order_by", Change: w.draft(fields...)}
	p.Change.OrderBy = append(slices.Clone(fields), record.Timestamp)
	p.Title = "Order by " + strings.Join(p.Change.OrderBy, ", ")
	p.Reason = "In order of time, with errors kept together, a query reads little beyond its range."
	if len(fields) > 0 {
		p.Reason = fmt.Sprintf("Much of the engine's time goes to queries that ask for one %s. In this order those lines lie together, and the rest is skipped.", strings.Join(fields, " or "))
	}
	for _, field := range fields {
		set := models.Index{Column: field, Type: models.SetIndex}
		byWord := slices.ContainsFunc(w.habits, func(h habit) bool { return h.has(field, gateway.Word, gateway.Errors) })
		if byWord && w.isText(field) && !slices.Contains(p.Change.Indexes, set) {
			p.Change.Indexes = append(p.Change.Indexes, set)
			p.Reason += fmt.Sprintf(" A set index does the same for %s:word.", field)
		}
	}
	return w.weighLayout(p)
}

func (w workload) indexes() (proposals []Proposal) {
	for _, field := range w.pinnedFields() {
		index := models.Index{Column: field, Type: models.BloomIndex}
		if w.isText(field) && slices.ContainsFunc(w.habits, func(h habit) bool { return h.has(field, gateway.Word) }) {
			index.Type = models.TokenBFIndex
		}
		p := Proposal{
			Kind: "index", Title: fmt.Sprintf("Add a %s index on %s", index.Type, field), Change: w.draft(field),
			Reason: fmt.Sprintf("Queries look for single values of %s, which has %s or more. The index skips the blocks that lack them.", field, humanize.Comma(int64(w.values[field]))),
		}
		p.Change.Indexes = append(p.Change.Indexes, index)
		if of, _ := w.typeOf(field); of != models.TimeColumn {
			if p = w.weighLayout(p); p.Saving >= worthAdding {
				proposals = append(proposals, p)
			}
		}
	}
	return proposals
}

func (w workload) columns() (proposals []Proposal) {
	if w.lines < granule {
		return nil
	}
	inMap := func(use gateway.Use) bool {
		_, storage := w.table.Describe(use.Field)
		_, fits := w.typeOf(use.Field)
		return fits && storage == "map"
	}
	for _, field := range w.costliest(inMap) {
		p := w.weigh(Proposal{
			Kind: "column", Title: "Give " + field + " a column", Change: w.draft(field),
			Reason: field + " shares a map with the other rare fields, so each query on it reads all of those too.",
		}, func(h habit) float64 {
			if h.mentions(field) {
				return 1.0 / mapPenalty
			}
			return 1
		})
		if p.Saving >= worthAdding {
			proposals = append(proposals, p)
		}
	}
	return proposals
}

func (w workload) unusedIndexes() (proposals []Proposal) {
	if w.queries() < enoughQueries || len(w.habits) == maxHabits { // a query that uses one may be among those left out
		return nil
	}
	searched := w.table.Settings.SearchFields
	if len(searched) == 0 {
		searched = syntax.DefaultSearchFields()
	}
	for _, index := range w.table.Current().Schema.Indexes {
		uses := func(h habit) bool {
			return h.mentions(index.Column) || h.mentions(record.Message) && syntax.IsUnder(index.Column, searched)
		}
		// Every query has a range, so an index on time is always in use.
		if index.Column == record.Timestamp || !w.hasHadItsChance(index) || slices.ContainsFunc(w.habits, uses) {
			continue
		}
		p := Proposal{
			Kind: "drop_index", Title: fmt.Sprintf("Drop the %s index on %s", index.Type, index.Column), Change: w.draft(), Gains: []Effect{}, Losses: []Effect{},
			Reason: fmt.Sprintf("None of the %s logged queries names %s. The index costs disk, and time on each insert.", humanize.Comma(int64(w.queries())), index.Column),
		}
		p.Change.Indexes = slices.DeleteFunc(p.Change.Indexes, func(other models.Index) bool { return other == index })
		proposals = append(proposals, p)
	}
	return proposals
}

func (w workload) hasHadItsChance(index models.Index) bool {
	return slices.ContainsFunc(w.table.Generations, func(g *catalog.Generation) bool {
		return slices.Contains(g.Schema.Indexes, index) && w.now.Sub(g.CreatedAt) >= day
	})
}
