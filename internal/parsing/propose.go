package parsing

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/pipeline"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

const proposalLines = 500

// ProposalRequest holds lines like those that a table is to get.
type ProposalRequest struct {
	Sample string `json:"sample"`
}

// Proposal is a table that suits a sample.
type Proposal struct {
	// Format is the preset that reads most of the sample, if one does.
	Format string `json:"format"`
	Pipeline
	Columns []models.Column `json:"columns"`
	OrderBy []string        `json:"order_by"`
	// Read counts the sample's lines that were looked at, and Failed those on which a step fails.
	Read   int `json:"read"`
	Failed int `json:"failed"`
	// Rows are the first lines as they would be stored.
	Rows []record.Row `json:"rows"`
}

// Propose stores nothing, and is for any user.
func (s *Service) Propose(_ context.Context, who access.Principal, req ProposalRequest) (Proposal, error) {
	if who.UserID() == 0 {
		return Proposal{}, fault.New(fault.Forbidden, "An ingest token can only send lines. Sign in as a user.")
	}
	options := decode.Options{Now: s.cfg.Now()}
	proposal, err := s.proposeSteps(req.Sample, options)
	if err != nil {
		return Proposal{}, err
	}
	steps, err := pipeline.Compile(proposal.Steps)
	if err != nil {
		return Proposal{}, err
	}
	traced, err := s.trace(steps, pipeline.Setting{Options: options}, req.Sample, proposalLines)
	if err != nil {
		return Proposal{}, err
	}
	if len(traced.Lines) == 0 {
		return Proposal{}, fault.InField("sample", "There is no line that can be read. Paste a few lines of a log, or choose a file.")
	}
	var rows []record.Row
	for _, line := range traced.Lines {
		if _, failed := line.After.Value(pipeline.ErrorField); failed {
			proposal.Failed++
		}
		rows = append(rows, *line.After)
	}
	proposal.Read, proposal.Rows = len(rows), rows[:min(len(rows), previewLines)]
	proposal.Columns, proposal.OrderBy = proposeColumns(rows), proposeOrder(rows)
	return proposal, nil
}

// proposeSteps spells out what the presets do, so that it can be edited and applies to the messages of any shipper.
func (s *Service) proposeSteps(sample string, options decode.Options) (Proposal, error) {
	options.Presets = s.cfg.Presets
	uses, lines := map[decode.Layout]int{}, 0
	var texts []string
	err := readSample(sample, options, proposalLines, func(line *decode.Line) {
		if lines++; line.Layout.Format != "" {
			uses[line.Layout]++
		}
		if line.Layout.Format != "" || line.Rejected == "" && len(line.Record.Fields) == 0 && line.Record.Time == 0 && line.Header == "" {
			texts = append(texts, strings.Clone(line.Record.Message))
		}
	})
	proposal := Proposal{Pipeline: Pipeline{[]models.Step{}}}
	if err != nil || 2*len(texts) <= lines {
		return proposal, err
	}
	layouts := slices.SortedFunc(maps.Keys(uses), func(a, b decode.Layout) int { return cmp.Or(uses[b]-uses[a], cmp.Compare(a.Pattern, b.Pattern)) })
	covered := 0
	for _, count := range uses {
		covered += count
	}
	if 2*covered > len(texts) {
		proposal.Format, proposal.Steps = layouts[0].Format, presetSteps(layouts)
	} else if guessed := guessSteps(texts); guessed != nil {
		proposal.Steps = guessed
	}
	return proposal, nil
}

// presetSteps takes layouts by how many lines they read.
func presetSteps(layouts []decode.Layout) []models.Step {
	main := layouts[0]
	if main.Format == decode.FormatLogfmt {
		return []models.Step{{Type: "logfmt", Field: record.Message}}
	}
	var patterns []string
	for _, layout := range layouts {
		if layout.Pattern != "" && layout.TimeFormat == main.TimeFormat {
			patterns = append(patterns, layout.Pattern)
		}
	}
	steps := grokSteps(patterns, main.TimeFormat)
	setLevel := func(when, level string) {
		steps = append(steps, models.Step{Type: "set", If: when, Field: record.Level, Value: level})
	}
	switch main.Format {
	case decode.FormatAccess:
		setLevel("status<400", "info")
		setLevel("status:[400 TO 499]", "warn")
		setLevel("status>=500", "error")
	case decode.FormatKlog:
		for _, letter := range []string{"I", "W", "E", "F"} {
			setLevel("level="+letter, decode.KlogLevel(letter))
		}
		steps = append(steps, models.Step{Type: "remove", Field: "original." + record.Level})
	}
	return steps
}

func grokSteps(patterns []string, timeFormat string) []models.Step {
	steps := []models.Step{{Type: "grok", Field: record.Message, Patterns: patterns}}
	if len(patterns) == 1 {
		steps[0].Pattern, steps[0].Patterns = patterns[0], nil
	}
	if timeFormat != "" {
		steps = append(steps, models.Step{Type: "date", Field: record.Timestamp, Format: timeFormat})
	}
	return steps
}
