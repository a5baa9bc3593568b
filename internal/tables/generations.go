package tables

import (
	"context"
	"slices"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// Generation is one of the physical tables that make up a table.
type Generation struct {
	Number int `json:"number"`
	// Name is the one in ClickHouse.
	Name      string    `json:"name"`
	CreatedAt time.Time `json:"created_at"`
	// Current marks the one that takes new lines.
	Current bool `json:"current"`
	models.Schema
	// Promoted are the fields that got a column because they are frequent.
	Promoted []models.Column `json:"promoted"`
	// Changes say in words what sets it apart from the one before it that is still there.
	Changes []string `json:"changes"`
	// Oldest and Newest bound the timestamps of its unexpired lines, and are nil if it has none.
	Oldest *time.Time `json:"oldest"`
	Newest *time.Time `json:"newest"`
	// Size is nil while the engine is away.
	Size *Size `json:"size"`
}

// Generations returns those of a table, newest first, to the members of its team.
func (s *Service) Generations(ctx context.Context, who access.Principal, name string) ([]Generation, error) {
	grant, err := s.access.Authorize(ctx, who, access.Read, name)
	if err != nil {
		return nil, err
	}
	if grant.Role() == "" {
		return nil, fault.New(fault.Forbidden, "Only the members of team %q can see how this table is stored.", grant.TeamName())
	}
	table, err := s.catalog.Table(ctx, grant.TableID())
	if err != nil {
		return nil, err
	}
	partitions, err := s.catalog.Partitions(ctx, table)
	if err != nil && !fault.Is(err, fault.Busy) {
		return nil, err
	}
	var list []Generation
	for i, stored := range slices.Backward(table.Generations) {
		generation := describeGeneration(table, stored, s.now())
		if i > 0 {
			generation.Changes = append(generation.Changes, schemaDifferences(table.Generations[i-1].Schema, stored.Schema)...)
		}
		if err == nil {
			generation.Size = &Size{}
		}
		for _, partition := range partitions[table.ID] {
			if err == nil && partition.Table == stored.Name {
				generation.Size.add(partition)
			}
		}
		list = append(list, generation)
	}
	return list, nil
}

func describeGeneration(table *catalog.Table, stored *catalog.Generation, now time.Time) Generation {
	generation := Generation{
		Number: stored.Number, Name: stored.Name, CreatedAt: stored.CreatedAt, Current: stored == table.Current(),
		Schema: stored.Schema, Promoted: append([]models.Column{}, stored.Promoted...), Changes: []string{},
	}
	if span := table.GenerationExtent(stored, table.Unexpired(now)).Range; !span.Empty() {
		generation.Oldest, generation.Newest = new(time.Unix(0, span.From).UTC()), new(time.Unix(0, span.To-1).UTC())
	}
	return generation
}
