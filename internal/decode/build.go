package decode

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/record"
)

// builder makes a record of one line's fields, whatever kind of body they came from.
type builder struct {
	flattener
	opts Options
	keys coreKeys
	// latest is the last time that is believed.
	latest time.Time

	// candidates holds, for each column, the fields that could fill it, best first.
	candidates [columnCount][]candidate
	// fates holds what becomes of each of fields.
	fates []fate
	namer namer

	unreadable, ahead timeTrouble
}

type candidate struct{ field, rank int }

type fate uint8

const (
	kept      fate = iota
	moved          // into a core column
	displaced      // to original.<name>
)

func newBuilder(opts Options) *builder {
	if opts.Now.IsZero() {
		opts.Now = time.Now()
	}
	opts.Domain, opts.DefaultDomain, opts.DefaultHost = validText(opts.Domain), validText(opts.DefaultDomain), validText(opts.DefaultHost)
	return &builder{opts: opts, keys: newCoreKeys(opts.CoreKeys), latest: opts.Now.Add(24 * time.Hour)}
}

// build turns fields into rec, for the line with that number.
func (b *builder) build(number int, rec *record.Record) {
	verbatim := isVerbatim(b.fields)
	if verbatim {
		b.fields = b.fields[:len(b.fields)-1]
	}
	b.findCandidates(len(b.fields))
	if rec.Message = b.takeMessage(); !verbatim {
		rec.Message = b.cleanMessage(rec.Message)
		if inner := b.unwrap(rec.Message); inner > 0 {
			b.findCandidates(inner)
			rec.Message = b.cleanMessage(b.takeMessage())
		}
	}
	rec.Time = b.takeTime(number)
	rec.Host = b.takeLabel(hostColumn, record.Host, "")
	rec.Domain = b.takeLabel(domainColumn, record.Domain, b.opts.Domain)
	rec.Level = record.NormalLevel(b.takeLabel(levelColumn, record.Level, ""))
	if b.isCLEF() && rec.Level == "" {
		rec.Level = "info" // Serilog leaves out the level that is its default
	}
	b.applyDefaults(rec)
	rec.Fields = b.namer.settle(b.fields, b.fates, &b.arena)
}

func (b *builder) applyDefaults(rec *record.Record) {
	rec.Domain, rec.Host = cmp.Or(rec.Domain, b.opts.DefaultDomain), cmp.Or(rec.Host, b.opts.DefaultHost)
}

// findCandidates ranks the first inner fields above all the others.
func (b *builder) findCandidates(inner int) {
	const outerRank = 1 << 20
	for col := range b.candidates {
		b.candidates[col] = b.candidates[col][:0]
	}
	b.fates = b.fates[:0]
	clef := b.isCLEF()
	for i := range b.fields {
		b.fates = append(b.fates, kept)
		name := b.fields[i].Name
		keys := b.keys.like(name)
		for k := range keys {
			key := &keys[k]
			if !key.matches(name) {
				continue
			}
			rank := 2 * key.rank
			if name != key.name {
				if clef && key.column != domainColumn && key.column != hostColumn {
					continue // a property of the template, as in "Failed: {Message}"
				}
				rank++ // "level" goes before "Level"
			}
			if i >= inner {
				rank += outerRank
			}
			b.candidates[key.column] = append(b.candidates[key.column], candidate{i, rank})
		}
	}
	for _, list := range b.candidates {
		if len(list) > 1 {
			slices.SortStableFunc(list, func(x, y candidate) int { return x.rank - y.rank })
		}
	}
}

// isCLEF reports whether the line starts as Serilog's compact formatters start theirs.
func (b *builder) isCLEF() bool {
	return len(b.fields) > 0 && b.fields[0].Name == "@t" &&
		slices.ContainsFunc(b.fields, func(field record.Field) bool { return field.Name == "@mt" || field.Name == "@m" })
}

// unwrap replaces a message that is a JSON object with its fields, which go before the
// others. It returns how many those are.
func (b *builder) unwrap(message string) int {
	outer := len(b.fields)
	if isObject, _ := b.flattenWhole(message); !isObject || len(b.fields) == outer {
		return 0
	}
	inner := len(b.fields) - outer
	for i, fate := range b.fates {
		if fate != moved {
			b.fields = append(b.fields, b.fields[i])
		}
	}
	b.fields = slices.Delete(b.fields, 0, outer)
	return inner
}

// takeLabel returns forced, or else the column's first usable value. The field stays, unless
// it has the column's own name and would only repeat it.
func (b *builder) takeLabel(col column, name, forced string) string {
	label := forced
	for _, c := range b.candidates[col] {
		field := &b.fields[c.field]
		if field.Kind == record.Array || field.Kind == record.Bool {
			continue
		}
		text := b.arena.text(&field.Value)
		if label == "" && strings.TrimSpace(text) != "" {
			label = text
		}
		if field.Name == name && text == label {
			b.fates[c.field] = moved
		}
	}
	return label
}
