package channels

import (
	"context"
	"time"

	"github.com/logbay/logbay/alerting/notify"
)

// Beat tells the operator's outside service that alerts are being evaluated. That service raises the alarm when it hears nothing.
func (s *Service) Beat(ctx context.Context, _ time.Time) error {
	if s.cfg.HeartbeatURL == "" || s.cfg.SchedulerAlive != nil && !s.cfg.SchedulerAlive() {
		return nil
	}
	return notify.Ping(ctx, s.cfg.HeartbeatURL)
}
