package retention

import (
	"context"
	"encoding/binary"
	"slices"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

const (
	// sliceLines is about how many lines one statement looks through, so that a table of any size stays within a search's limits.
	sliceLines = 10_000_000
	// chunkLines is how many lines one rewrite removes. Their ids make a statement of a few megabytes.
	chunkLines = 500_000
	// elsewherePatience bounds a look through every field, which is only for a warning.
	elsewherePatience = 15 * time.Second
)

// matches is the lines that a Request is about.
type matches struct {
	gateway *gateway.Gateway
	// ask has no text, since what is to be erased must reach no log.
	ask gateway.Ask
	// stored includes the expired lines that are still on disk, since a longer retention would bring them back.
	stored, unexpired query.Selection
	// elsewhere has the values that the query names by field in any other place. It is nil if there are no such values.
	elsewhere     *query.Selection
	unknownFields []string
}

func (s *Service) match(ctx context.Context, who access.Principal, grant access.Grant, req Request, now time.Time) (matches, error) {
	m := matches{gateway: s.cfg.Gateway}
	criteria, err := req.criteria(now)
	if err != nil {
		return m, err
	}
	table, err := s.cfg.Catalog.Table(ctx, grant.TableID())
	if err != nil {
		return m, err
	}
	m.ask = gateway.Ask{Who: who, Kind: "erasure", Targets: []query.Target{{Grant: grant, Table: table}}}
	for term := range syntax.Terms(criteria.Filter) {
		if name := term.Field.Name; term.Field.Scope == syntax.Named && !table.Knows(name) && !slices.Contains(m.unknownFields, name) {
			m.unknownFields = append(m.unknownFields, name)
		}
	}
	// A bare term looks in every field, not only in the search fields: a secret may have leaked into any.
	criteria.Filter = syntax.Rewrite(criteria.Filter, func(term syntax.Term, _ bool) syntax.Node {
		if term.Field.Scope == syntax.Default {
			term.Field.Scope = syntax.Anywhere
		}
		return term
	})
	selectIn := func(table *catalog.Table) (query.Selection, error) {
		return query.Select([]query.Target{{Grant: grant, Table: table, Arrival: catalog.AllTime()}}, criteria)
	}
	forEver := table.With(models.TableSettings{SearchFields: table.Settings.SearchFields})
	if m.unexpired, err = selectIn(table); err == nil {
		m.stored, err = selectIn(forEver)
	}
	if wider, differs := inAnyField(criteria.Filter); differs && err == nil {
		criteria.Filter, m.elsewhere = syntax.AllOf(wider, syntax.Not{Node: criteria.Filter}), new(query.Selection)
		*m.elsewhere, err = selectIn(forEver)
	}
	return m, inQuery(err)
}

// inAnyField looks everywhere for the values that a filter wants in custom fields.
func inAnyField(filter syntax.Node) (wider syntax.Node, differs bool) {
	wider = syntax.Rewrite(filter, func(term syntax.Term, positive bool) syntax.Node {
		if positive && term.Field.Scope == syntax.Named && !catalog.IsCore(term.Field.Name) && (term.Op == syntax.Has || term.Op == syntax.Equals) {
			term.Field, term.Op, differs = syntax.Field{Scope: syntax.Anywhere}, syntax.Has, true
		}
		return term
	})
	return wider, differs
}

// missed counts the lines that hold a named value only elsewhere.
func (m matches) missed(ctx context.Context) (lines float64, err error) {
	if m.elsewhere == nil {
		return 0, nil
	}
	ctx, cancel := context.WithTimeout(ctx, elsewherePatience)
	defer cancel()
	tally, err := run(ctx, m, m.elsewhere.Tally())
	if err != nil {
		return 0, err
	}
	return tally[0].Lines, nil
}

// slicesOf cuts the time that a selection covers into pieces of about sliceLines at most, newest first.
func slicesOf(selection query.Selection) []catalog.Range {
	extent := selection.Extent()
	span := extent.Range
	if span.Empty() {
		return nil
	}
	if extent.Lines <= sliceLines || span.To-span.From <= int64(time.Minute) {
		return []catalog.Range{span}
	}
	middle := span.From + (span.To-span.From)/2
	return append(slicesOf(selection.Within(catalog.Range{From: middle, To: span.To})), slicesOf(selection.Within(catalog.Range{From: span.From, To: middle}))...)
}

func run[T any](ctx context.Context, m matches, statement query.Readable[T]) ([]T, error) {
	q := m.gateway.Begin(ctx, m.ask)
	rows, _, err := gateway.Run(ctx, q, query.Secret(statement))
	q.End(err)
	return rows, err
}

// survey counts the lines, and returns the newest few.
func (m matches) survey(ctx context.Context) (all catalog.Extent, sample []query.Line, err error) {
	for _, slice := range slicesOf(m.stored) {
		tally, err := run(ctx, m, m.stored.Within(slice).Tally())
		if err != nil {
			return all, nil, err
		}
		if all = all.With(tally[0]); tally[0].Lines > 0 && len(sample) < sampleLines {
			lines, err := run(ctx, m, m.unexpired.Within(tally[0].Range).Rows(query.Page{Limit: sampleLines - len(sample)}))
			if err != nil {
				return all, nil, err
			}
			sample = append(sample, lines...)
		}
	}
	return all, sample, nil
}

// resolve returns the ids of the lines, packed in chunks.
func (m matches) resolve(ctx context.Context) (chunks [][]byte, lines int64, err error) {
	var all []int64
	for _, slice := range slicesOf(m.stored) {
		for above, more := int64(0), true; more; {
			ids, err := run(ctx, m, m.stored.Within(slice).IDs(above, chunkLines))
			if err != nil {
				return nil, 0, err
			}
			if all = append(all, ids...); len(all) > MaxLines {
				return nil, 0, tooMany()
			}
			if more = len(ids) == chunkLines; more {
				above = ids[len(ids)-1]
			}
		}
	}
	// Lines that arrived together share parts, so in this order few parts are rewritten for more than one chunk.
	slices.Sort(all)
	for ids := range slices.Chunk(all, chunkLines) {
		chunks = append(chunks, pack(ids))
	}
	return chunks, int64(len(all)), nil
}

func pack(ids []int64) (packed []byte) {
	var last int64
	for _, id := range ids {
		packed, last = binary.AppendVarint(packed, id-last), id
	}
	return packed
}

func unpack(packed []byte) (ids []int64) {
	var last int64
	for step, size := binary.Varint(packed); size > 0; step, size = binary.Varint(packed) {
		last, packed = last+step, packed[size:]
		ids = append(ids, last)
	}
	return ids
}
