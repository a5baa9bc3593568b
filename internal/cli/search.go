package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/search"
)

const pageRows = 5000

// Search prints the lines that match a query.
type Search struct {
	Selection `embed:""`
	Span      `embed:""`
	Limit     int    `default:"100" help:"The most lines to print; 0 prints all."`
	Output    string `default:"text" enum:"text,json,csv" help:"text, json (an object on each line) or csv."`
}

// Run prints the lines to standard output, and their total to standard error.
func (s *Search) Run(ctx context.Context, streams Streams) error {
	if s.Limit < 0 {
		return fault.New(fault.Invalid, "The limit cannot be negative. Use --limit 0 for all lines.")
	}
	c, err := s.connect()
	if err != nil {
		return err
	}
	printAll := s.printPages
	if s.Output == "csv" {
		printAll = s.printCSV
	}
	printed, total, err := printAll(ctx, c, streams)
	if err != nil {
		return s.pointAt(streams.Stderr, err)
	}
	if printed < total {
		fmt.Fprintf(streams.Stderr, "Found %s and printed %s. Use --limit 0 for all.\n", countLines(total), countLines(printed))
	} else {
		fmt.Fprintf(streams.Stderr, "Found %s%s\n", countLines(printed), s.adviceIfEmpty(printed))
	}
	return nil
}

func (s *Search) printPages(ctx context.Context, c *client, streams Streams) (printed, total int, err error) {
	out := bufio.NewWriter(streams.Stdout)
	printRow, err := s.printer(s.Output, out, isTerminal(streams.Stdout))
	if err != nil {
		return 0, 0, err
	}
	var warnings []string
	defer func() {
		err = cmp.Or(err, out.Flush())
		warn(streams.Stderr, warnings...)
	}()
	for next := s.read("search", s.parameters()); ; {
		size := pageRows
		if s.Limit > 0 {
			size = min(size, s.Limit-printed)
		}
		next.query.Set("limit", strconv.Itoa(size))
		next.query.Set("sample", "false")
		var page search.Result
		if err := c.retry(ctx, next, &page, readPatience(streams.Stderr)); err != nil {
			return printed, total, err
		}
		if page.Total != nil { // the first page alone has it
			total, warnings = int(*page.Total), page.Warnings
		}
		for _, row := range page.Rows {
			if err := printRow(row); err != nil {
				return printed, total, err
			}
		}
		if printed += len(page.Rows); page.NextCursor == nil || s.Limit > 0 && printed >= s.Limit {
			return printed, total, nil
		}
		next.query.Set("cursor", *page.NextCursor)
	}
}

// printCSV is an export, which knows the fields of all lines before the first. It has no total, so one that was cut short asks for it.
func (s *Search) printCSV(ctx context.Context, c *client, streams Streams) (printed, total int, err error) {
	export := &Export{Selection: s.Selection, Span: s.Span, Limit: s.Limit, Format: "csv"}
	if printed, err = export.copy(ctx, c, streams, true); err != nil || s.Limit == 0 || printed < s.Limit {
		return printed, printed, err
	}
	count := s.read("search", s.parameters())
	count.query.Set("limit", "1")
	count.query.Set("sample", "false")
	var page search.Result
	if err = c.retry(ctx, count, &page, readPatience(streams.Stderr)); err != nil || page.Total == nil {
		return printed, printed, err
	}
	return printed, int(*page.Total), nil
}
