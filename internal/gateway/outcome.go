package gateway

import (
	"context"
	"errors"

	"github.com/logbay/logbay/internal/fault"
)

// Outcome is how a query ended.
type Outcome string

// The outcomes.
const (
	Done Outcome = "ok"
	// Cancelled is for a caller who left, and Stopped for the stop button.
	Cancelled Outcome = "cancelled"
	Stopped   Outcome = "stopped"
	Blocked   Outcome = "blocked"
	Invalid   Outcome = "invalid"
	Failed    Outcome = "failed"

	OverRate        Outcome = "over_rate"
	OverConcurrency Outcome = "over_concurrency"
	OverRange       Outcome = "over_range"
	OverRows        Outcome = "over_rows"
	OverTime        Outcome = "over_time"
	OverMemory      Outcome = "over_memory"
	OverResultSize  Outcome = "over_result_size"
	// Crowded is for a query that got no turn.
	Crowded Outcome = "crowded"
)

// refusal is the cause of a fault that the gateway decided on.
type refusal struct{ outcome Outcome }

func (r refusal) Error() string { return string(r.outcome) }

func refuse(outcome Outcome, code fault.Code, format string, args ...any) *fault.Error {
	return fault.Wrap(refusal{outcome}, code, format, args...)
}

// refuseFor is refuse for a limit that the engine enforced.
func refuseFor(cause error, outcome Outcome, format string, args ...any) *fault.Error {
	return fault.Wrap(errors.Join(refusal{outcome}, cause), fault.TooCostly, format, args...)
}

func outcomeOf(err error) Outcome {
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused.outcome
	}
	switch {
	case err == nil:
		return Done
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return Cancelled
	case fault.Is(err, fault.Internal), fault.Is(err, fault.Busy):
		return Failed
	default:
		return Invalid
	}
}
