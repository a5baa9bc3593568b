package catalog

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/record"
)

// Hiding is all that must be hidden with some fields, for their values to stay unknown.
// It is regular expressions on names, so that Go and ClickHouse decide alike. The zero Hiding hides nothing.
type Hiding struct {
	// Core are the hidden core columns.
	Core []string

	names, arrayNames *regexp.Regexp
}

// hide takes an owner's names, and also exact ones, of which an empty one stands for all.
func (t *Table) hide(names, also []string) (hiding Hiding) {
	var trees, single, arrays []string
	for _, name := range names {
		trees, arrays = append(trees, strings.ReplaceAll(regexp.QuoteMeta(name), `\*`, `.*`)), append(arrays, holders(name)...)
	}
	for _, name := range also {
		single = append(single, cmp.Or(regexp.QuoteMeta(name), ".*"))
	}
	named := namePattern(trees, single)
	for _, column := range []string{record.Domain, record.Level, record.Host} { // a message's key is moved, not copied
		if named.MatchString(column) {
			for _, key := range t.KeysOf(column) {
				single = append(single, regexp.QuoteMeta(key))
			}
		}
	}
	secret := namePattern(trees, single)
	for _, column := range []string{record.Message, record.Domain, record.Level, record.Host} {
		if slices.ContainsFunc(t.KeysOf(column), secret.MatchString) {
			hiding.Core, single = append(hiding.Core, column), append(single, column)
		}
	}
	hiding.names, hiding.arrayNames = namePattern(trees, single), namePattern(trees, append(single, arrays...))
	return hiding
}

// holders match the names of the arrays in whose objects a field could lie, since those are not taken apart.
func holders(name string) (patterns []string) {
	start, _, open := strings.Cut(name, "*")
	for at, r := range start {
		if r == '.' {
			patterns = append(patterns, regexp.QuoteMeta(start[:at]))
		}
	}
	if open {
		patterns = append(patterns, regexp.QuoteMeta(start)+".*")
	}
	return patterns
}

func namePattern(trees, single []string) *regexp.Regexp {
	pattern := `(?:` + strings.Join(trees, "|") + `)(?:\.|$)`
	if len(single) > 0 {
		pattern += `|(?:` + strings.Join(single, "|") + `)(?:\.\d+)?$` // a second twin gets a number
	}
	return regexp.MustCompile(`^(?is:(?:original\.)*(?:` + pattern + `))`)
}

// KeysOf are the keys from which a core column of any stored line may have been taken.
func (t *Table) KeysOf(column string) []string {
	return append(record.SourceKeys(column, t.Settings.CoreKeys), t.PastCoreKeys[column]...)
}

// coreKeysSoFar is what PastCoreKeys must hold once the settings change.
func (t *Table) coreKeysSoFar() map[string][]string {
	all := map[string][]string{}
	for _, keys := range []map[string][]string{t.PastCoreKeys, t.Settings.CoreKeys} {
		for column := range keys {
			all[column] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(all[column], keys[column]))))
		}
	}
	return all
}

// Pattern matches the names of the hidden custom fields of one kind. It is nil if there are none.
func (h Hiding) Pattern(kind record.Kind) *regexp.Regexp {
	if kind == record.Array {
		return h.arrayNames
	}
	return h.names
}

// Hides reports whether a field's values of one kind are hidden. A line's time and identity never are.
func (h Hiding) Hides(field string, kind record.Kind) bool {
	if IsCore(field) || field == record.Table {
		return slices.Contains(h.Core, field)
	}
	return h.names != nil && h.Pattern(kind).MatchString(field)
}

// HidesAny reports whether a Hiding covers any value that the table holds.
func (t *Table) HidesAny(hiding Hiding) bool {
	return slices.ContainsFunc(t.FieldNames(), func(field string) bool {
		return hiding.Hides(field, record.String) || t.Contents.kindsOf(field).has(record.Array) && hiding.Hides(field, record.Array)
	})
}
