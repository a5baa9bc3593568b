package catalog

import (
	"context"
	"fmt"

	"github.com/logbay/logbay/internal/logdb"
)

// Blanking takes the text out of some lines, and leaves the rest of them. The fields that it names are declared ones.
type Blanking struct {
	// The lines are those whose field Key holds any of Marks.
	Key   string
	Marks []string
	// Their Fields become empty, and they get Message in place of their own.
	Fields  []string
	Message string
}

// Blank reports whether a Blanking is done in every generation. If not, it sees to it, as DeleteLines does.
func (c *Catalog) Blank(ctx context.Context, tableID int64, b Blanking) (done bool, err error) {
	table, err := c.tables.Get(ctx, tableID)
	if err != nil {
		return false, err
	}
	if running, err := c.rewriting(ctx, table.physicalNames()); running || err != nil {
		return false, err
	}
	done = true
	for _, g := range table.Generations {
		changes := fmt.Sprintf("message = %s, %s = ''", logdb.Quote(b.Message), WordsColumn)
		for _, field := range b.Fields {
			changes += ", " + g.physicalName(field) + " = ''" // a NULL would only mask the value, which would stay on disk
		}
		condition := fmt.Sprintf("message != %s AND multiSearchAny(assumeNotNull(%s), [%s])", logdb.Quote(b.Message), g.physicalName(b.Key), logdb.QuoteAll(b.Marks))
		holds, err := c.logs.Holds(ctx, g.Name, condition)
		if holds {
			done, err = false, c.logs.StartUpdating(ctx, g.Name, changes, condition)
		}
		if err != nil {
			return false, err
		}
	}
	return done, nil
}
