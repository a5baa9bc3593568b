package dashboards

import (
	"context"
	"fmt"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/models"
)

// mostSQLRows is what a chart takes. A table shows fewer.
const mostSQLRows = 10_000

func (s *Service) readSQL(ctx context.Context, who access.Principal, panel models.Panel, scope search.Scope, data *Data) error {
	limit, display := mostSQLRows, DisplayOf(panel)
	if display != models.AsLines && display != models.AsAreas && display != models.AsBars {
		limit = MaxLines
	}
	found, err := s.cfg.Search.SQL(ctx, who, search.SQLRequest{
		SQL: panel.SQL, Query: scope.Query, From: search.Instant(scope.From), To: search.Instant(scope.To), Zone: scope.Zone, Cache: scope.Cache, Limit: limit,
	})
	if err != nil {
		return err
	}
	if len(found.Rows) > MaxLines {
		if _, overTime := found.Rows[0][0].(time.Time); !overTime { // each row is then a bar of its own
			limit, found.Rows, found.Truncated = MaxLines, found.Rows[:MaxLines], true
		}
	}
	data.Table, data.Rows, data.Stats = "", found.Rows, found.Stats
	if data.Warnings = append(data.Warnings, found.Warnings...); found.Truncated {
		data.Warnings = append(data.Warnings, fmt.Sprintf("Only the first %d rows are shown.", limit))
	}
	for _, column := range found.Columns {
		data.Columns = append(data.Columns, column.Name)
	}
	return data.shapeRows(display)
}
