package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"mime"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/search"
)

// Export writes every line that matches a query.
type Export struct {
	Selection `embed:""`
	Span      `embed:""`
	Format    string   `default:"auto" enum:"auto,ndjson,csv" help:"ndjson (JSON Lines) or csv. auto is csv for a file named *.csv, else ndjson."`
	File      string   `help:"The file to write, in place of standard output. It appears only once it is whole."`
	Column    []string `help:"A column of the CSV, or a custom field for JSON Lines to keep. It can be repeated. The default is all." sep:"none"`
	Limit     int      `help:"The most lines to write. The default is all."`
	BOM       bool     `name:"bom" help:"Start CSV with the mark that Excel needs to read it as UTF-8."`
}

// Run writes the lines to a file or standard output, and their number to standard error.
func (e *Export) Run(ctx context.Context, streams Streams) error {
	c, err := e.connect()
	if err != nil {
		return err
	}
	if e.Format == "auto" {
		if e.Format = "ndjson"; strings.EqualFold(filepath.Ext(e.File), ".csv") {
			e.Format = "csv"
		}
	}
	lines, started := 0, time.Now()
	write := func(out io.Writer) (err error) {
		// Anywhere but on a terminal, the values stay exactly as they are.
		lines, err = e.copy(ctx, c, Streams{Stdout: out, Stderr: streams.Stderr}, isTerminal(out))
		return err
	}
	if e.File == "" || e.File == "-" {
		err = write(streams.Stdout)
	} else {
		err = writeWhole(e.File, write)
	}
	if err != nil {
		return e.pointAt(streams.Stderr, err)
	}
	if lines == 0 {
		fmt.Fprintf(streams.Stderr, "Found 0 lines%s\n", e.adviceIfEmpty(0))
	} else {
		fmt.Fprintf(streams.Stderr, "Exported %s in %.1fs.\n", countLines(lines), time.Since(started).Seconds())
	}
	return nil
}

// copy streams the export to standard output, and returns the number of its lines.
func (e *Export) copy(ctx context.Context, c *client, streams Streams, escape bool) (lines int, err error) {
	export := e.read("export", e.parameters())
	export.query["column"] = e.Column
	export.query.Set("format", e.Format)
	export.query.Set("limit", strconv.Itoa(e.Limit))
	export.query.Set("bom", strconv.FormatBool(e.BOM))
	t, contentType := &transfer{csv: e.Format == "csv", escape: escape}, "application/x-ndjson"
	if t.csv {
		contentType = "text/csv"
	}
	var body *stream
	err = c.persist(ctx, readPatience(streams.Stderr), func() (err error) {
		body, err = c.open(ctx, export, contentType, answerTimeout)
		return err
	})
	if err != nil {
		return 0, err
	}
	defer body.close()
	for _, warning := range body.Header.Values(search.WarningHeader) {
		decoded, _ := new(mime.WordDecoder).DecodeHeader(warning)
		warn(streams.Stderr, cmp.Or(decoded, warning))
	}
	if isTerminal(streams.Stderr) && !isTerminal(streams.Stdout) { // the lines themselves are progress enough
		t.bar = newProgressBar(streams.Stderr, -1, "Exporting")
		defer func() { _ = t.bar.Finish() }()
	}
	err = t.copy(streams.Stdout, body)
	return t.lines(), err
}
