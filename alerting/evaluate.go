package alerting

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const (
	// longGap is the time without evaluation, in seconds, after which one summary stands for all that was missed.
	longGap = 3600
	// mostGrace bounds how long after trouble with intake a window is doubted. By then senders have tried again.
	mostGrace = 300
	// slowestRetry is the longest wait, in seconds, before a rule that failed is tried again.
	slowestRetry = 30
)

// evaluation takes one rule from where it stood to the last window that has ended.
type evaluation struct {
	*announcer
	service *Service
	now     int64
	// next and last are the ends of the first window that is left, and of the last one.
	next, last int64
}

// inLane runs work when there is room for it. It may cut work short, and run it again.
type inLane func(work func(context.Context) error) error

// evaluate brings a rule up to now. The rule's own failure is stored, and is not the error that is returned.
func (s *Service) evaluate(ctx context.Context, ruleID int64, now time.Time, inLane inLane) error {
	e, err := s.beginEvaluation(ctx, ruleID, now)
	if e == nil {
		return err
	}
	var failure error
	if e.next <= e.last {
		if failure = s.openTable(ctx, e.plan, e.last+e.delay); failure == nil {
			failure = inLane(func(lane context.Context) error {
				err := observer{e.plan, s.cfg.Background, s.steps}.observe(lane, e.next, e.last, e.take)
				if err != nil {
					return err
				}
				e.sumUp(e.last)
				e.gatherSamples(lane, s.cfg.Background)
				return lane.Err()
			})
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		e.conclude(failure)
	}
	if failure == nil {
		e.rule.DueAt = e.next + e.delay
	}
	return e.commit(ctx)
}

// beginEvaluation returns nil for a rule that has been deleted or paused meanwhile.
func (s *Service) beginEvaluation(ctx context.Context, ruleID int64, now time.Time) (*evaluation, error) {
	var rule models.AlertRule
	db := s.cfg.Meta.Read(ctx)
	if found := db.Joins("Team").Limit(1).Find(&rule, "alert_rules.id = ? AND NOT paused", ruleID); found.RowsAffected == 0 {
		return nil, found.Error
	}
	a, err := s.loadAnnouncer(db, rule, now)
	if err != nil {
		return nil, err
	}
	e := &evaluation{announcer: a, service: s, now: now.Unix(), next: a.endAfter(rule.EvaluatedTo), last: a.endBy(now.Unix() - a.delay)}
	if e.last-e.next > longGap {
		e.gap = &gap{from: e.next, evaluatedFrom: max(e.next, e.last-(e.mostWindows()-1)*e.every)}
		e.next = e.gap.evaluatedFrom
	}
	return e, nil
}

// take is given each window in turn.
func (e *evaluation) take(seen observation) {
	trusted := time.Unix(seen.end-min(e.window, mostGrace), 0)
	startedAt := e.service.startedAt
	doubt := doubt{
		refused: e.service.cfg.LastRefusal(e.table.id).After(trusted),
		down:    e.rule.WatchedSince < startedAt.Unix() && startedAt.After(trusted),
	}
	e.refused = doubt.refused
	e.announce(e.step(seen, doubt), seen.end, seen.end == e.last)
	e.rule.EvaluatedTo, e.rule.Capped, e.rule.Held, e.next = seen.end, e.capped, e.held, seen.end+e.every
}

func (e *evaluation) conclude(failure error) {
	e.sumUp(e.next - e.every)
	if failure == nil {
		if events := e.succeed(e.now); events != nil {
			e.announce(events, e.now, false)
		}
		e.rule.Failure = ""
		return
	}
	e.service.scheduler.metrics.failures.Inc()
	cause := fault.From(failure)
	if cause.Code == fault.Internal && cause.Message != e.rule.Failure {
		e.service.cfg.Log.Error("an alert rule failed", "rule", e.rule.ID, "err", failure)
	}
	// What passes by itself is caught up. A window that can never be read must not stand before all later ones.
	if cause.Code != fault.Busy && cause.Code != fault.Internal {
		e.rule.EvaluatedTo = max(e.rule.EvaluatedTo, e.last-e.every)
	}
	e.rule.Failure, e.rule.DueAt = cause.Message, e.now+min(e.every, slowestRetry)
	e.announce(e.fail(e.now), e.now, true)
}

// commit stores nothing if the rule has been edited, or evaluated elsewhere, meanwhile.
func (e *evaluation) commit(ctx context.Context) error {
	outdated := errors.New("the rule has moved on")
	err := e.service.cfg.Meta.Write(ctx, func(tx *gorm.DB) error {
		rule := e.rule
		moved := tx.Exec("UPDATE alert_rules SET evaluated_to = ?, due_at = ?, failure = ?, capped = ?, held = ? WHERE id = ? AND version = ? AND due_at = ?",
			rule.EvaluatedTo, rule.DueAt, rule.Failure, rule.Capped, rule.Held, rule.ID, rule.Version, e.before.DueAt)
		if moved.Error != nil {
			return moved.Error
		}
		if moved.RowsAffected == 0 {
			return outdated
		}
		return e.store(tx, e.service.cfg.Channels)
	})
	if err == nil && len(e.notices) > 0 {
		e.service.cfg.Channels.Wake()
	}
	if errors.Is(err, outdated) {
		return nil
	}
	return err
}
