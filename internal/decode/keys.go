package decode

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/record"
)

// column is a core column that a line's keys can fill.
type column uint8

const (
	timeColumn column = iota
	messageColumn
	domainColumn
	levelColumn
	hostColumn
	columnCount
)

// coreKey is a key that can fill a column. The lowest rank wins.
type coreKey struct {
	name   string
	column column
	rank   int
}

// coreKeys holds the keys by length, which rules out most names at once.
type coreKeys [][]coreKey

func newCoreKeys(own map[string][]string) coreKeys {
	var keys coreKeys
	for col, filled := range [columnCount]string{
		timeColumn: record.Timestamp, messageColumn: record.Message, domainColumn: record.Domain, levelColumn: record.Level, hostColumn: record.Host,
	} {
		for rank, name := range record.SourceKeys(filled, own) {
			for len(keys) <= len(name) {
				keys = append(keys, nil)
			}
			keys[len(name)] = append(keys[len(name)], coreKey{name, column(col), rank})
		}
	}
	return keys
}

// like returns the keys that name could match.
func (k coreKeys) like(name string) []coreKey {
	if name == "" || len(name) >= len(k) {
		return nil
	}
	return k[len(name)]
}

func (k coreKeys) has(name string) bool {
	return slices.ContainsFunc(k.like(name), func(key coreKey) bool { return key.matches(name) })
}

// matches ignores letter case. The name must have the key's length.
func (k *coreKey) matches(name string) bool {
	const lower = 'a' - 'A'
	return (name[0]|lower == k.name[0]|lower || name[0] >= utf8.RuneSelf) && (name == k.name || strings.EqualFold(name, k.name))
}
