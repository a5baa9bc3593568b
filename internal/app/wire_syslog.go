package app

import (
	"context"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/ingest"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/internal/secrets"
	"github.com/logbay/logbay/internal/syslog"
)

func (s *Server) wireSyslog(ctx context.Context, meta *metadb.DB, control *access.Control, writing *ingest.Service, secret string) (*syslog.Service, error) {
	listeners := syslog.New(syslog.Config{Meta: meta, Access: control, Ingest: writing, Secrets: secrets.New([]byte(secret)), Log: s.cfg.Log, Now: s.cfg.Now})
	stop, err := listeners.Start(ctx)
	if err == nil {
		s.onStop(stop)
	}
	return listeners, err
}
