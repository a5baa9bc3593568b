// Package pipeline turns a record into a record, by a table's steps.
//
// No value is lost unless a step says so: one that is overwritten stays as original.<name>, and a step that fails
// leaves the line as it was and marks it.
package pipeline

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

const (
	// MaxSteps bounds a pipeline.
	MaxSteps = 50
	// MaxPatterns bounds those of all its steps.
	MaxPatterns = 100
	// ErrorField marks a line on which a step failed. It names the first such step, and holds nothing of the line.
	ErrorField = "_pipeline_error"

	maxNameBytes = 200
)

// Pipeline is compiled steps. It is safe for concurrent use.
type Pipeline struct {
	// Extractions are those that the steps alone show. A Runner finds the others.
	Extractions []models.Extraction

	// parsesMessages is set if a step takes every message apart.
	parsesMessages bool
	steps          []step
	redactions     []*redaction
}

type step struct {
	kind string
	// condition is nil for a step that takes every line.
	condition condition
	act       action
}

// action changes the Runner's line, or says why it could not.
type action func(*Runner) (cause string)

// Kind is a type of step.
type Kind struct {
	Type, Purpose string
	// Keys are those that it takes beside type and if.
	Keys []string

	compile func(*Pipeline, models.Step) (action, error)
}

// Kinds lists the types of step.
func Kinds() []Kind {
	return []Kind{
		{"grok", "take fields from text with a grok pattern", []string{"field", "pattern", "patterns", "definitions"}, compileGrok},
		{"regex", "take the named groups of a regular expression", []string{"field", "pattern", "patterns"}, compileGrok},
		{"json", "read a field that holds a JSON object", []string{"field", "prefix"}, compileJSON},
		{"logfmt", "read key=value pairs", []string{"field", "prefix"}, compileLogfmt},
		{"date", "take the line's time from a field", []string{"field", "format", "time_zone"}, compileDate},
		{"rename", "give a field another name", []string{"field", "to"}, compileRename},
		{"convert", "change a field's type", []string{"field", "to"}, compileConvert},
		{"set", "give a field a value", []string{"field", "value"}, compileSet},
		{"remove", "delete a field", []string{"field"}, compileRemove},
		{"drop-if", "leave out the lines that a search finds", []string{"query"}, compileDrop},
		{"redact", "mask e-mail addresses, card numbers and tokens", []string{"field", "rules", "pattern", "patterns", "replacement"}, compileRedact},
	}
}

// KindOf returns the zero Kind for a type that is not known.
func KindOf(stepType string) Kind {
	for _, kind := range Kinds() {
		if kind.Type == stepType {
			return kind
		}
	}
	return Kind{}
}

// Compile checks steps. The Field of its fault is a path such as steps[2].pattern.
func Compile(steps []models.Step) (*Pipeline, error) {
	patterns := 0
	for _, s := range steps {
		patterns += len(patternsOf(s))
	}
	if len(steps) > MaxSteps || patterns > MaxPatterns {
		return nil, fault.InField("steps", "A pipeline has at most %d steps and %d patterns.", MaxSteps, MaxPatterns)
	}
	p := &Pipeline{}
	for i, s := range steps {
		if err := p.add(s); err != nil {
			cause := fault.From(err)
			return nil, fault.InField(fmt.Sprintf("steps[%d].%s", i, cause.Field), "Step %d: %s", i+1, cause.Message)
		}
	}
	return p, nil
}

// WantsPresets is false where a guess would only clash with the pipeline's own reading of each message. p may be nil.
func (p *Pipeline) WantsPresets(format string) bool {
	return p == nil || !p.parsesMessages || format != "" && format != decode.FormatAuto
}

func (p *Pipeline) add(s models.Step) error {
	kind := KindOf(s.Type)
	if kind.Type == "" {
		var types []string
		for _, kind := range Kinds() {
			types = append(types, kind.Type)
		}
		return fault.InField("type", "The type %.40q is not known. Use one of %s.", s.Type, strings.Join(types, ", "))
	}
	for _, key := range keysOf(s) {
		if !slices.Contains(kind.Keys, key) {
			return fault.InField(key, "%s takes no %s. Its keys are if, %s.", s.Type, key, strings.Join(kind.Keys, ", "))
		}
	}
	when, badCondition := compileCondition("if", s.If)
	act, badStep := kind.compile(p, s)
	p.steps = append(p.steps, step{s.Type, when, act})
	return errors.Join(badCondition, badStep)
}

// keysOf lists those that are set, so that one in the wrong step is not passed over in silence.
func keysOf(s models.Step) (keys []string) {
	for key, set := range map[string]bool{
		"field": s.Field != "", "query": s.Query != "", "pattern": s.Pattern != "", "patterns": len(s.Patterns) > 0,
		"definitions": len(s.Definitions) > 0, "prefix": s.Prefix != "", "format": s.Format != "", "time_zone": s.TimeZone != "",
		"to": s.To != "", "value": s.Value != nil, "rules": len(s.Rules) > 0, "replacement": s.Replacement != "",
	} {
		if set {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

func patternsOf(s models.Step) []string {
	if s.Pattern == "" {
		return s.Patterns
	}
	return append([]string{s.Pattern}, s.Patterns...)
}

// checkName refuses a name that a step cannot work on.
func checkName(key, name string) error {
	switch {
	case name == "":
		return fault.InField(key, "Name a field in %q.", key)
	case len(name) > maxNameBytes:
		return fault.InField(key, "A field's name can have up to %d bytes.", maxNameBytes)
	case name == record.ID || name == record.Table:
		return fault.InField(key, "%s is given by Logbay, and no step can use it.", name)
	}
	return nil
}
