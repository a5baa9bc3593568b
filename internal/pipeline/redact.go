package pipeline

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/grok"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// maxSecrets bounds the values of one field that are looked for in the rest of its line. Past it, all of the line is redacted.
const maxSecrets = 100

// redaction masks what its finders find.
type redaction struct {
	// field is empty for all of them.
	field, replacement string
	// ready are the built-in rules, and finders those and the step's patterns.
	ready, finders []finder
	// scalars finds the strings and numbers in the text of an array.
	scalars *regexp.Regexp
}

// finder returns the start and end of each secret in text, in order.
type finder func(m *grok.Matcher, text string) [][]int

func compileRedact(p *Pipeline, s models.Step) (action, error) {
	patterns, err := compilePatterns(s)
	if err != nil {
		return nil, err
	}
	d := &redaction{field: s.Field, replacement: cmp.Or(s.Replacement, "[redacted]"), scalars: regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*`)}
	rules := s.Rules
	if len(rules)+len(patterns) == 0 {
		rules = Rules()
	}
	if d.ready, err = readyFinders(rules); err != nil {
		return nil, err
	}
	d.finders = slices.Clone(d.ready)
	for _, pattern := range patterns {
		d.finders = append(d.finders, func(m *grok.Matcher, text string) [][]int { return m.Spans(pattern, text) })
	}
	p.redactions = append(p.redactions, d)
	return d.apply, nil
}

func (d *redaction) apply(r *Runner) string {
	var secrets []string
	inField := func(text string) string { return d.mask(&r.matcher, d.finders, text, &secrets) }
	for i := range r.fields {
		if field := &r.fields[i]; d.field == "" || isPartOf(field.Name, d.field) {
			d.change(r, field, inField)
		}
	}
	if d.field == "" {
		d.maskNames(r)
	}
	if len(secrets) == 0 {
		return ""
	}
	// The line from which a value was cut, and whatever else was cut from that, must lose it too.
	finders := d.ready
	if len(secrets) > maxSecrets {
		finders, secrets = d.finders, secrets[:maxSecrets]
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, secret := range secrets {
		quoted := strconv.Quote(secret)
		pairs = append(pairs, quoted[1:len(quoted)-1], d.replacement, secret, d.replacement)
	}
	replacer := strings.NewReplacer(pairs...)
	for i := range r.fields {
		field := &r.fields[i]
		if d.field == "" || !isPartOf(field.Name, d.field) {
			d.change(r, field, func(text string) string {
				if text = replacer.Replace(text); len(finders) > len(d.ready) || isPartOf(field.Name, record.Message) {
					return d.mask(&r.matcher, finders, text, new([]string))
				}
				return text
			})
		}
	}
	return ""
}

// maskNames covers an object whose keys are secrets, such as addresses. The value goes too: under another name, a grant would no longer hide it.
func (d *redaction) maskNames(r *Runner) {
	for at := len(r.fields) - 1; at >= coreCount; at-- {
		if name := d.mask(&r.matcher, d.ready, r.fields[at].Name, new([]string)); name != r.fields[at].Name {
			r.cut(at)
			r.put(name, record.Text(d.replacement))
		}
	}
}

// change edits a field, and remembers where its text was.
func (d *redaction) change(r *Runner, field *record.Field, edit func(string) string) {
	old := field.Text
	if d.edit(&field.Value, edit); field.Text == old {
		field.Text = old // an array's was copied
		return
	}
	r.pieces, r.rewrites = append(r.pieces, piece{name: field.Name, text: old}), append(r.rewrites, rewrite{old, field.Text})
}

// edit changes a value's text. A number that changes becomes text, and an array stays JSON.
func (d *redaction) edit(value *record.Value, edit func(string) string) {
	if value.Kind != record.Array {
		text := value.String()
		if edited := edit(text); edited != text {
			*value = record.Text(edited)
		}
		return
	}
	value.Text = d.editScalars(value.Text, edit)
}

// editScalars edits each string and number of valid JSON.
func (d *redaction) editScalars(source string, edit func(string) string) string {
	return d.scalars.ReplaceAllStringFunc(source, func(scalar string) string {
		text := scalar
		if scalar[0] == '"' {
			_ = json.Unmarshal([]byte(scalar), &text) // it is part of valid JSON
		}
		if edited := edit(text); edited != text {
			return string(record.Text(edited).AppendJSON(nil))
		}
		return scalar
	})
}

func (d *redaction) mask(m *grok.Matcher, finders []finder, text string, secrets *[]string) string {
	for _, find := range finders {
		spans := find(m, text)
		if len(spans) == 0 {
			continue
		}
		var masked strings.Builder
		done := 0
		for _, span := range spans {
			if span[0] < span[1] {
				masked.WriteString(text[done:span[0]] + d.replacement)
				*secrets, done = append(*secrets, text[span[0]:span[1]]), span[1]
			}
		}
		text = masked.String() + text[done:]
	}
	return text
}
