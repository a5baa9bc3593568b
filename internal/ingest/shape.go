package ingest

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/pipeline"
	"github.com/logbay/logbay/models"
)

// compiled is a table's pipeline, which outlives the revisions that leave its steps alone.
type compiled struct {
	steps    []models.Step
	pipeline *pipeline.Pipeline
}

// Presets are those that text is read with.
func (s *Service) Presets() *decode.Presets { return s.presets }

// pipelineOf returns nil for a table without steps.
func (s *Service) pipelineOf(table *catalog.Table) (*pipeline.Pipeline, error) {
	if len(table.Pipeline) == 0 {
		return nil, nil
	}
	if known, ok := s.pipelines.Load(table.ID); ok && reflect.DeepEqual(known.(compiled).steps, table.Pipeline) {
		return known.(compiled).pipeline, nil
	}
	fresh, err := pipeline.Compile(table.Pipeline)
	if err == nil {
		s.pipelines.Store(table.ID, compiled{table.Pipeline, fresh})
	}
	return fresh, err
}

// shaper takes a request's lines through the table's pipeline, and notes what that and the presets take from where.
type shaper struct {
	// runner is nil for a table without steps.
	runner  *pipeline.Runner
	lineage pipeline.Lineage
	record  func([]models.Extraction) error
	// line stands in for the decoder's, which may use its own again.
	line decode.Line
}

// newShaper also decides whether options get the presets.
func (s *Service) newShaper(ctx context.Context, table *catalog.Table, options *decode.Options) (*shaper, error) {
	steps, err := s.pipelineOf(table)
	if err != nil {
		return nil, err
	}
	sh := &shaper{record: func(fresh []models.Extraction) error { return s.cfg.Catalog.RecordExtractions(ctx, table.ID, fresh) }}
	if steps.WantsPresets(options.Format) {
		options.Presets = s.presets
	}
	if steps != nil {
		sh.runner = steps.Runner(pipeline.SettingOf(table, *options), &sh.lineage)
	}
	return sh, nil
}

// shape returns the line to store in place of one that was read.
func (u *upload) shape(line *decode.Line) (shaped *decode.Line, dropped bool) {
	sh := u.shaper
	if format := line.Layout.Format; format != "" {
		sh.lineage.NotePreset(line)
		u.result.countFormat(format)
	}
	if sh.runner == nil || line.Rejected != "" {
		return line, false
	}
	out := sh.runner.Run(&line.Record)
	if out == nil {
		return line, true
	}
	sh.line = *line
	sh.line.Record = *out
	return &sh.line, false
}

// recordLineage comes before lines are written, so that no grant ever shows the source of a field that it hides.
func (sh *shaper) recordLineage() error {
	if fresh := sh.lineage.Fresh(); len(fresh) > 0 {
		return sh.record(fresh)
	}
	return nil
}

// Reading says which preset read the lines, and how many the pipeline dropped. It is empty if there is nothing to say.
func (r Result) Reading() string {
	var sentences []string
	if r.Format != "" {
		sentences = append(sentences, "Read in the format "+r.Format+".")
	}
	if r.Dropped > 0 {
		sentences = append(sentences, fmt.Sprintf("The pipeline dropped %d.", r.Dropped))
	}
	return strings.Join(sentences, " ")
}

// lines counts all that have been read.
func (r *Result) lines() int { return r.Accepted + r.Rejected + r.Dropped }

func (r *Result) countFormat(format string) {
	if r.Formats == nil {
		r.Formats = map[string]int{}
	}
	if r.Formats[format]++; r.Format != format && r.Formats[format] > r.Formats[r.Format] {
		r.Format = format
	}
}
