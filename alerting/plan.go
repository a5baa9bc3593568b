package alerting

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

const day = 24 * time.Hour

// plan is a rule, ready to be evaluated. Its lengths of time are in seconds.
type plan struct {
	models.AlertDefinition
	rule   models.AlertRule
	metric query.Metric
	fields []syntax.Field
	table  tableFacts
	// relative says that a query may hold a time such as now-5m.
	relative bool
	// looksUp says that the rule may use a lookup table, whose rows can change for lines that it has already read.
	looksUp bool

	window, every, compareTo, lateness, delay int64
	pendingFor, forgetAfter, repeat           int64
}

// compile reads a rule whose definition is Complete.
func compile(rule models.AlertRule) (*plan, error) {
	p := &plan{AlertDefinition: rule.Definition, rule: rule, table: tableFacts{newest: math.MaxInt64}}
	p.relative = slices.Contains(strings.FieldsFunc(p.Query+" "+p.TotalQuery, func(r rune) bool { return !unicode.IsLetter(r) }), "now")
	p.looksUp = strings.Contains(strings.Join(append([]string{p.Query, p.TotalQuery, p.Metric}, p.By...), " "), query.LookupPrefix)
	var metricErr error
	p.metric, metricErr = query.ParseMetric(p.Metric)
	for _, name := range p.By {
		p.fields = append(p.fields, query.ParseField(name))
	}
	return p, cmp.Or(
		checkWords(p.AlertDefinition), metricErr, p.checkThresholds(),
		seconds(&p.window, "window", p.Window, time.Second, "31d"),
		seconds(&p.every, "every", p.Every, time.Second, "1d"),
		seconds(&p.compareTo, "compare_to", p.CompareTo, time.Second, "366d"),
		seconds(&p.lateness, "lateness", p.Lateness, time.Second, "3650d"),
		seconds(&p.delay, "delay", p.Delay, 0, "1d"),
		seconds(&p.pendingFor, "for", p.For, 0, "31d"),
		seconds(&p.forgetAfter, "forget_after", p.ForgetAfter, time.Second, "366d"),
		seconds(&p.repeat, "repeat", p.Repeat, 0, "31d"),
		p.checkForgetting(),
	)
}

// seconds reads a duration, if there is one.
func seconds(into *int64, key, text string, least time.Duration, most string) error {
	length, ok := query.ParseDuration(text)
	longest, _ := query.ParseDuration(most)
	if text != "" && (!ok || length < least || length > longest || length%time.Second != 0) {
		return fault.InField(key, "Give %s as a length of time such as 30s, 5m or 1d: whole seconds, from %s to %s. %.40q is not one.", key, least, most, text)
	}
	*into = int64(length / time.Second)
	return nil
}

func (p *plan) checkThresholds() error {
	if p.Threshold == nil || math.IsNaN(*p.Threshold) || math.IsInf(*p.Threshold, 0) {
		return fault.InField("threshold", "Give the number at which the rule fires as its threshold.")
	}
	if recovery := p.RecoveryThreshold; recovery != nil {
		side, right := "at most", *recovery <= *p.Threshold
		if p.firesLow() {
			side, right = "at least", *recovery >= *p.Threshold
		}
		if !right || math.IsInf(*recovery, 0) {
			return fault.InField("recovery_threshold", "With %s, the recovery threshold must be %s the threshold, %s.", p.Op, side, plain(p.Threshold))
		}
	}
	return nil
}

// checkForgetting refuses a rule that would give up on a quiet group before that could fire.
func (p *plan) checkForgetting() error {
	if len(p.By) > 0 && p.pendingFor >= p.forgetAfter && (p.Kind == Absence || p.NoData == noDataFires) {
		return fault.InField("forget_after", "A quiet group would be forgotten after %s, before it has been pending for %s. Make forget_after longer.", p.ForgetAfter, p.For)
	}
	return nil
}

// firesLow reports that small values are the bad ones.
func (p *plan) firesLow() bool { return p.Op == "<" || p.Op == "<=" }

// breaches reports whether a value makes a group fire or, if it does already, keeps it firing.
func (p *plan) breaches(value float64, firing bool) bool {
	threshold := *p.Threshold
	if firing && p.RecoveryThreshold != nil {
		threshold = *p.RecoveryThreshold
	}
	if value == threshold {
		return p.Op == ">=" || p.Op == "<="
	}
	return value < threshold == p.firesLow()
}

// reader has the present rights of the rule's team.
func (p *plan) reader() access.Principal { return access.Team(p.rule.TeamID) }

// endBy is the last end of a window that is not after a time. Each rule's grid has an offset of its own,
// and multiples of the golden ratio spread any run of ids evenly over the interval.
func (p *plan) endBy(at int64) int64 {
	_, fraction := math.Modf(float64(p.rule.ID) * math.Phi)
	offset := int64(fraction * float64(p.every))
	return at - (at-offset)%p.every
}

// endAfter is the first end of a window that is after a time.
func (p *plan) endAfter(at int64) int64 { return p.endBy(at) + p.every }

// mostWindows bounds a backtest, and a catch-up. Each window merges the sums of all the steps that it covers.
func (p *plan) mostWindows() int64 {
	const windows, merges = 100_000, 50_000_000
	return min(windows, merges/(p.window/p.every+1))
}
