package views

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/logbay/logbay/alerting"
	"github.com/logbay/logbay/alerting/channels"
	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/models"
)

const ruleByInputs = 5

// RuleEditor is the form for a rule. Its inputs are named as the rule's keys are.
type RuleEditor struct {
	// Rule is zero for a new one.
	Rule   alerting.Rule
	Form   Form
	Tables []tables.Table
	Teams  []access.TeamRole
	// Team is the one that the rule would belong to, if that is known. Channels are its, and Fields the chosen table's.
	Team     string
	Channels []channels.Channel
	Fields   []search.FieldInfo
	// Chart is nil until the backtest is asked for.
	Chart *RuleChart
}

// formOption is a choice of a select, or one of some radio buttons.
type formOption struct{ value, label string }

func namedOptions(names ...string) (options []formOption) {
	for _, name := range names {
		options = append(options, formOption{name, name})
	}
	return options
}

func teamChoices(teams []access.TeamRole) (options []formOption) {
	for _, team := range teams {
		options = append(options, formOption{team.Name, team.Name})
	}
	return options
}

// withChosen adds a value that is none of the options, or sending the form would change it in silence.
func withChosen(options []formOption, chosen string) []formOption {
	if slices.ContainsFunc(options, func(option formOption) bool { return option.value == chosen }) {
		return options
	}
	return append(options, formOption{chosen, chosen})
}

func (e RuleEditor) title() string {
	if e.Rule.ID == 0 {
		return "New alert rule"
	}
	return "Edit " + e.Rule.Name
}

func (e RuleEditor) action() string {
	if e.Rule.ID == 0 {
		return newRuleURL
	}
	return alerting.RulePath(e.Rule.ID) + "/edit"
}

func (e RuleEditor) cancelURL() string {
	if e.Rule.ID == 0 {
		return RulesURL
	}
	return alerting.RulePath(e.Rule.ID)
}

// form has its queries on one line, as an input would drop a line break and so join two words.
func (e RuleEditor) form() Form {
	for _, name := range []string{"query", "total_query"} {
		e.Form.Values.Set(name, strings.NewReplacer("\r", " ", "\n", " ").Replace(e.Form.Values.Get(name)))
	}
	e.Form.Values.Set("labels", strings.Join(e.Form.Values["labels"], "\n"))
	return e.Form
}

func (e RuleEditor) tableChoices() []formOption {
	options := []formOption{{"", "Choose a table"}}
	for _, table := range e.Tables {
		options = append(options, formOption{table.Name, table.Name})
	}
	return options
}

func (e RuleEditor) onlyViews() bool {
	return slices.ContainsFunc(e.Teams, func(team access.TeamRole) bool { return team.Name == e.Team && team.Role == models.Viewer })
}

func (e RuleEditor) groupFields() []string {
	fields := those(e.Form.Values["by"], func(name string) bool { return name != "" })
	return append(fields, make([]string, max(0, ruleByInputs-len(fields)))...)
}

func (e RuleEditor) notifies(channel string) bool {
	return slices.ContainsFunc(e.Form.Values["channels"], func(name string) bool { return strings.EqualFold(name, channel) })
}

func (e RuleEditor) metricChoices() []string {
	metrics := []string{"count"}
	for _, field := range firstFew(e.Fields, mostSuggestedNames/5) {
		if slices.ContainsFunc(field.Types, func(kind string) bool { return kind == "int" || kind == "float" || kind == "number" }) {
			for _, function := range []string{"avg", "p95", "p99", "max", "sum"} {
				metrics = append(metrics, function+"("+field.Name+")")
			}
		} else {
			metrics = append(metrics, "uniq("+field.Name+")")
		}
	}
	return metrics
}

func ruleTimingKeys() []string {
	return []string{"every", "recovery_threshold", "no_data", "forget_after", "time", "lateness", "delay"}
}

func ruleMessageKeys() []string { return []string{"description", "labels", "repeat"} }

func ruleKeys() []string {
	plain := []string{"name", "table", "query", "total_query", "compare_to", "metric", "by", "window", "op", "threshold", "for", "severity", "runbook", "channels"}
	return slices.Concat(plain, ruleTimingKeys(), ruleMessageKeys())
}

// unfolds reports whether one of some keys has a mistake, or another value than its default.
func (e RuleEditor) unfolds(keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		return e.Form.errorAt(key) != "" || !slices.Contains([]string{"", "resolve", "arrival"}, e.Form.Values.Get(key))
	})
}

// mayAlert is false where no rule could read the same lines.
func (s Search) mayAlert() bool {
	return s.Request.As == "" && s.Request.Table != models.QueryLogTable && !slices.Contains(s.Request.Tables, models.QueryLogTable)
}

// alertURL is the editor for a rule on this search, with the first metric and the groups of its aggregate.
func (s Search) alertURL() string {
	text := s.wholeQuery()
	parameters := url.Values{"table": those(s.Request.Tables, func(name string) bool { return name != search.AllTables })}
	name, _ := cutText(strings.Join(strings.Fields(cmp.Or(text, s.Request.Table)), " "), 80)
	setPresent(parameters, map[string]string{"table": s.Request.Table, "query": text, "name": name})
	if s.view() == aggregateView {
		request := NewAggregate(s).Request
		parameters["metric"], parameters["by"] = request.Metrics[:1], request.By
	}
	return newRuleURL + "?" + parameters.Encode()
}

// channelsKey changes when there are other channels to choose from.
func (e RuleEditor) channelsKey() string {
	key := e.Team
	for _, channel := range e.Channels {
		key += " " + channel.Name
	}
	return key
}

// wholeQuery takes in the chosen domains.
func (s Search) wholeQuery() string {
	text := s.Request.Query
	var domains []syntax.Node
	for _, domain := range s.Request.Domains {
		domains = append(domains, syntax.Having(record.Domain, record.Value{Kind: record.String, Text: domain}))
	}
	if len(domains) > 0 {
		text = syntax.Refine(text, syntax.Print(syntax.AnyOf(domains...)))
	}
	return text
}
