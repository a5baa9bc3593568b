// Package web is Logbay's HTTP surface: the one route table, and what happens to every request
// around its handler. That is who is calling, what another site may do, limits, and metrics.
package web

import (
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/logbay/logbay/handlers"
)

// Config is what the portal and the API are made from.
type Config struct {
	handlers.UseCases

	// PublicURL is where users reach this server. If it is nil, each request's own host is used.
	PublicURL *url.URL
	// TrustedProxies are the only peers whose X-Forwarded-For is believed.
	TrustedProxies []netip.Prefix

	Log *slog.Logger
	// Ready fails while Logbay cannot store and search.
	Ready func(ctx context.Context) error
	// Metrics gets the request metrics, and is served to anyone at /metrics.
	Metrics *prometheus.Registry
}

// New returns the handler for every route. Its http.Server needs no ReadTimeout:
// a body may take as long as it likes, and is given up here once it stalls.
func New(cfg Config) http.Handler {
	sessions := sessions{accounts: cfg.Accounts, https: cfg.PublicURL != nil && cfg.PublicURL.Scheme == "https"}
	h := handlers.New(handlers.Config{
		UseCases: cfg.UseCases, Sessions: sessions,
		Ready: cfg.Ready, Metrics: promhttp.HandlerFor(cfg.Metrics, promhttp.HandlerOpts{DisableCompression: true}),
		PublicURL: cfg.PublicURL, Log: cfg.Log,
	})

	e := echo.New()
	e.HTTPErrorHandler = h.Fail
	e.IPExtractor = clientAddress(cfg.TrustedProxies)
	e.Pre(middleware.RemoveTrailingSlash())
	e.Use(watchBody(bodyIdleTimeout), measure(cfg.Metrics), recoverPanics, secureHeaders, refuseOtherSites(cfg.PublicURL), decodeURL, sessions.identify)
	for _, route := range Routes() {
		route.register(e, h)
	}
	return compress(e, e.IPExtractor)
}
