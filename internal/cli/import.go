package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/logbay/logbay/internal/kibana"
)

// Import makes boards of a Kibana export.
type Import struct {
	Connection `embed:""`
	Team       string   `required:"" help:"The team that the boards will belong to."`
	Table      string   `help:"The table that stands for every index pattern that --map does not name."`
	Map        []string `sep:"none" placeholder:"PATTERN=TABLE" help:"The table for one index pattern. It can be repeated."`
	DryRun     bool     `help:"Only show the report."`
	File       string   `arg:"" help:"The export, or - for standard input."`
}

// Run prints what became of each panel.
func (i *Import) Run(ctx context.Context, streams Streams) error {
	file, err := input{path: i.File}.readWhole(streams.Stdin, kibana.MaxFileBytes)
	if err != nil {
		return err
	}
	c, err := i.connect()
	if err != nil {
		return err
	}
	response, body, err := c.fetch(ctx, call{
		method: http.MethodPost, path: "/teams/" + url.PathEscape(i.Team) + "/dashboards/import", body: file,
		query: url.Values{"table": {i.Table}, "map": i.Map, "dry_run": {strconv.FormatBool(i.DryRun)}},
	})
	if err != nil {
		return err
	}
	var report kibana.Report
	if json.Unmarshal(body, &report) != nil || len(report.Dashboards) == 0 {
		return c.refusal(&response, body)
	}
	printImport(streams.Stdout, report, c.address)
	for _, warning := range report.Warnings {
		warn(streams.Stderr, warning)
	}
	return nil
}

func printImport(out io.Writer, report kibana.Report, address string) {
	line := func(format string, args ...any) { fmt.Fprintln(out, oneLine(fmt.Sprintf(format, args...))) }
	for _, board := range report.Dashboards {
		if line("%s", board.Name); board.ID != 0 {
			line("  %s/boards/%d", address, board.ID)
		}
		for _, panel := range board.Panels {
			line("  %-9s  %s", panel.Status, panel.Title)
			for _, text := range append(panel.Changes, panel.Reason) {
				if text != "" {
					line("%13s%s", "", text)
				}
			}
		}
		for _, note := range board.Notes {
			line("  Note: %s", note)
		}
		fmt.Fprintln(out)
	}
	for _, pattern := range report.Patterns {
		line("Index pattern %q reads table %q.", pattern.Pattern, pattern.Table)
	}
	line("Converted: %d, with changes: %d. Skipped: %d.", report.Converted, report.Changed, len(report.Skipped))
	if report.DryRun {
		line("Nothing was imported, as this is a dry run.")
	}
}
