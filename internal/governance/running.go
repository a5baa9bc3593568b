package governance

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/querylog"
)

// maxListed bounds the list of running queries.
const maxListed = 200

// Running is a query that has not ended. RowsRead counts only its finished statements.
type Running struct {
	ID string `json:"id"`
	querylog.Query
	Text string `json:"text"`
	// Waiting says that it is in the queue.
	Waiting bool `json:"waiting"`
}

// Running lists who's own queries, or everyone's for an administrator, the oldest first.
func (s *Service) Running(ctx context.Context, who access.Principal) ([]Running, error) {
	active, err := s.visibleTo(ctx, who)
	if err != nil {
		return nil, err
	}
	return s.describe(ctx, active[:min(len(active), maxListed)])
}

func (s *Service) visibleTo(ctx context.Context, who access.Principal) ([]gateway.Active, error) {
	user, err := s.cfg.Access.AuthorizeUser(ctx, who)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(s.cfg.Gateway.Active(), func(a gateway.Active) bool {
		// What is warmed in a user's name is not something that they typed.
		return !user.Admin && (a.Who.UserID() != user.ID || a.Origin == gateway.Warming)
	}), nil
}

func (s *Service) describe(ctx context.Context, active []gateway.Active) (running []Running, err error) {
	describer := querylog.NewDescriber(s.cfg.Meta)
	for _, each := range active {
		shown := Running{ID: strconv.FormatInt(each.ID, 10), Text: querylog.Shorten(each.Text), Waiting: each.Waiting}
		if shown.Query, _, err = describer.Describe(ctx, each.Record); err != nil {
			return nil, err
		}
		// As in a search's stats, the figure would tell of hidden lines.
		if each.Restricted() {
			shown.RowsRead = 0
		}
		running = append(running, shown)
	}
	return running, nil
}

// Stop ends one of the queries that Running lists.
func (s *Service) Stop(ctx context.Context, who access.Principal, id string) error {
	active, err := s.visibleTo(ctx, who)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(active, func(a gateway.Active) bool { return strconv.FormatInt(a.ID, 10) == id })
	if at < 0 {
		return fault.New(fault.NotFound, "That query is not running. It may have just ended.")
	}
	found := active[at]
	if found.Who.UserID() == who.UserID() {
		s.cfg.Gateway.Stop(found.ID, "you")
		return nil
	}
	stopped, _, err := querylog.NewDescriber(s.cfg.Meta).Describe(ctx, found.Record)
	if err != nil {
		return err
	}
	s.cfg.Gateway.Stop(found.ID, "an administrator")
	return s.cfg.Meta.Write(ctx, audit.Event{
		By: who, Action: "query.stop", Target: stopped.User, Detail: fmt.Sprintf("%s on %s, fingerprint %s", stopped.Kind, stopped.Table, stopped.Fingerprint),
	}.Record)
}
