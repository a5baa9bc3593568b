package syslog

import "github.com/prometheus/client_golang/prometheus"

// totals count messages by what became of them.
type totals struct{ stored, rejected, dropped int64 }

func (t *totals) add(l *listener) {
	t.stored, t.rejected, t.dropped = t.stored+l.counts.stored.Load(), t.rejected+l.counts.rejected.Load(), t.dropped+l.dropped()
}

// Metrics gives Prometheus the sums of all listeners. Anyone may read those, so they name no port.
func (s *Service) Metrics() prometheus.Collector {
	messages := prometheus.NewDesc("logbay_syslog_messages_total", "Syslog messages, by what became of them.", []string{"outcome"}, nil)
	closed := prometheus.NewDesc("logbay_syslog_listeners_closed", "Syslog listeners whose port is not open.", nil, nil)
	return prometheus.CollectorFunc(func(out chan<- prometheus.Metric) {
		s.mu.Lock()
		sum, failures := s.ofStopped, len(s.failures)
		for _, l := range s.running {
			sum.add(l)
		}
		s.mu.Unlock()
		out <- prometheus.MustNewConstMetric(closed, prometheus.GaugeValue, float64(failures))
		for outcome, count := range map[string]int64{"stored": sum.stored, "rejected": sum.rejected, "dropped": sum.dropped} {
			out <- prometheus.MustNewConstMetric(messages, prometheus.CounterValue, float64(count), outcome)
		}
	})
}
