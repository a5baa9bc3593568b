package alerting

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type metrics struct {
	delay    prometheus.Histogram
	failures prometheus.Counter
}

func newMetrics(registry prometheus.Registerer, lag func() time.Duration) metrics {
	factory := promauto.With(registry)
	factory.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "logbay_alert_scheduler_lag_seconds", Help: "How long the oldest unfinished evaluation of an alert rule has been due.",
	}, func() float64 { return lag().Seconds() })
	return metrics{
		delay: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "logbay_alert_evaluation_delay_seconds", Help: "The time from when an alert rule is due until its evaluation is stored.",
			Buckets: []float64{0.1, 0.5, 1, 2, 5, 15, 60, 300},
		}),
		failures: factory.NewCounter(prometheus.CounterOpts{Name: "logbay_alert_evaluation_failures_total", Help: "Evaluations of alert rules that failed."}),
	}
}
