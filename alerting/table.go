package alerting

import (
	"context"
	"fmt"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
)

// arrivalWait is how long an evaluation waits for the inserts that belong to its window.
const arrivalWait = 30 * time.Second

// tableFacts are what a rule needs to know of its table. Times are in seconds.
type tableFacts struct {
	id int64
	// retentionDays is 0 if lines are kept for ever.
	retentionDays int
	// since is when it was made, and oldest is that or its first line's timestamp. newest is not before any line's.
	since, oldest, newest int64
	// epoch changes whenever a search of stored lines may find others, but for those before expiring. It is empty for a restricted reader.
	epoch    string
	expiring int64
}

// openTable checks that the rule's team may read its table, waits for the lines that arrived before a time, and notes the table's facts.
func (s *Service) openTable(ctx context.Context, p *plan, arrivedBy int64) error {
	grant, err := s.cfg.Access.Authorize(ctx, p.reader(), access.Read, p.Table)
	if fault.Is(err, fault.NotFound) {
		missing := fault.New(fault.NotFound, "Team %q has no table %.100q, and none of that name is shared with it.", p.rule.Team.Name, p.Table)
		missing.Field = "table"
		return missing
	}
	if err != nil {
		return err
	}
	if arrivedBy > 0 {
		waiting, cancel := context.WithTimeout(ctx, arrivalWait)
		defer cancel()
		if err := s.cfg.Catalog.AwaitArrivals(waiting, grant.TableID(), arrivedBy*int64(time.Second)); err != nil {
			if waiting.Err() != nil {
				return fault.New(fault.Busy, "Lines that belong to the window are still being stored.")
			}
			return err
		}
	}
	table, err := s.cfg.Catalog.Table(ctx, grant.TableID())
	if err != nil {
		return err
	}
	p.table.id, p.table.since, p.table.retentionDays = table.ID, table.CreatedAt.Unix(), table.Settings.RetentionDays
	p.table.oldest = p.table.since
	if lines := table.Extent(catalog.AllTime()).Range; !grant.Restricted() { // or they would tell of lines that are hidden
		_, expiring := table.Cutoffs(s.cfg.Now())
		p.table.epoch, p.table.expiring = fmt.Sprintf("%d %d %q", table.ID, table.Erasures, table.Settings.SearchFields), expiring/int64(time.Second)
		if p.table.newest = lines.To / int64(time.Second); !lines.Empty() {
			p.table.oldest = min(p.table.since, lines.From/int64(time.Second))
		}
	}
	return nil
}
