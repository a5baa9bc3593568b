// Package handlers turns HTTP requests into calls of the use cases, and their results into pages or JSON.
// It decides no rights: a handler passes the caller on, and returns any error for Fail to answer.
package handlers

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/ingest"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/static"
)

// APIPrefix starts every path of the JSON API.
const APIPrefix = "/api/v1"

// Tables holds the use cases about tables.
type Tables interface {
	List(ctx context.Context, who access.Principal) ([]tables.Table, error)
	Get(ctx context.Context, who access.Principal, name string) (tables.Table, error)
	Create(ctx context.Context, who access.Principal, req tables.Request) (tables.Table, error)
	Update(ctx context.Context, who access.Principal, name string, req tables.Request) (tables.Table, error)
	Delete(ctx context.Context, who access.Principal, name string) error
	Preview(ctx context.Context, who access.Principal, req tables.Request) (string, error)
}

// Ingester stores lines.
type Ingester interface {
	Ingest(ctx context.Context, who access.Principal, req ingest.Request) (ingest.Result, error)
}

// Searcher reads lines.
type Searcher interface {
	Run(ctx context.Context, who access.Principal, req search.Request) (search.Result, error)
	Aggregate(ctx context.Context, who access.Principal, req search.AggregateRequest) (search.Aggregation, error)
	Values(ctx context.Context, who access.Principal, req search.ValuesRequest) ([]search.ValueCount, error)
	Fields(ctx context.Context, who access.Principal, table string) ([]search.FieldInfo, error)
	Span(ctx context.Context, who access.Principal, table string) (search.Span, error)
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
	Accounts *accounts.Service
	Tables   Tables
	Ingest   Ingester
	Search   Searcher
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
	tables    Tables
	ingest    Ingester
	search    Searcher
	sessions  Sessions
	ready     func(ctx context.Context) error
	metrics   http.Handler
	publicURL *url.URL
	log       *slog.Logger
	assets    static.Assets
}

// New returns the handlers.
func New(cfg Config) *Handlers {
	return &Handlers{
		accounts: cfg.Accounts, tables: cfg.Tables, ingest: cfg.Ingest, search: cfg.Search, sessions: cfg.Sessions,
		ready: cfg.Ready, metrics: cfg.Metrics, publicURL: cfg.PublicURL, log: cfg.Log, assets: static.New(),
	}
}

const principalKey = "principal"

// SetPrincipal records who is calling.
func SetPrincipal(c echo.Context, who access.Principal) { c.Set(principalKey, who) }

func principal(c echo.Context) access.Principal {
	who, _ := c.Get(principalKey).(access.Principal)
	return who
}
