package pipeline

import (
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/record"
)

// Trace is what a pipeline does to one line.
type Trace struct {
	Before record.Row `json:"before"`
	// Steps ends with the one that drops the line, and After is then nil.
	Steps []Effect    `json:"steps"`
	After *record.Row `json:"after"`
}

// Effect is what one step did.
type Effect struct {
	Outcome Outcome  `json:"outcome"`
	Cause   string   `json:"cause,omitempty"`
	Changes []Change `json:"changes"`
}

// Change is a field's new value, or nil if it is gone.
type Change struct {
	Field string        `json:"field"`
	Value *record.Value `json:"value"`
}

// Trace is Run with an account of each step. It keeps nothing of in. A line without a time is shown with that of its arrival.
func (r *Runner) Trace(in *record.Record) Trace {
	trace := Trace{Before: r.keep(in), Steps: []Effect{}}
	r.load(in)
	before := r.snapshot()
	out := r.run(in, func(outcome Outcome, cause string) {
		after := r.snapshot()
		trace.Steps, before = append(trace.Steps, Effect{outcome, cause, changes(before, after)}), after
	})
	if out != nil {
		trace.After = new(r.keep(out))
	}
	return trace
}

func (r *Runner) keep(in *record.Record) record.Row {
	kept := record.Record{
		Time: in.Time, Fields: cloneFields(in.Fields),
		Message: strings.Clone(in.Message), Domain: strings.Clone(in.Domain), Level: strings.Clone(in.Level), Host: strings.Clone(in.Host),
	}
	if kept.Time == 0 {
		kept.Time = r.setting.Now.UnixNano()
	}
	return record.Row{Record: kept}
}

func cloneFields(fields []record.Field) []record.Field {
	fields = slices.Clone(fields)
	for i := range fields {
		fields[i].Name, fields[i].Text = strings.Clone(fields[i].Name), strings.Clone(fields[i].Text)
	}
	return fields
}

func (r *Runner) snapshot() (fields []record.Field) {
	if r.time != 0 && r.find(record.Timestamp) < 0 {
		fields = append(fields, record.Field{Name: record.Timestamp, Value: record.Text(timeText(r.time))})
	}
	for i, field := range r.fields {
		if !r.missing(i) {
			fields = append(fields, field)
		}
	}
	return fields
}

func changes(before, after []record.Field) []Change {
	gone := make(map[string]record.Value, len(before))
	for _, field := range before {
		gone[field.Name] = field.Value
	}
	var changed []record.Field
	for _, field := range after {
		if old, had := gone[field.Name]; !had || old != field.Value {
			changed = append(changed, field)
		}
		delete(gone, field.Name)
	}
	list := []Change{}
	for _, field := range cloneFields(changed) {
		list = append(list, Change{field.Name, &field.Value})
	}
	for _, field := range before {
		if _, isGone := gone[field.Name]; isGone {
			list = append(list, Change{Field: strings.Clone(field.Name)})
		}
	}
	return list
}
