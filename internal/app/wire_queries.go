package app

import (
	"context"

	"github.com/logbay/logbay/handlers"
	"github.com/logbay/logbay/internal/advisor"
	"github.com/logbay/logbay/internal/governance"
	"github.com/logbay/logbay/internal/querylog"
	"github.com/logbay/logbay/internal/search"
)

// wireQueries starts the query log, and adds the use cases that build on it.
func (s *Server) wireQueries(ctx context.Context, reading search.Config, use *handlers.UseCases) error {
	s.QueryLog = querylog.New(querylog.Config{
		Meta: reading.Meta, Catalog: reading.Catalog, Gateway: reading.Gateway, Ingest: use.Ingest,
		KeptDays: int(s.cfg.QueryLogDays), Pause: s.cfg.QueryLogPause, Log: s.cfg.Log, Now: s.cfg.Now,
	})
	stop, err := s.QueryLog.Start(ctx)
	if err != nil {
		return err
	}
	s.onStop(stop)
	use.Governance = governance.New(governance.Config{
		Meta: reading.Meta, Access: reading.Access, Gateway: reading.Gateway, Search: use.Search, QueryLog: s.QueryLog, Now: s.cfg.Now,
	})
	use.Advisor = advisor.New(advisor.Config{Access: reading.Access, Catalog: reading.Catalog, Search: use.Search, QueryLog: s.QueryLog, Now: s.cfg.Now})
	return nil
}
