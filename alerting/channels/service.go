// Package channels keeps the places that a team's notifications go to, and gets each notification there.
//
// A message is stored in the transaction that causes it, and is sent at least once, always under the same id.
// The messages of one rule reach a channel in their order.
package channels

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/alerting/notify"
	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/mail"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/internal/secrets"
	"github.com/logbay/logbay/models"
)

// Config is what a Service needs.
type Config struct {
	Meta   *metadb.DB
	Access *access.Control
	Box    *secrets.Box
	Guard  notify.Guard
	// Mail is nil without --smtp.
	Mail *mail.Mailer
	// URL is where people reach this Logbay.
	URL string
	// HeartbeatURL, if set, is called while SchedulerAlive says so. A nil SchedulerAlive always does.
	HeartbeatURL   string
	SchedulerAlive func() bool
	Log            *slog.Logger
	Now            func() time.Time
}

// Service holds the use cases about channels, and delivers their messages.
type Service struct {
	cfg     Config
	db      *metadb.DB
	sender  *notify.Sender
	metrics metrics
	wake    chan struct{}
	// leasedUntil is when this server must stop delivering, unless Renew is called again.
	leasedUntil atomic.Pointer[time.Time]
}

// New returns a Service, which delivers nothing before Start and Renew.
func New(cfg Config) *Service {
	s := &Service{cfg: cfg, db: cfg.Meta, sender: notify.NewSender(cfg.Guard, cfg.Mail, cfg.URL), metrics: newMetrics(), wake: make(chan struct{}, 1)}
	s.leasedUntil.Store(&time.Time{})
	return s
}

// Channel is a channel as its team sees it, without its secrets.
type Channel struct {
	ID   int64  `json:"id"`
	Team string `json:"team"`
	Name string `json:"name"`
	Type string `json:"type"`
	models.ChannelSettings
	// Fallback names the channel that gets what this one cannot deliver.
	Fallback string `json:"fallback,omitempty"`
	// Failing says that the latest try failed, and Error why.
	Failing      bool       `json:"failing"`
	Error        string     `json:"error,omitempty"`
	FailingSince *time.Time `json:"failing_since,omitempty"`
	DeliveredAt  *time.Time `json:"delivered_at,omitempty"`
	// Waiting counts the messages that are still to be sent.
	Waiting int `json:"waiting"`
}

// Types lists the kinds of channel that this server can send to.
func (s *Service) Types() []notify.Type {
	return slices.DeleteFunc(notify.Types(), func(kind notify.Type) bool { return kind.Has("to") && s.cfg.Mail == nil })
}

// Team returns a team with the caller's role in it, provided that this allows action.
func (s *Service) Team(ctx context.Context, who access.Principal, action access.Action, teamName string) (access.TeamRole, error) {
	return s.cfg.Access.AuthorizeTeamRole(ctx, who, action, teamName)
}

// List returns a team's channels by name, to any member.
func (s *Service) List(ctx context.Context, who access.Principal, teamName string) ([]Channel, error) {
	team, err := s.cfg.Access.AuthorizeTeam(ctx, who, access.Read, teamName)
	if err != nil {
		return nil, err
	}
	return list(s.db.Read(ctx).Where("c.team_id = ?", team.ID), team)
}

// Get returns one of List.
func (s *Service) Get(ctx context.Context, who access.Principal, teamName, name string) (Channel, error) {
	team, err := s.cfg.Access.AuthorizeTeam(ctx, who, access.Read, teamName)
	if err != nil {
		return Channel{}, err
	}
	return get(s.db.Read(ctx), team, name)
}

func get(db *gorm.DB, team models.Team, name string) (Channel, error) {
	found, err := list(db.Where("c.team_id = ? AND c.name = ?", team.ID, name), team)
	if err != nil {
		return Channel{}, err
	}
	if len(found) == 0 {
		return Channel{}, noChannel(team, name)
	}
	return found[0], nil
}

func list(narrowed *gorm.DB, team models.Team) ([]Channel, error) {
	var rows []struct {
		models.Channel
		Fallback string
		Waiting  int
	}
	err := narrowed.Table("channels c").Joins("LEFT JOIN channels f ON f.id = c.fallback_id").Order("c.name").
		Select("c.*, coalesce(f.name, '') AS fallback, (SELECT count(*) FROM deliveries WHERE channel_id = c.id AND state = 'waiting') AS waiting").
		Find(&rows).Error
	channels := make([]Channel, len(rows))
	for i, row := range rows {
		channels[i] = Channel{
			ID: row.ID, Team: team.Name, Name: row.Name, Type: row.Type, ChannelSettings: row.Settings, Fallback: row.Fallback,
			Failing: row.FailingSince != nil, Error: row.Error, FailingSince: row.FailingSince, DeliveredAt: row.DeliveredAt, Waiting: row.Waiting,
		}
	}
	return channels, err
}

func find(db *gorm.DB, team models.Team, name string) (record models.Channel, err error) {
	err = db.Limit(1).Find(&record, "team_id = ? AND name = ?", team.ID, strings.TrimSpace(name)).Error
	if err == nil && record.ID == 0 {
		err = noChannel(team, name)
	}
	return record, err
}

func noChannel(team models.Team, name string) error {
	return fault.New(fault.NotFound, "Team %q has no channel %.100q.", team.Name, name)
}
