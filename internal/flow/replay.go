package flow

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/ingest"
	"github.com/logbay/logbay/models"
)

const (
	viaReplay = "replay"
	// replayKey names the sequence in which a rejected line's id is its number, so that a crash cannot double it.
	replayKey = "rejected lines"
)

// Replayed says what became of the chosen lines.
type Replayed struct {
	Accepted int `json:"accepted"`
	// Rejected lines stay, with their new reason, and so do those that were Skipped, as they are not kept whole.
	Rejected int `json:"rejected"`
	Skipped  int `json:"skipped"`
}

// Replay sends rejected lines again, under the table's present settings. Each is stored once at most.
func (s *Service) Replay(ctx context.Context, who access.Principal, table string, c Choice) (outcome Replayed, err error) {
	grant, err := s.openRejected(ctx, who, table, c)
	if err != nil {
		return outcome, err
	}
	select {
	case s.replaying <- struct{}{}:
		defer func() { <-s.replaying }()
	case <-ctx.Done():
		return outcome, ctx.Err()
	}
	var lines []models.RejectedLine
	if err := s.chosen(s.cfg.Meta.Read(ctx), grant.TableID(), c).Order("id").Find(&lines).Error; err != nil {
		return outcome, err
	}
	alike := map[models.Reading][]models.RejectedLine{}
	for _, line := range lines {
		if line.State == models.KeptWhole {
			shared := line.Reading
			shared.Found = models.Found{}
			alike[shared] = append(alike[shared], line)
		} else {
			outcome.Skipped++
		}
	}
	for _, group := range slices.SortedFunc(maps.Values(alike), func(a, b []models.RejectedLine) int { return int(a[0].ID - b[0].ID) }) {
		again, err := s.replay(ctx, who, grant, group)
		if err != nil {
			return outcome, err
		}
		outcome.Accepted, outcome.Rejected = outcome.Accepted+len(group)-again, outcome.Rejected+again
	}
	return outcome, s.releaseClaims(ctx, grant.TableID())
}

// replay takes lines that are read alike, and returns how many were rejected again.
func (s *Service) replay(ctx context.Context, who access.Principal, grant access.Grant, lines []models.RejectedLine) (int, error) {
	reading, reasons := lines[0].Reading, map[int64]string{}
	_, err := s.cfg.Ingest.Ingest(ctx, who, ingest.Request{
		Table: grant.TableName(), Via: viaReplay, Body: http.NoBody, Sequence: &ingest.Sequence{Key: replayKey, From: lines[0].ID},
		Domain: reading.Domain, Zone: reading.Zone, Format: reading.Format, DefaultDomain: reading.DefaultDomain, DefaultHost: reading.DefaultHost,
		OnReject: func(rejected ingest.LineError) { reasons[int64(rejected.Line)] = rejected.Reason },
		Decode: func(_ io.Reader, opts decode.Options, emit func(*decode.Line) error) ([]string, error) {
			return nil, reread(lines, opts, emit)
		},
	})
	if err != nil {
		return 0, err
	}
	var stored []int64
	byReason := map[string][]int64{}
	for _, line := range lines {
		if reason, again := reasons[line.ID]; !again {
			stored = append(stored, line.ID)
		} else if reason != line.Reason {
			byReason[reason] = append(byReason[reason], line.ID)
		}
	}
	return len(reasons), s.cfg.Meta.Write(context.WithoutCancel(ctx), func(tx *gorm.DB) error {
		for reason, ids := range byReason {
			if err := tx.Exec("UPDATE rejected_lines SET reason = ? WHERE id IN ?", reason, ids).Error; err != nil {
				return err
			}
		}
		if len(stored) == 0 {
			return nil
		}
		return errors.Join(
			tx.Exec("UPDATE rejected_lines SET state = ?, text = NULL, reason = '', reading = '{}', size = 0 WHERE id IN ?", models.Replayed, stored).Error,
			linesEvent(who, grant, "rejected.replay", int64(len(stored))).Record(tx))
	})
}

// reread makes a message of a line that could not be read as what it claimed to be, so that a pipeline can take it apart.
func reread(lines []models.RejectedLine, opts decode.Options, emit func(*decode.Line) error) error {
	var found models.Found
	messages := decode.NewMessages(opts, func(line *decode.Line) error {
		line.Record.Domain, line.Record.Host = cmp.Or(line.Record.Domain, found.Domain), cmp.Or(line.Record.Host, found.Host)
		return emit(line)
	})
	opts.ContentType = decode.CSV
	for _, line := range lines {
		var err error
		if found = line.Reading.Found; line.Reading.Header == "" || line.Cause != models.Expired {
			err = messages.Read(int(line.ID), line.Text, time.Unix(0, found.Time))
		} else {
			_, err = decode.Read(bytes.NewReader(append([]byte(line.Reading.Header+"\n"), line.Text...)), opts, func(row *decode.Line) error {
				row.Number = int(line.ID)
				return emit(row)
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// releaseClaims lets the ledger forget the lines before the first that could still be replayed.
func (s *Service) releaseClaims(ctx context.Context, tableID int64) error {
	var first int64
	err := s.cfg.Meta.Read(ctx).Raw("SELECT coalesce(min(id) FILTER (WHERE state = ?), max(id) + 1, 0) FROM rejected_lines WHERE table_id = ?",
		models.KeptWhole, tableID).Scan(&first).Error
	if err != nil {
		return err
	}
	return s.cfg.Catalog.ReleaseClaims(ctx, tableID, map[string]int64{replayKey: first})
}
