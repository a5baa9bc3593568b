package alerting

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

const maxSampleRunes, maxQuotedRunes = 400, 120

// plain is a value for programs: exact, and empty for no data.
func plain(value *float64) string {
	if value == nil {
		return ""
	}
	return record.Value{Kind: record.Number, Number: *value}.String()
}

// rounded is a value for people.
func rounded(value float64) string {
	if math.Abs(value) < 1 {
		return strconv.FormatFloat(value, 'g', 4, 64)
	}
	return humanize.Commaf(math.Round(value*1000) / 1000)
}

// oneLine shortens a text, and takes out line breaks and what a terminal would obey.
func oneLine(text string, runes int) string {
	short := fmt.Sprintf("%.*s", runes, text)
	if len(short) < len(text) {
		short += "…"
	}
	return strings.Join(strings.FieldsFunc(short, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Bidi_Control)
	}), " ")
}

// groupName reads as host=web-1, status=500.
func (p *plan) groupName(by []string) string {
	parts := make([]string, len(by))
	for i, value := range by {
		parts[i] = p.By[i] + "=" + cmp.Or(oneLine(value, maxQuotedRunes), "(none)")
	}
	return strings.Join(parts, ", ")
}

func linesOf(query string) string {
	if query == "" || query == "*" {
		return "all lines"
	}
	return "“" + oneLine(query, maxQuotedRunes) + "”"
}

// subject names what the rule measures.
func (p *plan) subject() string {
	subject := p.Metric + " of " + linesOf(p.Query)
	if p.Kind == Ratio {
		subject = "ratio of the " + subject + " to that of " + linesOf(p.TotalQuery)
	}
	if p.Kind == Change {
		subject = "change from " + p.CompareTo + " earlier in the " + subject
	}
	return subject + " in " + p.Table + " over " + p.Window
}

func (p *plan) amount(value float64) string {
	if p.Kind == Change {
		return rounded(value) + "%"
	}
	return rounded(value)
}

func (p *plan) limit() string {
	return map[string]string{">": "above", ">=": "at least", "<": "below", "<=": "at most"}[p.Op] + " " + p.amount(*p.Threshold)
}

func (p *plan) quietLines() string {
	if p.Query == "" {
		return "no lines in " + p.Table + " for " + p.Window
	}
	return "no lines of " + linesOf(p.Query) + " in " + p.Table + " for " + p.Window
}

// condition says in a sentence when the rule fires.
func (p *plan) condition() string {
	sentence := "The " + p.subject() + " is " + p.limit()
	if p.Kind == Absence {
		sentence = "There are " + p.quietLines()
	}
	if len(p.By) > 0 {
		sentence += ", for any " + strings.Join(p.By, " and ")
	}
	if p.pendingFor > 0 {
		sentence += ", and that lasts " + p.For
	}
	return sentence + "."
}

// summary says in a sentence how a group stands.
func (p *plan) summary(group models.AlertGroup) string {
	switch value := group.State.Value; {
	case group.Fingerprint == p.problemPrint():
		return "The rule cannot be evaluated, so it watches nothing. " + p.rule.Failure
	case value == nil:
		return "The " + p.subject() + " has no data."
	case p.Kind == Absence && *value == 0:
		return "There have been " + p.quietLines() + "."
	case p.Kind == Absence:
		return "Lines are arriving again: " + rounded(*value) + " in " + p.Window + "."
	default:
		return "The " + p.subject() + " is " + p.amount(*value) + ". It fires " + strings.Replace(p.limit(), "at ", "when at ", 1) + "."
	}
}

// sample is a log line for a message. One without a message shows its fields.
func (p *plan) sample(row record.Row) string {
	parts := []string{row.When().Format("15:04:05Z"), strings.ToUpper(row.Level), row.Host}
	for _, field := range row.Fields {
		if row.Message == "" || field.Name == p.metric.Field.Name {
			parts = append(parts, field.Name+"="+oneLine(field.String(), maxQuotedRunes))
		}
	}
	return oneLine(strings.Join(append(parts, row.Message), " "), maxSampleRunes)
}
