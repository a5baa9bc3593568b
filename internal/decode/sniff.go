package decode

import (
	"path"
	"strings"
)

// HeadBytes is how much of a text decides its content type and its line ends.
const HeadBytes = 64 << 10

// PlainName is a file's name without the ending that compression gave it.
func PlainName(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".zst"), ".bz2")
}

// Sniff returns the content type for a file, by its name or else by head, its first bytes.
// JSON Lines under another name are Text, which also keeps the lines that are not JSON.
func Sniff(name, head string) string {
	switch path.Ext(PlainName(strings.ToLower(name))) {
	case ".json", ".jsonl", ".ndjson":
		return JSON
	case ".csv", ".tsv":
		return CSV
	}
	head = strings.TrimLeft(head[:min(len(head), HeadBytes)], jsonSpace)
	first, _, _ := strings.Cut(head, "\n")
	element, isArray := strings.CutPrefix(head, "[")
	element = strings.TrimLeft(element, jsonSpace)
	switch {
	case opensPrettyObject(element), isArray && (strings.HasPrefix(element, `{"`) || strings.TrimSpace(first) == "["):
		return JSON
	case !strings.HasPrefix(first, "{") && detectLayout(first, true, newCoreKeys(nil)).keys >= 2:
		return CSV
	}
	return Text
}
