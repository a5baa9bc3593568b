package catalog

import (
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

// Hide covers each name in any letter case, what is nested under it, its original. twin, and an array that may hold it.
// A core column is hidden with any key that can fill it, and takes the fields that it is copied from along.
func (t *Table) Hide(names []string) (hiding Hiding) {
	if len(names) == 0 {
		return hiding
	}
	var trees, single, arrays []string
	for _, name := range names {
		trees = append(trees, regexp.QuoteMeta(name))
		for at, r := range name {
			if r == '.' {
				arrays = append(arrays, regexp.QuoteMeta(name[:at]))
			}
		}
	}
	named := namePattern(trees, nil)
	for _, column := range []string{record.Message, record.Domain, record.Level, record.Host} {
		keys := record.SourceKeys(column, t.Settings.CoreKeys)
		if !slices.ContainsFunc(keys, named.MatchString) {
			continue
		}
		hiding.Core, single = append(hiding.Core, column), append(single, column)
		if column != record.Message && named.MatchString(column) { // a message's key is moved, not copied
			for _, key := range keys {
				single = append(single, regexp.QuoteMeta(key))
			}
		}
	}
	hiding.names, hiding.arrayNames = namePattern(trees, single), namePattern(trees, append(single, arrays...))
	return hiding
}

func namePattern(trees, single []string) *regexp.Regexp {
	pattern := `(?:` + strings.Join(trees, "|") + `)(?:\.|$)`
	if len(single) > 0 {
		pattern += `|(?:` + strings.Join(single, "|") + `)(?:\.\d+)?$` // a second twin gets a number
	}
	return regexp.MustCompile(`^(?i:(?:original\.)*(?:` + pattern + `))`)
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

// HoldsArrays reports whether any line has an array under that name.
func (t *Table) HoldsArrays(field string) bool { return t.Contents.kindsOf(field).has(record.Array) }
