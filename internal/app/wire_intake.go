package app

import (
	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/cost"
	"github.com/logbay/logbay/internal/ingest"
	"github.com/logbay/logbay/internal/mail"
	"github.com/logbay/logbay/internal/metadb"
)

func (s *Server) wireIntake(meta *metadb.DB, control *access.Control, stored *catalog.Catalog, mailer *mail.Mailer) (*ingest.Service, *cost.Service) {
	costs := cost.New(cost.Config{Meta: meta, Access: control, Catalog: stored, Mail: mailer, Log: s.cfg.Log, Now: s.cfg.Now})
	writing := ingest.New(ingest.Config{Access: control, Catalog: stored, Memory: int64(s.cfg.IngestMemory), Log: s.cfg.Log, Now: s.cfg.Now})
	s.onStop(writing.Wait)
	return writing, costs
}
