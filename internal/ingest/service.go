// Package ingest is the one way in. It answers a request only when its lines are on disk,
// stores a repeated request once, and bounds the memory in flight.
package ingest

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/cost"
	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
)

// Config is what a Service needs.
type Config struct {
	Access  *access.Control
	Catalog *catalog.Catalog
	Meter   *cost.Meter
	Disk    *cost.DiskGuard
	Monitor Monitor
	// Memory bounds the bytes of log lines in flight. It is at least MinMemory.
	Memory int64
	Log    *slog.Logger
	Now    func() time.Time
}

// Service writes logs for those who may.
type Service struct {
	cfg       Config
	admission *admission
	keys      keyLocks
	resends   *resends
	writers   sync.Map // table id to *writer
	refusals  sync.Map // table id to time.Time
	pipelines sync.Map // table id to compiled
	presets   *decode.Presets
	chunks    chunkStore
	working   sync.WaitGroup
}

// New returns a Service.
func New(cfg Config) *Service {
	s := &Service{cfg: cfg, admission: newAdmission(max(cfg.Memory, MinMemory)), resends: newResends(), presets: decode.NewPresets()}
	s.chunks.memory = s.admission.bytes
	return s
}

// Wait returns once no batch is being written. Call it after the last request.
func (s *Service) Wait() { s.working.Wait() }

// Ingest stores the lines of a request.
func (s *Service) Ingest(ctx context.Context, who access.Principal, req Request) (Result, error) {
	grant, err := s.cfg.Access.Authorize(ctx, who, access.Write, req.Table)
	if err != nil {
		return Result{}, err
	}
	account := newAccount(s.cfg.Monitor, who, grant, req)
	result, err := s.store(ctx, grant, req, account)
	account.end(err, req.Whole && result.OverQuota != nil)
	s.noteRefusal(grant.TableID(), result, err)
	return result, err
}

func (s *Service) store(ctx context.Context, grant access.Grant, req Request, account *account) (Result, error) {
	table, err := s.cfg.Catalog.Table(ctx, grant.TableID())
	if err != nil {
		return Result{}, err
	}
	zone, err := record.ParseZone(cmp.Or(req.Zone, table.Settings.TimeZone))
	if err != nil {
		return Result{}, err
	}
	options := decode.Options{
		ContentType: req.ContentType, FileName: req.FileName, Format: req.Format, Zone: zone, Now: s.cfg.Now(), CoreKeys: table.Settings.CoreKeys,
		Domain: cmp.Or(grant.Domain(), req.Domain), DefaultDomain: req.DefaultDomain, DefaultHost: req.DefaultHost,
	}
	allowance, err := s.cfg.Meter.Allowance(ctx, grant)
	if err != nil {
		return Result{}, err
	}
	u := &upload{
		table: table, writer: s.writerOf(table.ID), store: &s.chunks, zone: zone, now: options.Now, result: Result{Errors: []LineError{}},
		tally: newTally(allowance, table, options.Now), checkDisk: func() error { return s.cfg.Disk.Check(ctx) }, account: account,
	}
	if err := u.checkDisk(); err != nil {
		return Result{}, err
	}
	if u.shaper, err = s.newShaper(ctx, table, &options); err != nil {
		return Result{}, err
	}
	account.concealer = newConcealer(table.Pipeline, u.shaper.runner)

	if req.Sequence != nil {
		unlock, err := s.follow(ctx, req.Sequence, u)
		if err != nil {
			return Result{}, err
		}
		defer unlock()
	} else if key := req.IdempotencyKey; key != "" {
		if len(key) > maxKeyBytes {
			return Result{}, fault.New(fault.Invalid, "The Idempotency-Key is over %d bytes. Use a shorter one, such as a UUID.", maxKeyBytes)
		}
		unlock, err := s.keys.lock(ctx, tableKey{table.ID, key})
		if err != nil {
			return Result{}, err
		}
		defer unlock()
		earlier, err := s.cfg.Catalog.Claims(ctx, table.ID, key)
		if err != nil {
			return Result{}, err
		}
		u.repeat = newRepeat(key, earlier, options.Domain, req.DefaultDomain, req.DefaultHost, req.Zone, cmp.Or(req.Format, decode.FormatAuto))
		for _, claim := range earlier {
			u.cover(claim.Arrival)
		}
	}
	if err := s.receive(ctx, req, options, u); err != nil {
		return Result{}, notePartial(err, u)
	}
	return u.result, nil
}

func (s *Service) receive(ctx context.Context, req Request, options decode.Options, u *upload) (failure error) {
	admitted, err := s.admission.admitRequest(ctx, req)
	defer admitted.release()
	if err != nil {
		return err
	}
	if req.Whole {
		end, err := s.resume(ctx, admitted.plain.(decode.Held), options.Domain, u)
		if err != nil {
			return err
		}
		defer func() { end(failure) }()
	}
	defer u.abandon()
	warnings, err := read(ctx, admitted, req.Decode, options, u)
	if err != nil {
		return err
	}
	u.result.Warnings = append([]string{}, warnings...)
	return u.finish(ctx)
}

func read(ctx context.Context, admitted *ticket, decoder Decoder, options decode.Options, u *upload) (warnings []string, err error) {
	if decoder == nil {
		decoder = decode.Read
	}
	defer admitted.closeBody()
	if admitted.small {
		return decoder(admitted.plain, options, u.add)
	}
	body := pace(ctx, admitted, u)
	defer func() { err = cmp.Or(body.stop(), err) }()
	return decoder(body, options, u.add)
}

func notePartial(err error, u *upload) error {
	if u.written == 0 || u.repeat.isResend() || u.repeat != nil && u.repeat.sequence != nil {
		return err
	}
	cause := fault.From(err)
	partial := fault.Wrap(err, cause.Code, "%s", cause.Message)
	partial.Message += fmt.Sprintf(" %d lines were stored before that; a repeat with the same Idempotency-Key stores only the rest.", u.written)
	return partial
}

func (s *Service) writerOf(tableID int64) *writer {
	known, ok := s.writers.Load(tableID)
	if !ok {
		known, _ = s.writers.LoadOrStore(tableID, &writer{tableID: tableID, catalog: s.cfg.Catalog, log: s.cfg.Log, now: s.cfg.Now, working: &s.working})
	}
	return known.(*writer)
}
