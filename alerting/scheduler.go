package alerting

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/logbay/logbay/models"
)

const (
	leaseTerm = 30 * time.Second
	// The rules of one tick start a stagger apart, within spread, so that a search seldom meets more than one of them.
	stagger, spread = 50 * time.Millisecond, 900 * time.Millisecond
	// A scheduler that is this far behind does not count as alive.
	mostLag = 5 * time.Minute
)

// scheduler starts each rule's evaluation when it is due. Windows end on whole seconds, and so do its ticks.
type scheduler struct {
	service *Service
	lanes   *lanes
	metrics metrics

	mu       sync.Mutex
	running  map[int64]*running
	tickedAt time.Time
	// leasedAt belongs to the loop.
	leasedAt time.Time
}

type running struct {
	due  time.Time
	done chan struct{}
	err  error
}

func newScheduler(service *Service) *scheduler {
	s := &scheduler{service: service, lanes: newLanes(), running: map[int64]*running{}, tickedAt: service.startedAt}
	s.metrics = newMetrics(service.cfg.Metrics, s.lag)
	return s
}

// Start runs the scheduler until stop is called.
func (s *Service) Start() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			now := s.cfg.Now()
			select {
			case <-ctx.Done():
				_ = s.scheduler.wait() // they end with ctx
				return
			case <-time.After(now.Truncate(time.Second).Add(time.Second).Sub(now)):
			}
			if err := s.scheduler.tick(ctx, s.cfg.Now()); err != nil && ctx.Err() == nil {
				s.cfg.Log.Error("alert rules could not be started", "err", err)
			}
		}
	}()
	return func() {
		cancel()
		<-stopped
	}
}

// EvaluateDue does at once what the scheduler does on its timer, and returns when every rule is up to now.
func (s *Service) EvaluateDue(ctx context.Context, now time.Time) error {
	for {
		due, err := s.scheduler.due(ctx, now)
		if err != nil || len(due) == 0 {
			return err
		}
		s.scheduler.launch(ctx, due, now, 0)
		if err := s.scheduler.wait(); err != nil {
			return err
		}
	}
}

// Alive reports whether rules are being evaluated about on time.
func (s *Service) Alive() bool { return s.scheduler.lag() < mostLag }

func (s *scheduler) due(ctx context.Context, now time.Time) (rules []models.AlertRule, err error) {
	err = s.service.cfg.Meta.Read(ctx).Select("id", "due_at").Order("due_at").Find(&rules, "NOT paused AND due_at <= ?", now.Unix()).Error
	return rules, err
}

func (s *scheduler) tick(ctx context.Context, now time.Time) error {
	due, err := s.due(ctx, now)
	if err != nil {
		return err
	}
	if len(due) > 0 && now.Sub(s.leasedAt).Abs() > leaseTerm/3 {
		cfg := s.service.cfg
		held, err := cfg.Meta.Lease(ctx, "evaluate alert rules", cfg.Node, now, leaseTerm)
		if !held || err != nil {
			return err
		}
		s.leasedAt = now
	}
	s.launch(ctx, due, now, min(stagger, spread/time.Duration(len(due)+1)))
	return nil
}

// launch starts the rules that are not running yet, a pause apart.
func (s *scheduler) launch(ctx context.Context, due []models.AlertRule, now time.Time, pause time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tickedAt = now
	var wait time.Duration
	for _, rule := range due {
		if s.running[rule.ID] == nil {
			run := &running{due: unixTime(rule.DueAt), done: make(chan struct{})}
			s.running[rule.ID] = run
			time.AfterFunc(wait, func() { s.run(ctx, rule.ID, now, run) })
			wait += pause
		}
	}
}

func (s *scheduler) run(ctx context.Context, ruleID int64, now time.Time, run *running) {
	run.err = s.service.evaluate(ctx, ruleID, now, func(work func(context.Context) error) error { return s.lanes.run(ctx, ruleID, work) })
	if run.err == nil {
		s.metrics.delay.Observe(s.service.cfg.Now().Sub(run.due).Seconds())
	} else if ctx.Err() == nil {
		s.metrics.failures.Inc()
		s.service.cfg.Log.Error("an alert rule's state could not be read or stored", "rule", ruleID, "err", run.err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.running, ruleID)
	close(run.done)
}

// wait returns when the evaluations that are running have ended.
func (s *scheduler) wait() (err error) {
	for _, run := range s.runs() {
		<-run.done
		err = errors.Join(err, run.err)
	}
	return err
}

func (s *scheduler) runs() (runs []*running) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, run := range s.running {
		runs = append(runs, run)
	}
	return runs
}

// lag is how long the oldest evaluation that has not ended has been due, or how long a tick has been.
func (s *scheduler) lag() time.Duration {
	runs := s.runs()
	s.mu.Lock()
	oldest := s.tickedAt.Add(time.Second)
	s.mu.Unlock()
	for _, run := range runs {
		if run.due.Before(oldest) {
			oldest = run.due
		}
	}
	return max(0, s.service.cfg.Now().Sub(oldest))
}
