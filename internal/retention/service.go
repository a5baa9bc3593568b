// Package retention holds the use cases that end the life of lines before their retention does.
//
// An erasure's query is the secret that is to go. So it lives only as long as the request that
// brings it: that request resolves it to _ids, and the stored job works from those.
package retention

import (
	"context"
	"sync"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/cost"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/internal/querylog"
	"github.com/logbay/logbay/models"
)

// maxListed bounds the list of a table's erasures. The audit log has them all.
const maxListed = 200

// Config is what a Service needs.
type Config struct {
	Meta    *metadb.DB
	Access  *access.Control
	Catalog *catalog.Catalog
	Gateway *gateway.Gateway
	Cost    *cost.Service
	// QueryLog holds searches for what is erased.
	QueryLog *querylog.Log
	// Forget has others drop what they keep of a table's lines.
	Forget []func(ctx context.Context, tableID int64) error
	// Secret signs the confirmations that previews give.
	Secret []byte
	Now    func() time.Time
}

// Service erases lines for those who may.
type Service struct {
	cfg     Config
	running sync.Mutex
}

// New returns a Service.
func New(cfg Config) *Service { return &Service{cfg: cfg} }

// Erasures returns a table's latest, newest first.
func (s *Service) Erasures(ctx context.Context, who access.Principal, table string) (erasures []models.Erasure, err error) {
	grant, err := s.cfg.Access.Authorize(ctx, who, access.Manage, table)
	if err != nil {
		return nil, err
	}
	err = s.cfg.Meta.Read(ctx).Order("id DESC").Limit(maxListed).Find(&erasures, "table_id = ?", grant.TableID()).Error
	return erasures, err
}

// Erasure returns one of a table's.
func (s *Service) Erasure(ctx context.Context, who access.Principal, table string, id int64) (erasure models.Erasure, err error) {
	grant, err := s.cfg.Access.Authorize(ctx, who, access.Manage, table)
	if err != nil {
		return erasure, err
	}
	found := s.cfg.Meta.Read(ctx).Find(&erasure, "table_id = ? AND id = ?", grant.TableID(), id)
	if found.Error == nil && found.RowsAffected == 0 {
		return erasure, fault.New(fault.NotFound, "Table %q has no such erasure.", table)
	}
	return erasure, found.Error
}
