package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/cost"
	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/ingest"
	"github.com/logbay/logbay/internal/record"
)

const (
	// unreachedPatience covers a server that is started together with its sender.
	unreachedPatience = 10 * time.Second
	// interruptGrace is the time that Ctrl-C leaves for sending what has been read.
	interruptGrace = 3 * time.Second
)

// Send writes files, or standard input, to a table.
type Send struct {
	Connection `embed:""`
	Table      string        `required:"" help:"The table to write to."`
	Domain     string        `help:"The domain of every line. Without it, a line that names none gets its file's name."`
	Zone       string        `name:"tz" help:"The zone of times that name none, as Europe/Berlin or +05:45. The default is this machine's."`
	Format     string        `default:"auto" help:"auto goes by name and content; json and csv say what the input is; none makes each line one message, as it is; nginx, apache, syslog, logfmt, klog, java and python name a preset for text."`
	RetryFor   time.Duration `default:"5m" help:"How long to keep trying a batch while the server is busy or away, and lines that a quota refused."`
	Host       string        `help:"The host of lines that name none. The default is this machine's name."`
	Follow     bool          `help:"Keep running, and send lines as they are written. Files may be quoted patterns, with * and **."`
	State      string        `type:"path" placeholder:"FOLDER" help:"Where --follow keeps its positions. The default is under ~/.local/state/logbay."`
	Exclude    []string      `placeholder:"PATTERN" sep:"none" help:"Files that --follow leaves out, by path or by name. It can be repeated."`
	Files      []string      `arg:"" optional:"" name:"file" help:"Files, which may be gzip, zstd or bzip2. None, or -, is standard input."`
}

// Run sends the inputs one after another, and fails if any line was not stored.
func (s *Send) Run(ctx context.Context, streams Streams) error {
	zone := cmp.Or(s.Zone, localZone())
	if _, err := record.ParseZone(zone); err != nil {
		return err
	}
	format, contentType, err := s.reading()
	if err != nil {
		return err
	}
	c, err := s.connect()
	if err != nil {
		return err
	}
	host, _ := os.Hostname() // without one, the lines have no host
	query := url.Values{"domain": {s.Domain}, "tz": {zone}, "format": {format}, "default_host": {cmp.Or(s.Host, host)}}
	if s.Follow {
		return s.follow(ctx, streams, c, contentType, query)
	}
	if len(s.Exclude) > 0 {
		return fault.New(fault.Invalid, "--exclude works only with --follow. Name just the files to send.")
	}
	inputs, err := findInputs(s.Files)
	if err != nil {
		return err
	}
	run := &sender{Send: s, client: c, stdin: streams.Stdin, contentType: contentType, report: newReport(streams), query: query}
	for _, in := range inputs {
		if err = run.send(ctx, in); err != nil {
			err = inInput(in, err)
			break
		}
	}
	if err == nil {
		err = run.sendHeld(ctx)
	}
	return run.report.finish(c.address, s.Table, err, run.held)
}

// inInput names the input in the message itself, which is all that is shown of a fault.
func inInput(in input, err error) error {
	return fault.New(fault.Invalid, "%s: %s", in, messageOf(err))
}

func messageOf(err error) string {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known.Message
	}
	return err.Error()
}

// reading returns the server's format, and the content type unless the input decides that.
func (s *Send) reading() (format, contentType string, err error) {
	switch s.Format {
	case "", decode.FormatAuto:
		return decode.FormatAuto, "", nil
	case "json":
		return decode.FormatAuto, decode.JSON, nil
	case "csv":
		return decode.FormatAuto, decode.CSV, nil
	}
	if decode.CheckFormat(s.Format) == nil {
		return s.Format, decode.Text, nil
	}
	return "", "", fault.New(fault.Invalid, "The format %q is not known. Use json, csv or one of %s.", s.Format, strings.Join(decode.Formats(), ", "))
}

// sender is one run of Send.
type sender struct {
	*Send
	client      *client
	stdin       io.Reader
	contentType string
	query       url.Values
	report      *report
	held        []*held
}

// send posts an input's batches in order, while the next ones are being read.
func (s *sender) send(ctx context.Context, in input) error {
	source, err := in.open(s.stdin)
	if err != nil {
		return err
	}
	defer source.Close()
	if in.isStdin() && isTerminal(s.stdin) {
		s.report.notify("Reading lines from the keyboard. End with Ctrl-D.")
	} else {
		defer s.report.showProgress(in)()
	}
	s.query.Set("default_domain", in.domain())

	reading, stopReading := context.WithCancel(ctx)
	defer stopReading()
	posting, stopPosting := outlast(ctx)
	defer stopPosting()
	refused := &held{from: in, format: s.query.Get("format")}

	b := &batcher{name: in.path, contentType: s.contentType, isFile: in.size > 0, batches: make(chan *batch)}
	go b.run(reading, readChunks(posting, io.TeeReader(source, s.report.progress())))
	for batch := range b.batches {
		if err == nil {
			if err = s.post(posting, in, batch, refused); err != nil {
				s.report.stopped(in, batch)
				stopReading()
			}
		}
		batch.body.discard()
	}
	if refused.lines > 0 {
		s.held = append(s.held, refused)
	}
	return cmp.Or(err, b.err)
}

// outlast returns a context that ends interruptGrace after ctx.
func outlast(ctx context.Context) (context.Context, context.CancelFunc) {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	forget := context.AfterFunc(ctx, func() { time.AfterFunc(interruptGrace, cancel) })
	return later, func() {
		forget()
		cancel()
	}
}

// post sends a batch, and adds to refused the lines of it that a quota keeps out.
func (s *sender) post(ctx context.Context, in input, b *batch, refused *held) error {
	result, err := s.call(ctx, b)
	if failure, ok := errors.AsType[*callError](err); ok {
		failure.message = b.renumber(failure.message)
	}
	if err != nil {
		return err
	}
	if over := result.OverQuota; over != nil {
		unreadable, err := refused.keep(b, over.Runs)
		if err != nil {
			s.report.notify(fmt.Sprintf("%s: of the batch that starts at line %d, the server stored %s.", in, b.firstLine, countLines(result.Accepted)))
			return err
		}
		refused.retryAfter = time.Duration(over.RetryAfter) * time.Second
		s.report.overQuota(over.Reason, refused.path)
		result.Rejected -= over.Lines
		result.Errors = slices.DeleteFunc(result.Errors, func(e ingest.LineError) bool { return cost.IsRefusal(e.Reason) })
		if result.Accepted == 0 { // a 429 lists none
			result.Rejected, result.Errors = len(unreadable), unreadable
		}
	}
	s.report.add(in, b, result)
	return nil
}

// call takes a quota's 429 for an answer, as waiting on it would hold up the lines of other domains.
func (s *sender) call(ctx context.Context, b *batch) (result ingest.Result, err error) {
	request := call{
		method: http.MethodPost, path: tablePath(s.Table, "ingest"), query: s.query, body: b.body.reader(),
		header: http.Header{"Content-Type": {b.contentType}, "Content-Encoding": {"zstd"}, "Idempotency-Key": {rand.Text()}},
	}
	err = s.client.persist(ctx, patience{total: s.RetryFor, unreached: unreachedPatience, notify: s.report.notify}, func() error {
		err := s.client.do(ctx, request, &result)
		if failure, ok := errors.AsType[*callError](err); ok && failure.status == http.StatusTooManyRequests && cost.IsRefusal(failure.message) {
			result.OverQuota = &ingest.OverQuota{Reason: failure.message, Runs: everyLine(), RetryAfter: int(failure.retryAfter.Seconds())}
			return nil
		}
		return err
	})
	return result, err
}
