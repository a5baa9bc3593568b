package search

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
)

const (
	// An export holds two chunks at a time: one that is being read, and one that is being sent.
	exportChunkLines = 30_000
	maxExports       = 4
	smallChunkBytes  = 4 << 20
	// settleWait is longer than the background job takes to settle a failed batch.
	settleWait = 20 * time.Second
)

// WarningHeader carries each of an export's warnings, for which its body has no place.
const WarningHeader = "Logbay-Warning"

// ExportRequest asks for every line of a Scope.
type ExportRequest struct {
	Scope
	Order string `query:"order"`
	// Limit, if not 0, ends the export after so many lines.
	Limit int `query:"limit"`
	// MaxFields, if not 0, has the custom fields of all those lines listed ahead of them, up to one more than so many.
	MaxFields int
}

// ExportSink takes an export.
type ExportSink interface {
	// Start is called once, when the request has been found good.
	Start(ExportHead) error
	Write([]record.Row) error
}

// ExportHead is what is known of an export before its first line.
type ExportHead struct {
	// Fields is set if the request asked for it.
	Fields   []string
	Zone     *time.Location
	Warnings []string
}

// export is the state that passes from one chunk to the next.
type export struct {
	scope Scope
	// span and stored are fixed at the start, so that the lines are those of one moment.
	span   catalog.Range
	stored map[int64]catalog.Range
	walk   walk
	events []audit.Event
}

// Export streams the lines that matched when it began. Each chunk is authorized anew,
// and no statement stays open while a slow client reads.
func (s *Service) Export(ctx context.Context, who access.Principal, req ExportRequest, sink ExportSink) error {
	if !s.exports.TryAcquire(1) {
		return fault.New(fault.Limited, "%d exports are running, which is the limit. Try again when one has ended.", maxExports)
	}
	defer s.exports.Release(1)
	ctx = gateway.WithOrigin(ctx, gateway.Export)
	e, head, err := s.startExport(ctx, who, req)
	if err != nil {
		return err
	}
	if err := s.meta.Write(ctx, e.record); err != nil {
		return err
	}
	chunks := make(chan []record.Row)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(chunks)
		for sent := 0; !e.walk.remaining.Empty() && (req.Limit == 0 || sent < req.Limit); {
			limit := e.walk.page.Limit
			if req.Limit > 0 {
				limit = min(limit, req.Limit-sent)
			}
			rows, err := s.nextChunk(ctx, who, e, limit)
			if err != nil {
				return err
			}
			select {
			case chunks <- rows:
				sent += len(rows)
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	group.Go(func() error {
		if err := sink.Start(head); err != nil {
			return err
		}
		for rows := range chunks {
			if err := sink.Write(rows); err != nil {
				return err
			}
		}
		return nil
	})
	return group.Wait()
}

func (s *Service) startExport(ctx context.Context, who access.Principal, req ExportRequest) (*export, ExportHead, error) {
	e, page := &export{scope: req.Scope, stored: map[int64]catalog.Range{}}, query.Page{Limit: exportChunkLines}
	head, err := read(ctx, s, who, "export", req.Scope, func(r *reading) (err error) {
		if page.OldestFirst, err = parseOrder(req.Order); err != nil {
			return err
		}
		if req.Limit < 0 {
			return fault.InField("limit", "The limit cannot be negative. Leave it out to export every line.")
		}
		e.span = r.criteria.Range
		// The query stays out of the record: what is exported on a person's request is often erased next.
		which := "the lines that match a query"
		if req.Query == "" && len(r.criteria.Domains) == 0 {
			which = "all lines"
		}
		for _, target := range r.targets {
			next, err := s.settled(ctx, target.Table.ID)
			if err != nil {
				return err
			}
			e.stored[target.Table.ID] = target.Arrival.Within(catalog.Range{To: next})
			e.events = append(e.events, audit.Event{
				By: who, TeamID: target.Grant.TeamID(), Action: "table.export", Target: target.Table.Name,
				Detail: fmt.Sprintf("%s from %s to %s", which, r.inZone(e.span.From).Format(time.RFC3339), r.inZone(e.span.To).Format(time.RFC3339)),
			})
		}
		return e.pin(r)
	}, func(r *reading) (head ExportHead, err error) {
		head.Zone, head.Warnings = r.criteria.Zone, r.warnings()
		e.walk = *newNearWalk(r.selection, page)
		e.walk.aim = 0.9 // what a slice holds beyond a chunk would be sorted twice
		if req.MaxFields > 0 {
			uses, err := run(ctx, r, r.selection.FieldsInUse(record.KindCount*(req.MaxFields+1)))
			for _, use := range uses {
				head.Fields = append(head.Fields, use.Name)
			}
			head.Fields = slices.Compact(head.Fields)
			return head, err
		}
		return head, nil
	})
	return e, head, err
}

// settled waits for the batches that are open now, and returns the id after theirs.
func (s *Service) settled(ctx context.Context, tableID int64) (int64, error) {
	first, err := s.catalog.Progress(ctx, tableID)
	for progress, waited := first, time.Now(); err == nil && progress.Watermark < first.Next; {
		if time.Since(waited) > settleWait {
			return 0, fault.New(fault.Busy, "Lines that were sent a moment ago are not stored yet. Try again in a moment.")
		}
		time.Sleep(10 * time.Millisecond)
		progress, err = s.catalog.Progress(ctx, tableID)
	}
	return first.Next, err
}

func (e *export) record(tx *gorm.DB) error {
	for _, event := range e.events {
		if err := event.Record(tx); err != nil {
			return err
		}
	}
	return nil
}

func (e *export) pin(r *reading) error {
	r.criteria.Range = e.span
	for i, target := range r.targets {
		r.targets[i].Arrival = e.stored[target.Table.ID]
	}
	for id := range e.stored {
		if !slices.ContainsFunc(r.targets, func(target query.Target) bool { return target.Table.ID == id }) {
			return fault.New(fault.NotFound, "One of the tables was deleted during the export, or you may no longer read it.")
		}
	}
	return nil
}

func (s *Service) nextChunk(ctx context.Context, who access.Principal, e *export, limit int) ([]record.Row, error) {
	before := e.walk
	return read(ctx, s, who, "export", e.scope, e.pin, func(r *reading) ([]record.Row, error) {
		e.walk = before
		e.walk.selection = r.selection
		lines, err := e.walk.step(ctx, r, limit)
		if len(lines) > 0 && sizeOfAll(lines) < smallChunkBytes { // past the large lines that lowered it
			e.walk.page.Limit = min(exportChunkLines, 2*e.walk.page.Limit)
		}
		return r.rows(lines), err
	})
}

func sizeOfAll(lines []query.Line) (size int) {
	for _, line := range lines {
		size += sizeOf(line.Row)
	}
	return size
}
