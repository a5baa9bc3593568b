package views

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/parsing"
	"github.com/logbay/logbay/internal/pipeline"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/models"
)

const proposalURL = "/table-proposal"

// PipelineURL is a table's pipeline editor.
func PipelineURL(table string) string { return TableURL(table) + "/pipeline" }

// PipelineEditor is a draft of a table's steps, and what it does to some lines.
type PipelineEditor struct {
	Table   tables.Table
	Steps   []models.Step
	Sample  string
	Preview parsing.Preview
	Error   *fault.Error
	// Sent is set once the form has come back, and Added if its last step is new.
	Sent, Added, Saved, Unsaved bool
}

// TableProposal is sample lines, and the table that suits them once they have been sent.
type TableProposal struct {
	Sample string
	parsing.Proposal
	Error *fault.Error
}

// errorAt is what is wrong with one step.
func (e PipelineEditor) errorAt(step int) string {
	if e.Error == nil || !strings.HasPrefix(e.Error.Field, fmt.Sprintf("steps[%d]", step)) {
		return ""
	}
	_, message, _ := strings.Cut(e.Error.Message, ": ")
	return message
}

type outcomeCount struct {
	outcome pipeline.Outcome
	lines   int
}

// outcomesAt counts what one step did with the lines.
func (e PipelineEditor) outcomesAt(step int) (counts []outcomeCount) {
	for _, outcome := range []pipeline.Outcome{pipeline.Applied, pipeline.Skipped, pipeline.Failed, pipeline.Dropped} {
		count := outcomeCount{outcome: outcome}
		for _, line := range e.Preview.Lines {
			if step < len(line.Steps) && line.Steps[step].Outcome == outcome {
				count.lines++
			}
		}
		if count.lines > 0 {
			counts = append(counts, count)
		}
	}
	return counts
}

// fateOf is the worst that happened to a line.
func fateOf(line pipeline.Trace) pipeline.Outcome {
	if line.After == nil {
		return pipeline.Dropped
	}
	if _, failed := line.After.Value(pipeline.ErrorField); failed {
		return pipeline.Failed
	}
	return pipeline.Applied
}

// storedValues lists all that a line would be stored with.
func storedValues(row record.Row) (values []pipeline.Change) {
	for _, name := range record.CSVCore() {
		if value, has := row.Value(name); has {
			values = append(values, pipeline.Change{Field: name, Value: &value})
		}
	}
	for _, field := range row.Fields {
		values = append(values, pipeline.Change{Field: field.Name, Value: &field.Value})
	}
	return values
}

func stepsJSON(steps []models.Step) string {
	text, _ := json.Marshal(steps) // they came from JSON
	return string(text)
}

// shownSample keeps the page small when the sample was a file.
func (p TableProposal) shownSample() string {
	const mostLines = 200
	lines := strings.SplitAfterN(p.Sample, "\n", mostLines+1)
	return strings.Join(lines[:min(len(lines), mostLines)], "")
}
