package channels

import (
	"context"
	"math"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/logbay/logbay/alerting/notify"
	"github.com/logbay/logbay/models"
)

// metrics name no team, channel or rule, since anyone may read them.
type metrics struct{ finished, failedTries *prometheus.CounterVec }

func newMetrics() metrics {
	m := metrics{
		finished: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "logbay_deliveries_total", Help: "Notifications that were delivered, or that failed for good.",
		}, []string{"type", "state"}),
		failedTries: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "logbay_delivery_failures_total", Help: "Tries to reach a channel that failed.",
		}, []string{"type"}),
	}
	// A counter that starts at its first failure would hide that failure from rate().
	for _, kind := range notify.Types() {
		m.failedTries.WithLabelValues(kind.Name)
		m.finished.WithLabelValues(kind.Name, string(models.DeliveryDone))
		m.finished.WithLabelValues(kind.Name, string(models.DeliveryFailed))
	}
	return m
}

// Collectors are the metrics of delivery.
func (s *Service) Collectors() []prometheus.Collector {
	gauge := func(name, help, query string) prometheus.Collector {
		return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() (value float64) {
			if s.db.Read(context.Background()).Raw(query).Scan(&value).Error != nil {
				return math.NaN()
			}
			return value
		})
	}
	return []prometheus.Collector{
		s.metrics.finished, s.metrics.failedTries,
		gauge("logbay_deliveries_waiting", "Notifications that are still to be sent.", "SELECT count(*) FROM deliveries WHERE state = 'waiting'"),
		gauge("logbay_channels_failing", "Channels whose latest try failed.", "SELECT count(*) FROM channels WHERE failing_since IS NOT NULL"),
	}
}
