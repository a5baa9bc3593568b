package cli

import (
	"fmt"
	"io"
	"net/url"
	"regexp"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/ingest"
)

// report tells the user how a send is going, and how it went.
type report struct {
	Streams
	started time.Time
	// bar is nil unless an input is being sent from a terminal.
	bar *progressbar.ProgressBar
	// total sums the results. Its Errors are those that were shown.
	total ingest.Result
	// warned holds the kinds of warning that were shown, which each batch would repeat.
	warned map[string]bool
}

func newReport(streams Streams) *report {
	return &report{Streams: streams, started: time.Now(), warned: map[string]bool{}}
}

// showProgress starts a bar for in, and returns the function that removes it.
func (r *report) showProgress(in input) (remove func()) {
	if !isTerminal(r.Stderr) {
		return func() {}
	}
	r.bar = newProgressBar(r.Stderr, in.size, in.String())
	return func() {
		_ = r.bar.Finish() // a terminal that cannot be written to is no reason to fail
		r.bar = nil
	}
}

// progress counts the bytes that are written to it.
func (r *report) progress() io.Writer {
	if r.bar == nil {
		return io.Discard
	}
	return progressWriter{r.bar}
}

type progressWriter struct{ bar *progressbar.ProgressBar }

func (w progressWriter) Write(p []byte) (int, error) {
	_ = w.bar.Add(len(p)) // a file that grows passes the bar's end, which must not fail the read
	return len(p), nil
}

func (r *report) notify(message string) {
	const clearRow = "\r\x1b[K"
	if r.bar != nil {
		message = clearRow + message
	}
	fmt.Fprintln(r.Stderr, message)
}

func (r *report) stopped(in input, b *batch) {
	if b.firstLine > 1 {
		r.notify(fmt.Sprintf("%s: stopped at line %d. The lines before it were sent.", in, b.firstLine))
	}
}

// overQuota says once for each quota that it has been reached.
func (r *report) overQuota(reason, path string) {
	if !r.warned[reason] {
		r.warned[reason] = true
		r.notify(fmt.Sprintf("%s The refused lines are set aside in %s.", oneLine(reason), oneLine(path)))
	}
}

func (r *report) add(in input, b *batch, result ingest.Result) {
	for _, failure := range result.Errors {
		if len(r.total.Errors) < ingest.MaxErrors {
			r.total.Errors = append(r.total.Errors, failure)
			r.notify(fmt.Sprintf("%s: line %d: %s", in, b.inputLine(failure.Line), oneLine(failure.Reason)))
		}
	}
	particulars := regexp.MustCompile(`"(\\.|[^"\\])*"| \(.*\)|\d+`)
	for _, warning := range result.Warnings {
		if kind := in.path + particulars.ReplaceAllString(warning, ""); !r.warned[kind] {
			r.warned[kind] = true
			r.notify(fmt.Sprintf("%s: warning: %s", in, oneLine(b.renumber(warning))))
		}
	}
	if kind := in.path + " " + result.Format; result.Format != "" && !r.warned[kind] {
		r.warned[kind] = true
		r.notify(fmt.Sprintf("%s: read in the format %s.", in, oneLine(result.Format)))
	}
	t := &r.total
	t.Dropped += result.Dropped
	t.Accepted, t.Rejected, t.Expired = t.Accepted+result.Accepted, t.Rejected+result.Rejected, t.Expired+result.Expired
	t.RetentionNeeded = max(t.RetentionNeeded, result.RetentionNeeded)
	if t.Oldest.IsZero() || !result.Oldest.IsZero() && result.Oldest.Before(t.Oldest) {
		t.Oldest = result.Oldest
	}
	if result.Newest.After(t.Newest) {
		t.Newest = result.Newest
	}
	if r.bar != nil {
		r.bar.Describe(fmt.Sprintf("%s: %s", in, countLines(t.Accepted)))
	}
}

// finish prints the summary, and returns failure or else an error for any lines that were rejected or are still held.
func (r *report) finish(address, table string, failure error, left []*held) error {
	t := r.total
	if failure == nil || t.Accepted > 0 {
		fmt.Fprintf(r.Stdout, "Sent %s to %s in %.1fs.\n", countLines(t.Accepted), oneLine(table), time.Since(r.started).Seconds())
	}
	if t.Dropped > 0 {
		fmt.Fprintf(r.Stdout, "Its pipeline dropped %s.\n", countLines(t.Dropped))
	}
	if !t.Oldest.IsZero() {
		fmt.Fprintf(r.Stdout, "%s%s?%s\n", address, tablePath(table, "search"), url.Values{
			"from": {t.Oldest.UTC().Format(time.RFC3339)},
			"to":   {t.Newest.UTC().Add(time.Second).Format(time.RFC3339)}, // a range leaves out its end
		}.Encode())
	}
	for _, lines := range left {
		r.notify(lines.advice())
	}
	if failure == nil && t.Rejected == 0 && len(left) > 0 {
		return fault.New(fault.Limited, "Some lines are not stored yet, because of a daily quota.")
	}
	if failure != nil || t.Rejected == 0 {
		return failure
	}
	message := fmt.Sprintf("The server rejected %s.", countLines(t.Rejected))
	if len(t.Errors) < t.Rejected {
		message += fmt.Sprintf(" The first %d are listed above.", len(t.Errors))
	}
	if t.Expired > 0 {
		message += fmt.Sprintf(" The table's retention is too short for %s; %d days would be enough.", countLines(t.Expired), t.RetentionNeeded)
	}
	return fault.New(fault.Invalid, "%s", message)
}
