package app

import (
	"context"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/cost"
	"github.com/logbay/logbay/internal/flow"
	"github.com/logbay/logbay/internal/ingest"
	"github.com/logbay/logbay/internal/mail"
	"github.com/logbay/logbay/internal/metadb"
)

func (s *Server) wireIntake(
	ctx context.Context, meta *metadb.DB, control *access.Control, stored *catalog.Catalog, mailer *mail.Mailer, monitor *flow.Monitor,
) (*ingest.Service, *cost.Service, error) {
	log, now := s.cfg.Log, s.cfg.Now
	meter, err := cost.NewMeter(ctx, meta, now)
	if err != nil {
		return nil, nil, err
	}
	s.onStop(meter.Start(log))
	disk := cost.NewDiskGuard(stored, uint64(s.cfg.MinFreeDisk), log, now)
	costs := cost.New(cost.Config{Meta: meta, Access: control, Catalog: stored, Meter: meter, Disk: disk, Mail: mailer, URL: s.URL, Log: log, Now: now})
	s.onStop(monitor.Start(log))
	writing := ingest.New(ingest.Config{Monitor: monitor, Access: control, Catalog: stored, Meter: meter, Disk: disk, Memory: int64(s.cfg.IngestMemory), Log: log, Now: now})
	s.Intake = writing
	s.onStop(writing.Wait)
	return writing, costs, nil
}
