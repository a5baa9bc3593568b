package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/tmaxmax/go-sse"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
)

const (
	// maxEventBytes holds the largest line even if JSON escapes every byte of it.
	maxEventBytes  = 64 << 20
	reconnectPause = 250 * time.Millisecond
)

// Tail prints lines as they arrive.
type Tail struct {
	Selection `embed:""`
	Last      int           `help:"Start with up to so many lines that arrived in the past hour."`
	Backlog   int           `help:"How many lines the tail may fall behind before it skips the oldest. The default is 100,000."`
	Silence   time.Duration `default:"45s" help:"How long the server may send nothing before the connection counts as dead. It sends a sign of life every 10s."`
	Output    string        `default:"text" enum:"text,json" help:"text or json (an object on each line)."`
}

// following is a tail's state, which outlasts its connections.
type following struct {
	*Tail
	client   *client
	out      *bufio.Writer
	stderr   io.Writer
	printRow func(record.Row) error
	// place is the id of the last event, from which the next connection goes on.
	place string
}

// Run follows the tables until it is interrupted, nobody reads its output, or the server refuses it.
func (t *Tail) Run(ctx context.Context, streams Streams) (err error) {
	if t.Silence <= 0 {
		return fault.New(fault.Invalid, "The silence must be a length of time, such as --silence 45s.")
	}
	f := &following{Tail: t, out: bufio.NewWriter(streams.Stdout), stderr: streams.Stderr}
	if f.printRow, err = t.printer(t.Output, f.out, isTerminal(streams.Stdout)); err != nil {
		return err
	}
	if f.client, err = t.connect(); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	onceUnread(ctx, streams.Stdout, stop)
	for err == nil && ctx.Err() == nil {
		err = f.connectAndPrint(ctx)
	}
	if ctx.Err() != nil || errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return t.pointAt(streams.Stderr, err)
}

// connectAndPrint returns nil if the connection was lost, and another is worth making.
func (f *following) connectAndPrint(ctx context.Context) error {
	next := f.read("tail", url.Values{"last": {strconv.Itoa(f.Last)}, "backlog": {strconv.Itoa(f.Backlog)}})
	waiting := readPatience(f.stderr)
	if f.place != "" {
		next.header = http.Header{"Last-Event-Id": {f.place}}
		waiting.total = math.MaxInt64 // the lines wait on the server, however long it is away
	}
	var events *stream
	err := f.client.persist(ctx, waiting, func() (err error) {
		events, err = f.client.open(ctx, next, "text/event-stream", f.Silence)
		return err
	})
	if err != nil {
		return err
	}
	defer events.close()
	err = f.printEvents(events)
	if err := f.out.Flush(); err != nil {
		return err
	}
	if failure, ok := errors.AsType[*callError](err); !ok || !failure.transient || ctx.Err() != nil {
		return err
	}
	fmt.Fprintln(f.stderr, err, "Reconnecting.")
	time.Sleep(reconnectPause)
	return nil
}

func (f *following) printEvents(events *stream) error {
	in := bufio.NewReader(flushingReader{events, f.out})
	if warnings := readWarnings(in); f.place == "" {
		warn(f.stderr, warnings...)
	}
	greeting := "Reconnected."
	if f.place == "" {
		greeting = fmt.Sprintf("Following %s. Press Ctrl-C to stop.", oneLine(strings.Join(f.Table, ", ")))
	}
	for event, err := range sse.Read(in, &sse.ReadConfig{MaxEventSize: maxEventBytes}) {
		if errors.Is(err, bufio.ErrTooLong) { // it would come again
			return fault.New(fault.TooLarge, "The server sent a line of over %d MiB. Leave it out with a query.", maxEventBytes>>20)
		} else if err != nil {
			return &callError{message: oneLine(fmt.Sprintf("The connection was lost (%v).", err)), transient: true}
		}
		if greeting != "" {
			fmt.Fprintln(f.stderr, greeting)
			greeting = ""
		}
		if err := f.printEvent(events.Response, event); err != nil {
			return err
		}
		f.place = cmp.Or(event.LastEventID, f.place)
	}
	return &callError{message: "The server closed the connection.", transient: true}
}

func (f *following) printEvent(response *http.Response, event sse.Event) (err error) {
	switch data := []byte(event.Data); {
	case event.Type == "problem":
		return f.client.refusal(response, data)
	case event.Type == "skipped":
		var gap struct{ Skipped int }
		if err = cmp.Or(json.Unmarshal(data, &gap), f.out.Flush()); err == nil {
			fmt.Fprintf(f.stderr, "Skipped %s to keep up. Narrow the query, or raise --backlog.\n", countLines(gap.Skipped))
		}
	case event.Type == "" && len(data) > 0:
		var row record.Row
		if err := row.UnmarshalJSON(data); err != nil {
			return fault.New(fault.Invalid, "%s sent something that is not a line. Check any proxy in front of it.", f.client.address)
		}
		return f.printRow(row)
	}
	return err
}
