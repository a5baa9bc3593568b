package syntax

import (
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/record"
)

// DefaultSearchFields are where a term with no field looks, unless the table names its own:
// the message, and the fields in which loggers put a cause.
func DefaultSearchFields() []string {
	return []string{record.Message, "error", "err", "exception", "stack", "stacktrace", "stack_trace", "exc_info", "@x"}
}

// IsDefaultSearchField reports whether name is one of DefaultSearchFields, or is nested under one.
func IsDefaultSearchField(name string) bool { return IsUnder(name, DefaultSearchFields()) }

// IsUnder reports whether name is one of roots, or is nested under one.
func IsUnder(name string, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool {
		rest, ok := strings.CutPrefix(name, root)
		return ok && (rest == "" || rest[0] == '.')
	})
}
