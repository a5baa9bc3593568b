package bench

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// report writes Markdown as the figures come, and keeps the targets for its end.
type report struct {
	out io.Writer
	// failed is the first error in writing.
	failed error
	// peerVersion is empty when Logbay runs alone.
	peerVersion string
	targets     []row
}

func (r *report) printf(format string, values ...any) {
	_, err := fmt.Fprintf(r.out, format, values...)
	r.failed = cmp.Or(r.failed, err)
}

func (r *report) writeHead(data dataset) {
	r.printf("\n## %s lines of the %s shape\n\n- Input: seed %d, %s over 24 hours.\n- Hardware: %s.\n",
		humanize.Comma(int64(data.Lines)), data.Shape, data.Seed, mebibytes(data.Bytes), hardware())
	if r.peerVersion != "" {
		r.printf("- Peer: VictoriaLogs %s. A ratio above 1 favours Logbay, except for disk.\n", r.peerVersion)
	}
}

// row is a line of a table. The peer's cells are left out when there is no peer.
type row struct{ ours, peers []string }

// cells is a row that has nothing of the peer's.
func cells(ours ...string) row { return row{ours: ours} }

// writeTable takes the header as the first row.
func (r *report) writeTable(title string, rows []row) {
	r.printf("\n### %s\n\n", title)
	for i, row := range rows {
		cells := slices.Clone(row.ours)
		if r.peerVersion != "" {
			cells = append(cells, row.peers...)
		}
		for _, cell := range cells {
			r.printf("| %s ", strings.ReplaceAll(cell, "|", `\|`))
		}
		r.printf("|\n")
		if i == 0 {
			r.printf("%s|\n", strings.Repeat("|---", len(cells)))
		}
	}
}

func ratio(a, b float64) string { return fmt.Sprintf("%.2fx", a/b) }

func milliseconds(seconds float64) string { return fmt.Sprintf("%.1f", 1000*seconds) }

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func hours(d time.Duration) string { return fmt.Sprintf("%.0f h", d.Hours()) }

func mebibytes(n int64) string {
	if n == 0 {
		return "not measured"
	}
	return fmt.Sprintf("%.1f MiB", float64(n)/(1<<20))
}

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}
