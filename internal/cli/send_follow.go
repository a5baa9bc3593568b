package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"github.com/logbay/logbay/internal/cost"
	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/follow"
	"github.com/logbay/logbay/internal/ingest"
)

// agentGCPercent trades a little time for a small heap, which is nearly all buffers without pointers.
const agentGCPercent = 25

// agent is one run of Send with --follow.
type agent struct {
	client  client
	table   string
	notices *notices
	// accepted and rejected count lines. answered is set by the first result, and away while the last call got none.
	accepted, rejected atomic.Int64
	answered, away     atomic.Bool
}

// follow runs until ctx ends.
func (s *Send) follow(ctx context.Context, streams Streams, c *client, contentType string, query url.Values) error {
	if len(s.Files) == 0 || slices.Contains(s.Files, "-") {
		return fault.New(fault.Invalid, "--follow needs files or patterns, such as '/var/log/app/*.log'. Standard input is read to its end without it.")
	}
	state := s.State
	if state == "" {
		var err error
		if state, err = defaultState(c.address, s.Table); err != nil {
			return err
		}
	}
	if os.Getenv("GOGC") == "" {
		defer debug.SetGCPercent(debug.SetGCPercent(agentGCPercent))
	}
	a := &agent{client: *c, table: s.Table, notices: newNotices(streams.Stderr)}
	a.notices.say(fmt.Sprintf("Following files into %s. The positions are kept in %s.", s.Table, state))
	err := follow.Run(ctx, follow.Config{
		Patterns: s.Files, Exclude: s.Exclude, State: state, ContentType: contentType, Verbatim: s.Format == decode.FormatNone,
		Parameters: query.Encode(), Send: a.send, Notify: a.notices.say,
	})
	if err != nil {
		return fault.New(fault.Invalid, "%s", oneLine(messageOf(err)))
	}
	fmt.Fprintf(streams.Stdout, "Sent %s to %s.\n", countLines(int(a.accepted.Load())), oneLine(s.Table))
	if rejected := a.rejected.Load(); rejected > 0 {
		fmt.Fprintf(streams.Stdout, "The server rejected %s.\n", countLines(int(rejected)))
	}
	return nil
}

// defaultState is a folder for each server and table, since what one has got says nothing of another.
func defaultState(address, table string) (string, error) {
	parent := os.Getenv("XDG_STATE_HOME")
	if parent == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fault.New(fault.Invalid, "There is no home folder to keep the positions in. Name a folder with --state.")
		}
		parent = filepath.Join(home, ".local", "state")
	}
	server, _ := url.Parse(address) // it has been checked
	return filepath.Join(parent, "logbay", url.PathEscape(table+"@"+server.Host+server.Path)), nil
}

func (a *agent) send(ctx context.Context, batch *follow.Batch) error {
	ctx, cancel := outlast(ctx)
	defer cancel()
	query, _ := url.ParseQuery(batch.Parameters) // it was encoded here
	query.Set("default_domain", batch.Domain)
	var result ingest.Result
	own := a.client // a client is for one call at a time
	err := own.do(ctx, call{
		method: http.MethodPost, path: tablePath(a.table, "ingest"), query: query, body: io.NewSectionReader(bytes.NewReader(batch.Body), 0, int64(len(batch.Body))),
		header: http.Header{"Content-Type": {batch.ContentType}, "Content-Encoding": {"zstd"}, "Idempotency-Key": {batch.Key}},
	}, &result)
	if err != nil {
		return a.refusal(batch, err)
	}
	if a.answered.Store(true); a.away.Swap(false) {
		a.notices.recovered("The server takes lines again.")
	}
	if over := result.OverQuota; over != nil { // a repeat under the same key stores only what is missing
		return a.overQuota(batch, over.Reason, time.Duration(over.RetryAfter)*time.Second)
	}
	a.accepted.Add(int64(result.Accepted))
	if a.rejected.Add(int64(result.Rejected)); len(result.Errors) > 0 {
		a.notices.say(fmt.Sprintf("%s: the server rejected %s. %s", batch.File, countLines(result.Rejected), result.Errors[0].Reason))
	}
	if result.Format != "" {
		a.notices.once(fmt.Sprintf("%s: read in the format %s.", batch.File, result.Format))
	}
	for _, warning := range result.Warnings {
		a.notices.warn(batch.File, warning)
	}
	return nil
}

// refusal gives up only on a mistake in the command, which the first answer shows. Anything later may be mended on the server.
func (a *agent) refusal(batch *follow.Batch, err error) error {
	failure, ok := errors.AsType[*callError](err)
	if !ok {
		return &follow.Refusal{} // interrupted
	}
	switch failure.status {
	case http.StatusConflict:
		a.notices.say(batch.File + ": the server has read an earlier try of a batch differently, so some of its lines may be doubled.")
		return &follow.Refusal{OnlyThis: true, KeyUsed: true}
	case http.StatusTooManyRequests:
		if cost.IsRefusal(failure.message) {
			return a.overQuota(batch, failure.message, failure.retryAfter)
		}
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		a.notices.say(fmt.Sprintf("%s: %s The file waits, and is tried again.", batch.File, failure.message))
		return &follow.Refusal{OnlyThis: true}
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound:
		if !a.answered.Load() {
			return err
		}
	}
	a.away.Store(true)
	a.notices.say(failure.message + " Lines wait in their files until it takes them.")
	return &follow.Refusal{}
}

func (a *agent) overQuota(batch *follow.Batch, reason string, wait time.Duration) error {
	a.notices.say(fmt.Sprintf("%s: %s The file waits until there is room.", batch.File, reason))
	return &follow.Refusal{OnlyThis: true, Wait: wait}
}
