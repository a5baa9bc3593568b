// Package parsing holds the use cases that edit and try out a table's pipeline, and that propose one from sample lines.
package parsing

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/pipeline"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/models"
)

// Config is what a Service needs.
type Config struct {
	Access  *access.Control
	Catalog *catalog.Catalog
	Search  *search.Service
	Presets *decode.Presets
	Now     func() time.Time
}

// Service looks after pipelines for those who may.
type Service struct{ cfg Config }

// New returns a Service.
func New(cfg Config) *Service { return &Service{cfg} }

// Pipeline is the steps that every line passes on its way into a table.
type Pipeline struct {
	Steps []models.Step `json:"steps"`
}

// Check fails where Set would for the steps' own sake.
func (p Pipeline) Check() error {
	_, err := pipeline.Compile(p.Steps)
	return err
}

// Get is for the table's team. Steps name values, which a grant may hide from others.
func (s *Service) Get(ctx context.Context, who access.Principal, name string) (Pipeline, error) {
	grant, err := s.cfg.Access.Authorize(ctx, who, access.Read, name)
	if err != nil {
		return Pipeline{}, err
	}
	if grant.Role() == "" {
		return Pipeline{}, fault.New(fault.Forbidden, "Only the table's team can see its pipeline.")
	}
	table, err := s.cfg.Catalog.Table(ctx, grant.TableID())
	if err != nil {
		return Pipeline{}, err
	}
	return Pipeline{append([]models.Step{}, table.Pipeline...)}, nil
}

// Set replaces the steps, from the next request on. Stored lines stay as they are.
func (s *Service) Set(ctx context.Context, who access.Principal, name string, wanted Pipeline) (Pipeline, error) {
	grant, table, err := s.editable(ctx, who, name)
	if err != nil {
		return Pipeline{}, err
	}
	if wanted.Steps == nil {
		return Pipeline{}, fault.InField("steps", `List the steps. To remove them all, send {"steps": []}.`)
	}
	compiled, err := pipeline.Compile(wanted.Steps)
	if err != nil {
		return Pipeline{}, err
	}
	changes := Pipeline{table.Pipeline}.Changes(wanted)
	if len(changes) == 0 {
		return wanted, nil
	}
	event := audit.Event{By: who, TeamID: grant.TeamID(), Action: "pipeline.change", Target: grant.TableName(), Detail: strings.Join(changes, "; ")}
	return wanted, s.cfg.Catalog.SetPipeline(ctx, table.ID, wanted.Steps, compiled.Extractions, event.Record)
}

// editable asks for the right to read as well, which an ingest token lacks.
func (s *Service) editable(ctx context.Context, who access.Principal, name string) (grant access.Grant, table *catalog.Table, err error) {
	if grant, err = s.cfg.Access.Authorize(ctx, who, access.Write, name); err == nil {
		_, err = s.cfg.Access.Authorize(ctx, who, access.Read, name)
	}
	if err == nil {
		table, err = s.cfg.Catalog.Table(ctx, grant.TableID())
	}
	return grant, table, err
}

// Changes says, step by step, how another pipeline differs.
func (p Pipeline) Changes(to Pipeline) (changes []string) {
	for i := range max(len(p.Steps), len(to.Steps)) {
		switch {
		case i >= len(to.Steps):
			changes = append(changes, fmt.Sprintf("step %d (%s) is removed", i+1, p.Steps[i].Type))
		case i >= len(p.Steps) || stepText(p.Steps[i]) != stepText(to.Steps[i]):
			changes = append(changes, fmt.Sprintf("step %d: %s", i+1, stepText(to.Steps[i])))
		}
	}
	return changes
}

func stepText(step models.Step) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(step) // Compile refuses a value that JSON cannot hold
	return strings.TrimSpace(text.String())
}
