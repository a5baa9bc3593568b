// Package handlers turns HTTP requests into calls of the use cases, and their results into pages or JSON.
// It decides no rights: a handler passes the caller on, and returns any error for Fail to answer.
package handlers

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/alerting"
	"github.com/logbay/logbay/alerting/channels"
	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/advisor"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/cost"
	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/internal/flow"
	"github.com/logbay/logbay/internal/governance"
	"github.com/logbay/logbay/internal/ingest"
	"github.com/logbay/logbay/internal/kafka"
	"github.com/logbay/logbay/internal/kibana"
	"github.com/logbay/logbay/internal/lookups"
	"github.com/logbay/logbay/internal/manifest"
	"github.com/logbay/logbay/internal/parsing"
	"github.com/logbay/logbay/internal/retention"
	"github.com/logbay/logbay/internal/saved"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/sharing"
	"github.com/logbay/logbay/internal/syslog"
	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/static"
)

// APIPrefix starts every path of the JSON API.
const APIPrefix = "/api/v1"

// UseCases are all that pages and the API can do.
type UseCases struct {
	Accounts  *accounts.Service
	Tables    *tables.Service
	Ingest    *ingest.Service
	Syslog    *syslog.Service
	Parsing   *parsing.Service
	Flow      *flow.Service
	Kafka     *kafka.Service
	Kibana    *kibana.Service
	Lookups   *lookups.Service
	Search    *search.Service
	Saved     *saved.Service
	Boards    *dashboards.Service
	Sharing   *sharing.Service
	Retention *retention.Service
	Cost      *cost.Service
	Manifest  *manifest.Service
	Alerts    *alerting.Service
	Channels  *channels.Service
	Audit     *audit.Service

	Governance *governance.Service
	Advisor    *advisor.Service
}

// Sessions keeps a browser signed in.
type Sessions interface {
	Start(c echo.Context, session accounts.Session)
	// Token is the credential that the request carries, if any.
	Token(c echo.Context) string
	End(c echo.Context)
}

// Config is what the handlers need.
type Config struct {
	UseCases
	Sessions Sessions
	// Ready fails while Logbay cannot store and search.
	Ready   func(ctx context.Context) error
	Metrics http.Handler
	// PublicURL may be nil, and each request's own host is then used.
	PublicURL *url.URL
	Log       *slog.Logger
}

// Handlers has a method for each route.
type Handlers struct {
	accounts  *accounts.Service
	tables    *tables.Service
	ingest    *ingest.Service
	syslog    *syslog.Service
	parsing   *parsing.Service
	flow      *flow.Service
	kafka     *kafka.Service
	kibana    *kibana.Service
	lookups   *lookups.Service
	search    *search.Service
	saved     *saved.Service
	boards    *dashboards.Service
	sharing   *sharing.Service
	retention *retention.Service
	cost      *cost.Service
	manifest  *manifest.Service
	alerts    *alerting.Service
	channels  *channels.Service
	audit     *audit.Service
	sessions  Sessions
	ready     func(ctx context.Context) error
	metrics   http.Handler
	publicURL *url.URL
	log       *slog.Logger
	assets    static.Assets

	governance *governance.Service
	advisor    *advisor.Service
}

// New returns the handlers.
func New(cfg Config) *Handlers {
	return &Handlers{
		syslog: cfg.Syslog,
		flow:   cfg.Flow, kafka: cfg.Kafka, kibana: cfg.Kibana, lookups: cfg.Lookups,
		accounts: cfg.Accounts, tables: cfg.Tables, ingest: cfg.Ingest, parsing: cfg.Parsing, search: cfg.Search, saved: cfg.Saved,
		sharing: cfg.Sharing, retention: cfg.Retention, cost: cfg.Cost, manifest: cfg.Manifest, audit: cfg.Audit,
		alerts: cfg.Alerts, channels: cfg.Channels, boards: cfg.Boards,
		governance: cfg.Governance, advisor: cfg.Advisor,
		sessions: cfg.Sessions, ready: cfg.Ready, metrics: cfg.Metrics, publicURL: cfg.PublicURL, log: cfg.Log, assets: static.New(),
	}
}

const principalKey = "principal"

// SetPrincipal records who is calling.
func SetPrincipal(c echo.Context, who access.Principal) { c.Set(principalKey, who) }

func principal(c echo.Context) access.Principal {
	who, _ := c.Get(principalKey).(access.Principal)
	return who
}
