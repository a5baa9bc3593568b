package bench

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"time"
)

func widthRule() map[string]any {
	return map[string]any{
		"name": rand.Text(), "team": tableName, "table": tableName, "query": "level=error", "by": []string{"domain"},
		"metric": "count", "threshold": 1e9, "window": "1h", "every": "1m",
	}
}

func backtest(ctx context.Context, s subject, _ int) (took, error) {
	return timed(func() error {
		_, err := s.post(ctx, "/api/v1/alerts/backtest", widthRule())
		return err
	})
}

// evaluation is from the end of a new rule's window until its result is stored, by the server's own measure.
func evaluation(ctx context.Context, s subject, _ int) (took, error) {
	before, err := s.evaluations(ctx)
	if err != nil {
		return took{}, err
	}
	rule := widthRule()
	rule["every"] = "1s"
	var created struct{ ID any }
	if err := s.exchange(ctx, http.MethodPost, "/api/v1/alerts", rule, &created); err != nil {
		return took{}, err
	}
	var after evaluations
	err = poll(ctx, pollInterval, time.Minute, func() (done bool, err error) {
		after, err = s.evaluations(ctx)
		return after.count > before.count, err
	})
	if err != nil {
		return took{}, err
	}
	_, err = s.do(ctx, request{method: http.MethodDelete, path: fmt.Sprint("/api/v1/alerts/", created.ID), token: s.session})
	return took{all: time.Duration((after.delay - before.delay) / float64(after.count-before.count) * float64(time.Second))}, err
}
