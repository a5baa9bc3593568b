package manifest

import (
	"context"
	"strings"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/parsing"
	"github.com/logbay/logbay/models"
)

func readPipelines(ctx context.Context, o owner, file *File) error {
	for i := range file.Tables {
		present, err := o.Parsing.Get(ctx, o.who, file.Tables[i].Name)
		if err != nil {
			return err
		}
		file.Tables[i].Pipeline = present.Steps
	}
	return nil
}

func planPipelines(_ context.Context, p *planner) error {
	for i, table := range p.wanted.Tables {
		var present parsing.Pipeline
		if stored := p.present.table(table.Name); stored != nil {
			present.Steps = stored.Pipeline
		}
		wanted, key := parsing.Pipeline{Steps: append([]models.Step{}, table.Pipeline...)}, join(item("tables", i), "pipeline")
		if err := wanted.Check(); err != nil {
			p.refuse(key+strings.TrimPrefix(fault.From(err).Field, "steps"), "%s", fault.From(err).Message)
		} else if !p.has(key) && len(present.Steps) > 0 { // forgetting a key must not end a redaction
			p.refuse(key, `This key is left out, and the table has a pipeline. To remove it, write "pipeline: []".`)
		} else if changes := present.Changes(wanted); len(changes) > 0 {
			p.add(Change{Verb: Update, Kind: "pipeline", Name: table.Name, Details: changes, apply: func(ctx context.Context) ([]string, error) {
				_, err := p.Parsing.Set(ctx, p.who, table.Name, wanted)
				return nil, err
			}})
		}
	}
	return nil
}
