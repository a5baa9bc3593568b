package syslog

import (
	"bytes"
	"context"
	"crypto/rand"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/ingest"
)

const (
	firstBackoff = 250 * time.Millisecond
	maxBackoff   = 5 * time.Second
	// maxQuotaBackoff is longer, as every try of a refused line shows in its table's usage.
	maxQuotaBackoff = time.Minute
)

// write stores what the readers queue, until they have ended. Once ctx ends it only counts the lines as dropped.
func (l *listener) write(ctx context.Context, readersEnded <-chan struct{}) {
	// held is what a quota refused. It waits apart, so that other domains' lines can pass.
	var batch, held []byte
	var retry <-chan time.Time
	backoff := firstBackoff
	for ended := false; !ended; {
		begun := l.queue.begun
		if len(held) >= queueBytes && l.protocol != UDP {
			begun = nil
		}
		select {
		case <-retry:
			held, retry, backoff = l.store(ctx, held), nil, min(2*backoff, maxQuotaBackoff)
		case <-ctx.Done():
			l.drop(held)
			held, retry = nil, nil
			ended = !l.awaitLines(readersEnded)
			l.drop(l.queue.take(nil))
		case <-readersEnded:
			l.drop(l.store(ctx, append(held, l.queue.take(nil)...)))
			return
		case <-begun:
			select {
			case <-l.queue.ample:
			case <-readersEnded:
			case <-time.After(linger):
			}
			batch = l.queue.take(batch)
			if refused := l.store(ctx, batch); len(held) < queueBytes {
				held = append(held, refused...)
			} else {
				l.drop(refused)
			}
		}
		if l.counts.held.Store(countLines(held)); len(held) == 0 {
			retry, backoff = nil, firstBackoff
			l.troubled(nil)
		} else if retry == nil {
			retry = time.After(backoff)
		}
	}
}

// awaitLines reports false if no more will come.
func (l *listener) awaitLines(readersEnded <-chan struct{}) bool {
	select {
	case <-l.queue.begun:
		return true
	case <-readersEnded:
		return false
	}
}

// store tries until the lines are on disk, under one key so that none is doubled. It returns those that a quota refused.
func (l *listener) store(ctx context.Context, lines []byte) (refused []byte) {
	if len(lines) == 0 {
		return nil
	}
	first := l.settings.Load()
	req := ingest.Request{Via: "syslog", Source: first.Protocol + " " + first.Address, ContentType: decode.JSON, IdempotencyKey: rand.Text(), Domain: first.Domain, Zone: first.Zone}
	for backoff := firstBackoff; ; backoff = min(2*backoff, maxBackoff) {
		current := l.settings.Load() // an administrator may cure a failure by choosing another table
		req.Table, req.Body = current.table, bytes.NewReader(lines)
		result, err := l.cfg.Ingest.Ingest(ctx, access.Source(current.TableID), req)
		if err == nil {
			return l.account(lines, result)
		}
		if l.troubled(err); fault.Is(err, fault.Limited) {
			return bytes.Clone(lines)
		}
		select {
		case <-time.After(backoff):
		case <-ctx.Done():
			l.drop(lines)
			return nil
		}
	}
}

func (l *listener) account(lines []byte, result ingest.Result) (refused []byte) {
	if over := result.OverQuota; over != nil {
		l.troubled(fault.New(fault.Limited, "%s", over.Reason))
		result.Rejected -= over.Lines
		place := 0
		for line := range bytes.Lines(lines) {
			if place++; over.Refused(place) {
				refused = append(refused, line...)
			}
		}
	}
	l.counts.stored.Add(int64(result.Accepted))
	l.counts.rejected.Add(int64(result.Rejected))
	for _, each := range result.Errors {
		if result.OverQuota == nil || !result.OverQuota.Refused(each.Line) {
			l.lastRejection.Store(&each.Reason)
			break
		}
	}
	return refused
}

func (l *listener) drop(lines []byte) { l.counts.dropped.Add(countLines(lines)) }

func countLines(lines []byte) int64 { return int64(bytes.Count(lines, []byte{'\n'})) }
