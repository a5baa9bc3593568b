package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/logbay/logbay/models"
)

// Reconcile makes the server's tables match the records. Its error also reports lines that the server has lost.
func (c *Catalog) Reconcile(ctx context.Context) error {
	if err := c.finishPurges(ctx); err != nil {
		return err
	}
	c.altering.Lock()
	defer c.altering.Unlock()
	var generations []models.Generation
	if err := c.meta.Read(ctx).Find(&generations, "table_id IS NOT NULL").Error; err != nil {
		return err
	}
	existing, err := c.logs.Tables(ctx)
	if err != nil {
		return err
	}
	counting, err := c.logs.TablesWithProjection(ctx, countsName)
	if err != nil {
		return err
	}
	var problems []error
	for _, stored := range generations {
		switch generation := newGeneration(stored); {
		case !slices.Contains(existing, generation.Name):
			problems = append(problems,
				fmt.Errorf("table %s is missing from ClickHouse, and starts again empty", generation.Name),
				c.logs.Exec(ctx, generation.createStatement()))
		case !slices.Contains(counting, generation.Name):
			problems = append(problems, c.revise(ctx, generation))
		}
	}
	broken, err := c.logs.BrokenParts(ctx)
	if len(broken) > 0 {
		problems = append(problems, fmt.Errorf("ClickHouse set aside damaged parts, whose lines are missing from searches; see system.detached_parts for %q", broken))
	}
	return errors.Join(append(problems, err)...)
}

// revise gives an older table today's layout. No part is rewritten: each takes it on when it is next merged.
func (c *Catalog) revise(ctx context.Context, g *Generation) error {
	if err := c.logs.Exec(ctx, "ALTER TABLE "+g.Name+" MODIFY SETTING "+revisedSettings); err != nil {
		return err
	}
	return c.logs.Exec(ctx, g.addStatement(g.Columns, "ADD INDEX IF NOT EXISTS "+mapBloom(), "ADD PROJECTION IF NOT EXISTS "+countsDefinition))
}
