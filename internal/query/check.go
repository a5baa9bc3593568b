package query

import (
	"time"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/syntax"
)

// Check finds the mistakes in a search that only compiling shows, whatever its table.
func Check(filter syntax.Node, now time.Time) error {
	empty := branch{table: &catalog.Table{Contents: &catalog.Contents{}}, generation: &catalog.Generation{}}
	compiler := filterCompiler{branch: empty, zone: time.UTC, now: now}
	compiler.node(filter)
	return compiler.err
}
