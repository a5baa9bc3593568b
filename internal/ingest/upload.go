package ingest

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const (
	// clockSlack is how far ahead a line may be without a warning. It turns up in searches before anyone misses it.
	clockSlack   = 5 * time.Second
	maxQuotaRuns = 50_000
)

// upload takes one request's lines to the writer, and keeps the account of them.
type upload struct {
	table   *catalog.Table
	writer  *writer
	store   *chunkStore
	zone    *time.Location
	now     time.Time
	repeat  *repeat // nil without a key
	tally   tally
	shaper  *shaper
	account *account
	// checkDisk fails while the disk is nearly full.
	checkDisk func() error

	// filling is read into while writing is on its way to disk.
	filling, writing *chunk
	// nextSize is the size of chunk to ask for: a sender who has just filled one will fill another.
	nextSize         int
	flushes, written int
	oldest, newest   int64
	result           Result
}

func (u *upload) add(read *decode.Line) error {
	line, dropped := u.shape(read)
	if u.repeat != nil {
		stored, err := u.repeat.next(line)
		if err != nil {
			return err
		}
		if stored {
			u.accept(line.Record.Time)
			return nil
		}
	}
	if dropped {
		u.result.Dropped++
		u.account.trouble.Counts.Dropped++
		return nil
	}
	if line.Rejected != "" {
		u.reject(line, causeOf(line), func() string { return line.Rejected })
		return nil
	}
	if u.tally.bytes > maxTallyBytes {
		if err := u.flush(); err != nil {
			return err
		}
	}
	domain := u.tally.of(line.Record.Domain)
	if line.Record.Time != 0 && line.Record.Time < domain.cutoff {
		u.rejectExpired(read, time.Unix(0, line.Record.Time).UTC(), u.table.RetentionDays(domain.name))
		return nil
	}
	if u.tooManyRuns() || !u.tally.letIn(domain, int64(len(line.Raw))+1) {
		u.rejectOverQuota(line, domain)
		return nil
	}
	if u.filling == nil {
		u.filling = u.store.take(u.nextSize)
		if u.filling.zone = u.zone; u.repeat != nil {
			u.filling.claim = &models.Claim{}
		}
	}
	if claim := u.filling.claim; claim != nil {
		claim.Runs = catalog.ExtendRuns(claim.Runs, u.repeat.line, int64(len(u.filling.lines)))
	}
	u.filling.add(&line.Record)
	u.accept(line.Record.Time)
	if u.filling.size() >= bytesOfSize(u.filling.sizeClass) && !u.store.enlarge(u.filling) {
		u.nextSize = u.filling.sizeClass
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

func (u *upload) reject(line *decode.Line, cause models.Cause, reason func() string) {
	u.account.reject(line, cause, reason, u.repeat)
	if u.repeat.isResend() {
		u.result.RejectedLines = append(u.result.RejectedLines, line.Number)
	}
	if u.result.Rejected++; len(u.result.Errors) < MaxErrors {
		u.result.Errors = append(u.result.Errors, LineError{Line: line.Number, Reason: reason()})
	}
}

// rejectExpired takes the line as it was read, and the time that the pipeline left it with.
func (u *upload) rejectExpired(line *decode.Line, at time.Time, days int) {
	u.result.Expired++
	u.result.RetentionNeeded = max(u.result.RetentionNeeded, int(u.now.Sub(at)/(24*time.Hour))+1)
	u.reject(line, models.Expired, func() string {
		return fmt.Sprintf("Its time, %s, is older than the retention of %d days. An owner can lengthen the table's retention.", at.Format(time.RFC3339), days)
	})
}

// tooManyRuns has the rest of a request join the last run, so that the answer stays bounded and still names every refused line.
func (u *upload) tooManyRuns() bool {
	return u.result.OverQuota != nil && len(u.result.OverQuota.Runs) >= maxQuotaRuns
}

func (u *upload) rejectOverQuota(line *decode.Line, domain *domainTally) {
	domain.unreported.Refused++
	if u.result.OverQuota == nil {
		u.result.OverQuota = &OverQuota{Reason: u.tally.refusal(domain), RetryAfter: int(math.Ceil(u.tally.allowance.RetryAfter().Seconds()))}
	}
	u.reject(line, models.OverQuota, func() string { return u.tally.refusal(domain) })
	over, place := u.result.OverQuota, u.result.lines()
	if last := len(over.Runs) - 1; last >= 0 && (over.Runs[last][1] == place-1 || u.tooManyRuns()) {
		over.Runs[last][1] = place
	} else {
		over.Runs = append(over.Runs, [2]int{place, place})
	}
	over.Lines++
}

// flush waits for the chunk before, and hands over the one that was being filled.
func (u *upload) flush() error {
	if err := u.wait(); err != nil {
		return err
	}
	if u.filling == nil {
		u.tally.report() // of refused lines
		return nil
	}
	if err := u.checkDisk(); err != nil {
		return err
	}
	if err := u.shaper.recordLineage(); err != nil {
		return err
	}
	if u.repeat != nil {
		u.repeat.seal(u.filling.claim)
	}
	c := u.filling
	u.filling, u.flushes, c.metered = nil, u.flushes+1, u.tally.report()
	c.report = u.account.measure(c, u.writer.now())
	if c.days = int((u.newest - u.oldest) / dayNanos); c.days >= maxInsertDays {
		return u.writeBackfill(c)
	}
	u.writing = c
	u.writer.submit(c)
	return nil
}

func (u *upload) writeBackfill(c *chunk) error {
	defer u.store.giveBack(c)
	for _, piece := range c.byDays() {
		u.writer.submit(piece)
		if err := u.outcome(piece); err != nil {
			u.tally.takeBack(c.metered)
			return err
		}
	}
	u.account.monitor.Observe(c.report)
	return nil
}

func (u *upload) wait() error {
	c := u.writing
	if c == nil {
		return nil
	}
	u.writing = nil
	defer u.store.giveBack(c)
	err := u.outcome(c)
	if err != nil {
		u.tally.takeBack(c.metered)
		return err
	}
	u.account.monitor.Observe(c.report)
	return nil
}

// outcome does not end with the request: its key and its memory must be held until the outcome is known.
func (u *upload) outcome(c *chunk) error {
	err := <-c.done
	if err == nil {
		u.written += len(c.lines)
		u.cover(c.arrival)
		if u.repeat.isResend() {
			u.repeat.written = append(u.repeat.written, *c.claim)
		}
	}
	return err
}

// drain writes all lines so far, after which the upload holds no chunk.
func (u *upload) drain() error {
	u.nextSize = 0
	if err := u.flush(); err != nil {
		return err
	}
	return u.wait()
}

// abandon gives back what the upload still holds after a failure, which is the one to report.
func (u *upload) abandon() {
	_ = u.wait()
	if u.filling != nil {
		u.store.giveBack(u.filling)
	}
}

// finish writes what is left, once the whole body has been read.
func (u *upload) finish(ctx context.Context) error {
	if u.repeat != nil {
		if err := u.repeat.end(); err != nil {
			return err
		}
	}
	if err := u.drain(); err != nil {
		return err
	}
	// A sender who is told 429 sends all again, so that is the answer only if nothing was stored.
	if over := u.result.OverQuota; over != nil && u.result.Accepted == 0 {
		refused := fault.New(fault.Limited, "%s", over.Reason)
		refused.RetryAfter = u.tally.allowance.RetryAfter()
		return refused
	}
	if u.repeat != nil && !u.repeat.isResend() && !u.repeat.totalRecorded && u.result.Accepted > 0 {
		if err := u.writer.catalog.EndClaims(ctx, u.table.ID, u.repeat.key, u.repeat.total); err != nil {
			return err
		}
	}
	if u.oldest != 0 {
		u.result.Oldest, u.result.Newest = time.Unix(0, u.oldest).UTC(), time.Unix(0, u.newest).UTC()
	}
	if ahead := u.result.Newest.Sub(u.writer.now()); ahead > clockSlack {
		u.result.Warnings = append(u.result.Warnings, fmt.Sprintf(
			"Some lines lie in the future (the newest by %s), so a search that ends at now leaves them out until then. Check the sender's clock and time zone.",
			ahead.Round(time.Second)))
	}
	return nil
}
