package flow

import (
	"context"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/ingest"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/models"
)

// Config is what a Service needs.
type Config struct {
	Meta    *metadb.DB
	Access  *access.Control
	Catalog *catalog.Catalog
	Ingest  *ingest.Service
	Monitor *Monitor
	Now     func() time.Time
}

// Service shows a table's flow to its team, and its rejected lines to its editors.
type Service struct {
	cfg Config
	// replaying is held from the reading of rejected lines until they are marked as replayed.
	replaying chan struct{}
}

// New returns a Service.
func New(cfg Config) *Service { return &Service{cfg: cfg, replaying: make(chan struct{}, 1)} }

// open authorizes a member of the table's team, and brings the records up to date.
func (s *Service) open(ctx context.Context, who access.Principal, action access.Action, table string) (access.Grant, error) {
	grant, err := s.cfg.Access.Authorize(ctx, who, action, table)
	if err != nil {
		return grant, err
	}
	if grant.Role() == "" { // an outsider, or a token, which may write too
		return grant, fault.New(fault.Forbidden, "The flow of table %q is for the members of its team.", table)
	}
	return grant, s.cfg.Monitor.save(ctx)
}

// Origin is where lines come from.
type Origin struct {
	// Via is the way in, such as api, otlp or kafka.
	Via string `json:"via"`
	// Kind is token, user, or bound for a listener or a topic.
	Kind string `json:"kind"`
	Name string `json:"name"`
}

// origins returns a function that names a table's sources as they are called now.
func (s *Service) origins(ctx context.Context, tableID int64) (func(models.SourceKey) Origin, error) {
	var known []struct{ Kind, Sender, Name string }
	err := s.cfg.Meta.Read(ctx).Raw(`SELECT ? AS kind, id AS sender, name FROM ingest_tokens WHERE table_id = ?
		UNION ALL SELECT kind, sender, email FROM flow_sources JOIN users ON users.id = CAST(sender AS INTEGER) WHERE table_id = ? AND kind = ?`,
		models.TokenSource, tableID, tableID, models.UserSource).Scan(&known).Error
	names := map[[2]string]string{}
	for _, each := range known {
		names[[2]string{each.Kind, each.Sender}] = each.Name
	}
	return func(key models.SourceKey) Origin {
		name, found := names[[2]string{key.Kind, key.Sender}]
		if key.Kind == models.BoundSource {
			name = key.Sender
		} else if !found {
			name = "(removed)"
		}
		return Origin{key.Via, key.Kind, name}
	}, err
}

func timeOf(nanos int64) *time.Time {
	if nanos == 0 {
		return nil
	}
	return new(time.Unix(0, nanos).UTC())
}
