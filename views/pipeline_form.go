package views

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/pipeline"
	"github.com/logbay/logbay/models"
)

// stepInput is one key of a step in the editor's form.
type stepInput struct {
	name, label, value, example string
	// lines is set for an input that takes one item on each.
	lines bool
}

// stepInputs and StepsOf are each other's inverse.
func stepInputs(at int, s models.Step) (inputs []stepInput) {
	patterns := slices.DeleteFunc(append([]string{s.Pattern}, s.Patterns...), func(pattern string) bool { return pattern == "" })
	var definitions []string
	for _, name := range slices.Sorted(maps.Keys(s.Definitions)) {
		definitions = append(definitions, name+" "+s.Definitions[name])
	}
	example := func(usual string, others map[string]string) string {
		if own, found := others[s.Type]; found {
			return own
		}
		return usual
	}
	all := map[string]stepInput{
		"field": {label: "Field", value: s.Field, example: example("", map[string]string{
			"grok": "message", "regex": "message", "json": "message", "logfmt": "message", "redact": "all fields",
		})},
		"query": {label: "Drop the lines that match", value: s.Query, example: "path=/healthz OR level:debug"},
		"pattern": {label: "Patterns, one on each line", value: oneOnEachLine(patterns), lines: true, example: example("", map[string]string{
			"grok": "%{TIMESTAMP_ISO8601:timestamp} %{LOGLEVEL:level}", "regex": `took (?<ms:int>\d+)ms`, "redact": `optional, as sk_live_\w+`,
		})},
		"definitions": {label: "Definitions", value: oneOnEachLine(definitions), lines: true, example: `optional, as ORDER [A-Z]{2}-\d+`},
		"prefix":      {label: "Prefix for the names", value: s.Prefix, example: "none"},
		"format":      {label: "Format", value: s.Format, example: "automatic, or as yyMMdd HHmmss"},
		"time_zone":   {label: "Time zone", value: s.TimeZone, example: "the sender's"},
		"to":          {label: "To", value: s.To, example: example("the new name", map[string]string{"convert": "int, float, bool or string"})},
		"value":       {label: "Value", value: valueText(s.Value), example: `text, 12, true or "12"`},
		"rules":       {label: "Rules", value: strings.Join(s.Rules, ", "), example: strings.Join(pipeline.Rules(), ", ")},
		"replacement": {label: "Replacement", value: s.Replacement, example: "[redacted]"},
		"if":          {label: "Only if", value: s.If, example: "a search, as domain=web"},
	}
	for _, key := range append(pipeline.KindOf(s.Type).Keys, "if") {
		if in, shown := all[key]; shown {
			in.name = fmt.Sprint(at, ".", key)
			inputs = append(inputs, in)
		}
	}
	return inputs
}

// oneOnEachLine writes a line break inside a pattern as its escape.
func oneOnEachLine(patterns []string) string {
	escape := strings.NewReplacer("\n", `\n`, "\r", `\r`)
	for i := range patterns {
		patterns[i] = escape.Replace(patterns[i])
	}
	return strings.Join(patterns, "\n")
}

// valueText leaves out the quotes of text that cannot be taken for anything else.
func valueText(value any) string {
	if text, isText := value.(string); value == nil || isText && text != "" && !json.Valid([]byte(text)) && !strings.ContainsAny(text, "\r\n") {
		return text
	}
	text, _ := json.Marshal(value) // it came from JSON
	return string(text)
}

// StepsOf reads the editor's form. It takes one step too many, so that the limit is reported.
func StepsOf(form url.Values) []models.Step {
	steps := []models.Step{}
	for at := 0; at <= pipeline.MaxSteps && form.Has(fmt.Sprint(at, ".type")); at++ {
		raw := func(key string) string { return form.Get(fmt.Sprint(at, ".", key)) }
		get := func(key string) string { return strings.TrimSpace(raw(key)) }
		lines := func(key string) []string {
			return strings.FieldsFunc(raw(key), func(r rune) bool { return r == '\n' || r == '\r' })
		}
		s := models.Step{
			Type: get("type"), If: get("if"), Field: get("field"), Query: get("query"), Prefix: get("prefix"), Format: get("format"),
			TimeZone: get("time_zone"), To: get("to"), Replacement: raw("replacement"), Patterns: lines("pattern"),
			Rules: strings.Fields(strings.ReplaceAll(raw("rules"), ",", " ")), Definitions: map[string]string{},
		}
		if len(s.Patterns) == 1 {
			s.Pattern, s.Patterns = s.Patterns[0], nil
		}
		for _, line := range lines("definitions") {
			name, pattern, _ := strings.Cut(line, " ")
			s.Definitions[name] = pattern
		}
		if text := raw("value"); text != "" && json.Unmarshal([]byte(text), &s.Value) != nil {
			s.Value = text
		}
		steps = append(steps, s)
	}
	return steps
}
