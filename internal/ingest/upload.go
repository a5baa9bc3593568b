package ingest

import (
	"fmt"
	"sync"
	"time"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/models"
)

// upload takes one request's lines to the writer, and keeps the account of them.
type upload struct {
	table      *catalog.Table
	writer     *writer
	spare      *sync.Pool
	zone       *time.Location
	now        time.Time
	repeat     *repeat // nil without a key
	chunkBytes int

	// filling is read into while writing is on its way to disk.
	filling, writing *chunk
	written          int
	oldest, newest   int64
	result           Result
}

func (u *upload) add(line *decode.Line) error {
	if u.repeat != nil {
		stored, err := u.repeat.next(line.Raw)
		if err != nil {
			return err
		}
		if stored {
			u.accept(line.Record.Time)
			return nil
		}
	}
	if line.Rejected != "" {
		u.reject(line.Number, func() string { return line.Rejected })
		return nil
	}
	if days := u.table.RetentionDays(line.Record.Domain); line.Record.Time != 0 && line.Record.Time < catalog.Cutoff(days, u.now) {
		u.rejectExpired(line, days)
		return nil
	}
	if u.filling == nil {
		u.filling = u.spare.Get().(*chunk)
		if u.filling.zone = u.zone; u.repeat != nil {
			u.filling.claim = &models.Claim{}
		}
	}
	if claim := u.filling.claim; claim != nil {
		claim.Runs = catalog.ExtendRuns(claim.Runs, u.repeat.line, int64(len(u.filling.lines)))
	}
	u.filling.add(&line.Record)
	u.accept(line.Record.Time)
	if u.filling.size() >= u.chunkBytes {
		return u.flush()
	}
	return nil
}

func (u *upload) accept(nanos int64) {
	u.result.Accepted++
	u.cover(nanos)
}

func (u *upload) cover(nanos int64) {
	if nanos != 0 {
		if u.oldest == 0 || nanos < u.oldest {
			u.oldest = nanos
		}
		u.newest = max(u.newest, nanos)
	}
}

func (u *upload) reject(number int, reason func() string) {
	if u.result.Rejected++; len(u.result.Errors) < MaxErrors {
		u.result.Errors = append(u.result.Errors, LineError{Line: number, Reason: reason()})
	}
}

func (u *upload) rejectExpired(line *decode.Line, days int) {
	at := time.Unix(0, line.Record.Time).UTC()
	u.result.Expired++
	u.result.RetentionNeeded = max(u.result.RetentionNeeded, int(u.now.Sub(at)/(24*time.Hour))+1)
	u.reject(line.Number, func() string {
		return fmt.Sprintf("Its time, %s, is older than the retention of %d days. An owner can lengthen the table's retention.", at.Format(time.RFC3339), days)
	})
}

// flush waits for the chunk before, and hands over the one that was being filled.
func (u *upload) flush() error {
	if err := u.wait(); err != nil || u.filling == nil {
		return err
	}
	if u.repeat != nil {
		u.repeat.seal(u.filling.claim)
	}
	u.writing, u.filling = u.filling, nil
	u.writer.submit(u.writing)
	return nil
}

// wait does not end with the request: its key and its memory must be held until the outcome is known.
func (u *upload) wait() error {
	c := u.writing
	if c == nil {
		return nil
	}
	err := <-c.done
	if err == nil {
		u.written += len(c.lines)
		u.cover(c.arrival)
	}
	u.writing = nil
	c.reset()
	u.spare.Put(c)
	return err
}

// finish writes what is left, once the whole body has been read.
func (u *upload) finish() error {
	if u.repeat != nil {
		if err := u.repeat.end(); err != nil {
			return err
		}
	}
	if err := u.flush(); err != nil {
		return err
	}
	if err := u.wait(); err != nil {
		return err
	}
	if u.oldest != 0 {
		u.result.Oldest, u.result.Newest = time.Unix(0, u.oldest).UTC(), time.Unix(0, u.newest).UTC()
	}
	return nil
}
