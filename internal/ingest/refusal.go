package ingest

import (
	"context"
	"errors"
	"time"

	"github.com/logbay/logbay/internal/fault"
)

// LastRefusal is when lines for a table were last turned away through no fault of their own: for overload,
// a quota, a full disk, a failed insert or an absent engine. It is zero if that has not happened since the start.
func (s *Service) LastRefusal(tableID int64) time.Time {
	if at, ok := s.refusals.Load(tableID); ok {
		return at.(time.Time)
	}
	return time.Time{}
}

func (s *Service) noteRefusal(tableID int64, result Result, err error) {
	if result.OverQuota != nil || isOurs(err) {
		s.refusals.Store(tableID, s.cfg.Now())
	}
}

// isOurs reports whether the same request could succeed later.
func isOurs(err error) bool {
	if errors.Is(err, context.Canceled) { // the sender left
		return false
	}
	return fault.Is(err, fault.Busy) || fault.Is(err, fault.Limited) || fault.Is(err, fault.Internal)
}
