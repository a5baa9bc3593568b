package ingest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const (
	// These bound the rejected lines that one request keeps.
	maxKeptLines = 1000
	maxKeptBytes = 1 << 20
	// hostSamples is how many of a chunk's lines are asked for their host.
	hostSamples = 64
)

// Monitor is told what becomes of each source's lines. It must return at once.
type Monitor interface{ Observe(Report) }

// Report is about a chunk that is on disk, or about a request that had trouble.
type Report struct {
	Source models.SourceKey
	Counts models.FlowCounts
	// Domains are those of the stored lines, and Hosts a sample of theirs.
	Domains, Hosts []string
	Rejected       []models.RejectedLine
	// Refusal is what the sender of a refused request was told.
	Refusal string
}

// account gathers a request's Reports. A line that is accepted costs it nothing until its chunk is full.
type account struct {
	monitor   Monitor
	reading   models.Reading
	trouble   Report
	keptBytes int
	onReject  func(LineError)
	// concealer is nil for a table whose pipeline hides nothing.
	concealer *concealer
}

func newAccount(monitor Monitor, who access.Principal, grant access.Grant, req Request) *account {
	source := models.SourceKey{TableID: grant.TableID(), Via: cmp.Or(req.Via, "api"), Kind: models.BoundSource, Sender: req.Source}
	switch {
	case who.TokenID() != "":
		source.Kind, source.Sender = models.TokenSource, who.TokenID()
	case who.UserID() != 0:
		source.Kind, source.Sender = models.UserSource, strconv.FormatInt(who.UserID(), 10)
	}
	return &account{monitor: monitor, trouble: Report{Source: source}, onReject: req.OnReject, reading: models.Reading{
		Format: req.Format, Zone: req.Zone, Domain: cmp.Or(grant.Domain(), req.Domain), DefaultDomain: req.DefaultDomain, DefaultHost: req.DefaultHost,
	}}
}

// measure must come before the writer has the chunk, as that gives a time to the lines that have none.
func (a *account) measure(c *chunk, now time.Time) Report {
	report := Report{Source: a.trouble.Source}
	for domain, amount := range c.metered {
		if amount.Lines > 0 {
			report.Counts.Bytes += amount.Bytes
			report.Domains = append(report.Domains, domain)
		}
	}
	var timed, longest int64
	total, arrival := 0.0, now.UnixNano()
	for i := range c.lines {
		if at := c.lines[i].time; at != 0 {
			delay := max(0, arrival-at)
			timed, total, longest = timed+1, total+float64(delay), max(longest, delay)
		}
	}
	report.Counts.Lines, report.Counts.Timed = int64(len(c.lines)), timed
	report.Counts.DelayTotal, report.Counts.DelayMax = total/1e9, float64(longest)/1e9
	for i := 0; i < len(c.lines); i += 1 + len(c.lines)/hostSamples {
		if host := c.view(c.lines[i].host); !slices.Contains(report.Hosts, host) {
			report.Hosts = append(report.Hosts, strings.Clone(host))
		}
	}
	return report
}

// reject counts a line, and keeps it while there is room. One that is over a quota is its sender's to send again.
func (a *account) reject(line *decode.Line, cause models.Cause, reason func() string, keyed *repeat) {
	if a.onReject != nil {
		a.onReject(LineError{Line: line.Number, Reason: reason()})
	}
	counts := &a.trouble.Counts
	switch cause {
	case models.OverQuota:
		counts.OverQuota++
		return
	case models.Expired:
		counts.Expired++
	case models.TooLarge:
		counts.TooLarge++
	case models.Unreadable:
		counts.Unreadable++
	}
	if a.onReject != nil || len(a.trouble.Rejected) >= maxKeptLines || a.keptBytes >= maxKeptBytes {
		return
	}
	kept := models.RejectedLine{SourceKey: a.trouble.Source, Cause: cause, State: models.KeptWhole, Reason: reason(), Reading: a.reading}
	kept.Text, kept.Reading.Header = bytes.Clone(line.Raw[:min(len(line.Raw), decode.MaxKeptBytes)]), line.Header
	if len(line.Raw) == 0 {
		kept.State = models.KeptNone
	} else if len(line.Raw) > decode.MaxKeptBytes {
		kept.State = models.KeptStart
	}
	if cause == models.Expired {
		kept.Reading.Found = models.Found{Time: line.Record.Time, Domain: strings.Clone(line.Record.Domain), Host: strings.Clone(line.Record.Host)}
	}
	if a.concealer != nil {
		a.concealer.conceal(&kept)
	}
	if keyed != nil && keyed.key != "" {
		kept.Origin = new(int64(xxhash.Sum64(fmt.Appendf(nil, "%q %d %s", keyed.key, keyed.line, kept.Text))))
	}
	reading := kept.Reading
	kept.Size = len(kept.Text) + len(reading.Header) + len(reading.Domain) + len(reading.DefaultDomain) + len(reading.DefaultHost) +
		len(reading.Found.Domain) + len(reading.Found.Host)
	a.trouble.Rejected, a.keptBytes = append(a.trouble.Rejected, kept), a.keptBytes+kept.Size
}

// end reports a request's trouble. One that failed, or that comesAgain, will bring its rejected lines once more.
func (a *account) end(err error, comesAgain bool) {
	report := a.trouble
	if errors.Is(err, context.Canceled) {
		return
	}
	if comesAgain {
		report.Rejected = nil
	}
	if err != nil {
		report = Report{Source: report.Source, Counts: models.FlowCounts{OverQuota: report.Counts.OverQuota}, Refusal: fault.From(err).Message}
		switch {
		case fault.Is(err, fault.Limited):
			report.Counts.RefusedQuota = 1
		case isOurs(err):
			report.Counts.RefusedBusy = 1
		default:
			if report.Counts.RefusedInvalid = 1; a.concealer != nil {
				report.Refusal = "The request cannot be read. Only its sender was told why, as that may quote a line."
			}
		}
	}
	if report.Counts != (models.FlowCounts{}) {
		a.monitor.Observe(report)
	}
}

func causeOf(rejected *decode.Line) models.Cause {
	if rejected.PastLimit() {
		return models.TooLarge
	}
	return models.Unreadable
}
