package app

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/logbay/logbay/alerting"
	"github.com/logbay/logbay/handlers"
	"github.com/logbay/logbay/internal/search"
)

// wireAlerts starts the scheduler. Its reads go through a gateway of their own.
func (s *Server) wireAlerts(reading search.Config, use handlers.UseCases, node string, metrics prometheus.Registerer) *alerting.Service {
	reading.Gateway = reading.Gateway.Background()
	s.Alerts = alerting.New(alerting.Config{
		Meta: reading.Meta, Access: reading.Access, Catalog: reading.Catalog, Channels: use.Channels, Search: use.Search, Background: search.New(reading),
		LastRefusal: use.Ingest.LastRefusal, URL: s.URL, Node: node, Metrics: metrics, Log: s.cfg.Log, Now: s.cfg.Now,
	})
	s.onStop(s.Alerts.Start())
	return s.Alerts
}
