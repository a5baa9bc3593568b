package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/rivo/uniseg"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
)

const (
	pageRows       = 5000
	searchPatience = 30 * time.Second
)

// Search prints the lines that match a query.
type Search struct {
	Connection `embed:""`
	Table      string   `required:"" help:"The table to search."`
	From       string   `help:"The start of the range: RFC 3339, epoch seconds, or relative such as now-15m. The default is the last hour."`
	To         string   `help:"The end of the range, which is not part of it. The default is now."`
	Limit      int      `default:"100" help:"The most lines to print; 0 prints all."`
	Order      string   `default:"desc" enum:"desc,asc" help:"desc starts with the newest line, asc with the oldest."`
	Domain     []string `help:"Only the lines of this domain. It can be repeated." sep:"none"`
	Zone       string   `name:"tz" help:"The zone in which times are read and shown. The default is this machine's."`
	Output     string   `default:"text" enum:"text,json,csv" help:"text, json (an object on each line) or csv."`
	Query      []string `arg:"" optional:"" help:"The query, as one argument or several. Without one, every line matches."`
}

// Run prints the lines to standard output, and their total to standard error.
func (s *Search) Run(ctx context.Context, streams Streams) error {
	if s.Limit < 0 {
		return fault.New(fault.Invalid, "The limit cannot be negative. Use --limit 0 for all lines.")
	}
	zoneName := cmp.Or(s.Zone, localZone())
	zone, err := record.ParseZone(zoneName)
	if err != nil {
		return err
	}
	c, err := s.connect()
	if err != nil {
		return err
	}
	text := strings.Join(s.Query, " ")
	out := bufio.NewWriter(streams.Stdout)
	var rows printer
	switch s.Output {
	case "json":
		rows = jsonPrinter{out}
	case "csv":
		table := &csvPrinter{out: out, zone: zone, columns: record.NewCSVColumns(record.CSVCore()...)}
		defer table.rows.discard()
		rows = table
	default:
		rows = newTextPrinter(out, zone, text, isTerminal(streams.Stdout))
	}
	query := url.Values{"q": {text}, "from": {s.From}, "to": {s.To}, "order": {s.Order}, "domain": s.Domain, "tz": {zoneName}}
	first, printed, err := s.printPages(ctx, c, query, rows, streams.Stderr)
	if failure, ok := errors.AsType[*callError](err); ok && failure.position > 0 {
		pointAt(streams.Stderr, text, failure.position)
	}
	if err != nil {
		out.Flush()
		return err
	}
	if err := cmp.Or(rows.finish(), out.Flush()); err != nil {
		return err
	}
	s.summarize(streams.Stderr, first, printed)
	return nil
}

// printPages returns the first page, which alone has the total.
func (s *Search) printPages(ctx context.Context, c *client, query url.Values, rows printer, stderr io.Writer) (first search.Result, printed int, err error) {
	waiting := patience{total: searchPatience, notify: func(message string) { fmt.Fprintln(stderr, message) }}
	for {
		size := pageRows
		if s.Limit > 0 {
			size = min(size, s.Limit-printed)
		}
		query.Set("limit", strconv.Itoa(size))
		var page search.Result
		if err := c.retry(ctx, call{method: http.MethodGet, path: tablePath(s.Table, "search"), query: query}, &page, waiting); err != nil {
			return first, printed, err
		}
		if !query.Has("cursor") {
			first = page
		}
		for _, row := range page.Rows {
			if err := rows.print(row); err != nil {
				return first, printed, err
			}
		}
		if printed += len(page.Rows); page.NextCursor == nil || s.Limit > 0 && printed >= s.Limit {
			return first, printed, nil
		}
		query.Set("cursor", *page.NextCursor)
	}
}

func (s *Search) summarize(stderr io.Writer, first search.Result, printed int) {
	for _, warning := range first.Warnings {
		fmt.Fprintln(stderr, "warning:", oneLine(warning))
	}
	total := printed
	if first.Total != nil {
		total = int(*first.Total)
	}
	switch {
	case total == 0 && s.From == "" && s.To == "":
		fmt.Fprintln(stderr, "Found 0 lines in the last hour. To look further back, add --from now-7d.")
	case printed < total:
		fmt.Fprintf(stderr, "Found %s and printed %s. Use --limit 0 for all.\n", countLines(total), countLines(printed))
	default:
		fmt.Fprintf(stderr, "Found %s.\n", countLines(total))
	}
}

// pointAt prints the query with a caret under its 1-based character.
func pointAt(stderr io.Writer, query string, position int) {
	chars := []rune(strings.ReplaceAll(query, "\t", " "))
	before := oneLine(string(chars[:min(position-1, len(chars))]))
	fmt.Fprintf(stderr, "  %s\n  %s^\n", oneLine(string(chars)), strings.Repeat(" ", uniseg.StringWidth(before)))
}
