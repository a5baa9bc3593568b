package alerting

import "github.com/logbay/logbay/models"

// patience is how long a rule fails before its channels are told: three intervals, but from ten seconds to five minutes.
func (p *plan) patience() int64 { return min(max(3*p.every, 10), 300) }

// fail notes a failed evaluation. That is no evidence of recovery, so every group's state stands.
func (t *tracker) fail(at int64) []event {
	problem := t.groups[t.problemPrint()]
	if problem == nil {
		problem = &models.AlertGroup{RuleID: t.rule.ID, Fingerprint: t.problemPrint(), Phase: models.AlertPending, State: models.AlertState{Since: at}}
		t.groups[problem.Fingerprint] = problem
		t.active++
	}
	if problem.Phase == models.AlertFiring || at-problem.State.Since < t.patience() {
		return nil
	}
	labels := t.labels(nil)
	labels[problemLabel] = "error"
	return t.fire(problem, at, labels)
}

// succeed ends the alert that fail began.
func (t *tracker) succeed(at int64) []event {
	problem := t.groups[t.problemPrint()]
	if problem == nil {
		return nil
	}
	delete(t.groups, problem.Fingerprint)
	return t.end(problem, at, "The rule is being evaluated again.")
}
