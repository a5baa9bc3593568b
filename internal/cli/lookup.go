package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/lookups"
)

// Lookup puts a file's rows into a lookup table.
type Lookup struct {
	Connection `embed:""`
	Replace    bool   `help:"Also delete the rows whose keys the file lacks."`
	Name       string `arg:"" help:"The lookup table."`
	File       string `arg:"" optional:"" default:"-" help:"CSV with a header, JSON Lines or a JSON array. Standard input by default."`
}

// Run sends the file, which is taken whole or not at all.
func (l *Lookup) Run(ctx context.Context, streams Streams) error {
	body, err := input{path: l.File}.readWhole(streams.Stdin, lookups.MaxBody)
	if err != nil {
		return err
	}
	c, err := l.connect()
	if err != nil {
		return err
	}
	var outcome lookups.Outcome
	err = c.do(ctx, call{
		method: http.MethodPost, path: "/lookups/" + url.PathEscape(l.Name) + "/rows", query: url.Values{"replace": {strconv.FormatBool(l.Replace)}}, body: body,
	}, &outcome)
	if err == nil {
		fmt.Fprintf(streams.Stdout, "Stored: %d. Deleted: %d. Not newer: %d. Rows now: %d.\n", outcome.Stored, outcome.Deleted, outcome.Stale, outcome.Rows)
	}
	return err
}

func (in input) readWhole(stdin io.Reader, limit int) (*io.SectionReader, error) {
	var text []byte
	file, err := in.open(stdin)
	if err == nil {
		defer file.Close()
		text, err = decode.ReadText(file, limit)
	}
	if err != nil {
		return nil, fault.New(fault.Invalid, "%s cannot be read: %v", in, withoutPath(err))
	}
	return io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text))), nil
}
