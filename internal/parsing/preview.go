package parsing

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/ingest"
	"github.com/logbay/logbay/internal/pipeline"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/models"
)

const (
	// MaxSampleBytes is as much of a sample as is read.
	MaxSampleBytes = 256 << 10
	previewLines   = 20
)

// PreviewRequest asks what steps would do.
type PreviewRequest struct {
	// Steps that are nil stand for the table's own.
	Pipeline
	// Sample is a body of text, JSON or CSV. Without one, the table's newest lines are tried.
	Sample string `json:"sample"`
}

// Preview is the fate of up to 20 lines.
type Preview struct {
	Lines []pipeline.Trace `json:"lines"`
	// Errors are the lines of the sample that could not be read.
	Errors []ingest.LineError `json:"errors"`
}

// Preview stores nothing. It is for editors.
func (s *Service) Preview(ctx context.Context, who access.Principal, name string, req PreviewRequest) (Preview, error) {
	_, table, err := s.editable(ctx, who, name)
	if err != nil {
		return Preview{}, err
	}
	if req.Steps == nil {
		req.Steps = table.Pipeline
	}
	steps, err := pipeline.Compile(req.Steps)
	if err != nil {
		return Preview{}, err
	}
	zone, err := record.ParseZone(table.Settings.TimeZone)
	if err != nil {
		return Preview{}, err
	}
	setting := pipeline.SettingOf(table, decode.Options{Zone: zone, Now: s.cfg.Now(), CoreKeys: table.Settings.CoreKeys})
	if strings.TrimSpace(req.Sample) != "" {
		return s.trace(steps, setting, req.Sample, previewLines)
	}
	recent, err := s.cfg.Search.Run(ctx, who, search.Request{
		Scope: search.Scope{Table: name, From: "0", To: "now+2d"}, Limit: previewLines, Histogram: new(false),
	})
	preview := Preview{Lines: []pipeline.Trace{}, Errors: []ingest.LineError{}}
	runner := steps.Runner(setting, &pipeline.Lineage{})
	for _, row := range recent.Rows {
		if !steps.WantsPresets(decode.FormatAuto) {
			row.Record = asSent(table, row)
		}
		preview.Lines = append(preview.Lines, runner.Trace(&row.Record))
	}
	return preview, err
}

// asSent takes back what was extracted from a stored line's message, so that steps can be seen to do it again.
func asSent(table *catalog.Table, row record.Row) record.Record {
	const whole = "original." + record.Message
	sent := record.Record{Message: row.Message, Domain: row.Domain, Host: row.Host}
	if original, found := row.Value(whole); found {
		sent.Message = original.String()
	}
	extracted := func(name string) bool {
		return slices.ContainsFunc(table.Extractions, func(e models.Extraction) bool { return e.Source == record.Message && e.Field == name })
	}
	if !extracted(record.Level) {
		sent.Level = row.Level
	}
	sent.Fields = slices.DeleteFunc(row.Fields, func(field record.Field) bool {
		return field.Name == whole || field.Name == pipeline.ErrorField || extracted(field.Name)
	})
	return sent
}

// trace reads a sample as ingest would.
func (s *Service) trace(steps *pipeline.Pipeline, setting pipeline.Setting, sample string, most int) (Preview, error) {
	if steps.WantsPresets(decode.FormatAuto) {
		setting.Presets = s.cfg.Presets
	}
	preview := Preview{Lines: []pipeline.Trace{}, Errors: []ingest.LineError{}}
	runner := steps.Runner(setting, &pipeline.Lineage{})
	err := readSample(sample, setting.Options, most, func(line *decode.Line) {
		if line.Rejected != "" {
			preview.Errors = append(preview.Errors, ingest.LineError{Line: line.Number, Reason: line.Rejected})
		} else {
			preview.Lines = append(preview.Lines, runner.Trace(&line.Record))
		}
	})
	return preview, err
}

// readSample gives take the first lines of a sample, whose kind it tells by its looks.
func readSample(sample string, options decode.Options, most int, take func(*decode.Line)) error {
	cut := len(sample) >= MaxSampleBytes
	if cut {
		sample = sample[:MaxSampleBytes]
		if end := strings.LastIndexByte(sample, '\n'); end > 0 {
			sample = sample[:end+1]
		}
	}
	enough, taken := errors.New("enough lines"), 0
	options.FileName = "sample"
	_, err := decode.Read(strings.NewReader(sample), options, func(line *decode.Line) error {
		take(line)
		if taken++; taken == most {
			return enough
		}
		return nil
	})
	if errors.Is(err, enough) || cut && taken > 0 {
		return nil
	}
	return err
}
