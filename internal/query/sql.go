package query

import (
	"context"
	"fmt"
	"maps"

	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/usersql"
)

// UserSQL is a user's SELECT over what their Grants allow. Its one row is the whole answer.
type UserSQL struct {
	statement usersql.Statement
	limit     int
	// wide says that some table gives so many columns that blocks of the usual length would take too much memory.
	wide bool
}

const wideColumns = 64

// RewriteSQL puts tables in the place of a query's names: each is a SQLTable, or holds no lines. The answer ends after limit rows.
func RewriteSQL(q *usersql.Query, tables map[string]usersql.Table, criteria Criteria, limit int) (UserSQL, error) {
	statement, err := q.Rewrite(usersql.Options{Table: func(name string) usersql.Table { return tables[name] }, Now: criteria.Now, Limit: limit + 1})
	sql := UserSQL{statement: statement, limit: limit}
	for _, name := range q.Tables {
		if table, ok := tables[name].(*SQLTable); ok {
			sql.wide = sql.wide || table.widest > wideColumns
		}
	}
	return sql, err
}

// Identity is the same for statements that give the same answer on the same lines.
func (s UserSQL) Identity() string { return fmt.Sprint(s.limit, " ", s.statement.SQL) }

func (UserSQL) sealed() {}

// Read implements Readable.
func (s UserSQL) Read(ctx context.Context, db *logdb.DB, settings logdb.Settings) ([]logdb.Answer, uint64, error) {
	settings = maps.Clone(settings)
	maps.Copy(settings, logdb.Settings{
		"session_timezone": "UTC", "cast_string_to_date_time_mode": "best_effort",
		// A user's condition on a field in a map reads the map whole; see settingsFor.
		"enable_multiple_prewhere_read_steps": 0,
	})
	if s.wide {
		settings["max_block_size"] = 4096
	}
	answer, linesRead, err := db.ReadAnswer(ctx, s.statement.SQL, settings, s.limit)
	if refusal, ok := logdb.RefusalIn(err); ok {
		err = s.statement.Explain(refusal)
	}
	for i, column := range answer.Columns {
		answer.Columns[i] = logdb.AnswerColumn{Name: usersql.Unmark(column.Name), Type: usersql.Unmark(column.Type)}
	}
	return []logdb.Answer{answer}, linesRead, err
}
