package bench

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// report is everything that a run measured.
type report struct {
	data   dataset
	settle time.Duration
	// peerVersion is empty when Logbay ran alone.
	peerVersion string
	// ingest is Logbay's, then the peer's. It is empty for a reused folder.
	ingest   []ingestFigures
	searches []timing
	explorer []explorerFigure
}

func (r report) writeHead(out *strings.Builder) {
	fmt.Fprintf(out, "## %s lines of the %s shape\n\n- Input: seed %d, %s over 24 hours.\n- Hardware: %s.\n",
		humanize.Comma(int64(r.data.Lines)), r.data.Shape, r.data.Seed, mebibytes(r.data.Bytes), hardware())
	if r.peerVersion != "" {
		fmt.Fprintf(out, "- Peer: VictoriaLogs %s. A ratio above 1 favours Logbay, except for disk.\n", r.peerVersion)
	}
}

func (r report) markdown() string {
	var out strings.Builder
	r.writeHead(&out)
	if len(r.ingest) > 0 {
		r.writeTable(&out, "Ingest and disk", r.ingestRows())
	}
	for _, kind := range []string{"Search", "Aggregation"} {
		for _, span := range spans() {
			r.writeTable(&out, kind+" over "+hours(span), timingRows(r.timings(kind, span)))
		}
	}
	r.writeTable(&out, "Geometric means", r.meanRows())
	rows := []row{{ours: []string{"measure", "Logbay"}}}
	for _, figure := range r.explorer {
		rows = append(rows, row{ours: []string{figure.name, figure.value}})
	}
	r.writeTable(&out, "The explorer over 24 h", rows)
	return out.String()
}

// row is a line of a table. The peer's cells are left out when there is no peer.
type row struct{ ours, peers []string }

func (r report) writeTable(out *strings.Builder, title string, rows []row) {
	fmt.Fprintf(out, "\n### %s\n\n", title)
	for i, row := range rows {
		cells := slices.Clone(row.ours)
		if r.peerVersion != "" {
			cells = append(cells, row.peers...)
		}
		for _, cell := range cells {
			fmt.Fprintf(out, "| %s ", strings.ReplaceAll(cell, "|", `\|`))
		}
		out.WriteString("|\n")
		if i == 0 {
			out.WriteString(strings.Repeat("|---", len(cells)) + "|\n")
		}
	}
}

func (r report) ingestRows() []row {
	ours, theirs := r.ingest[0], r.ingest[len(r.ingest)-1]
	return []row{
		{[]string{"measure", "Logbay"}, []string{"peer", "ratio"}},
		{
			[]string{"lines a second", humanize.Comma(int64(ours.linesPerSecond))},
			[]string{humanize.Comma(int64(theirs.linesPerSecond)), ratio(ours.linesPerSecond, theirs.linesPerSecond)},
		},
		{
			[]string{fmt.Sprintf("data folder (Logbay's after %.0f s unchanged)", r.settle.Seconds()), mebibytes(ours.disk)},
			[]string{mebibytes(theirs.disk), ratio(float64(ours.disk), float64(theirs.disk))},
		},
		{[]string{"peak resident memory of the server", mebibytes(ours.memory)}, []string{mebibytes(theirs.memory), ""}},
		{[]string{"peak resident memory of its engine", mebibytes(ours.childMemory)}, []string{"", ""}},
	}
}

// timings selects those of one kind, over the given spans.
func (r report) timings(kind string, over ...time.Duration) []timing {
	return slices.DeleteFunc(slices.Clone(r.searches), func(t timing) bool {
		return (t.class.metric == "") != (kind == "Search") || !slices.Contains(over, t.span)
	})
}

func timingRows(timings []timing) []row {
	rows := []row{{[]string{"class", "query", "total", "Logbay ms"}, []string{"peer ms", "ratio", "peer's fastest form"}}}
	for _, t := range timings {
		query := strings.TrimSpace(t.class.query + " " + t.class.metric)
		if t.class.by != "" {
			query += " by " + t.class.by
		}
		rows = append(rows, speedRow([]timing{t}, t.class.name, code(query), humanize.Comma(int64(t.total))))
		last := &rows[len(rows)-1]
		last.peers = append(last.peers, code(t.form.String()))
	}
	return rows
}

func (r report) meanRows() []row {
	rows := []row{{[]string{"classes", "Logbay ms"}, []string{"peer ms", "ratio"}}}
	for _, kind := range []string{"Search", "Aggregation"} {
		for _, span := range spans() {
			rows = append(rows, speedRow(r.timings(kind, span), kind+" over "+hours(span)))
		}
		rows = append(rows, speedRow(r.timings(kind, spans()...), "**"+kind+" over both**"))
	}
	return rows
}

// speedRow gives the geometric means of timings. Their ratio is the mean of the ratios.
func speedRow(timings []timing, labels ...string) row {
	ours, theirs := 1.0, 1.0
	for _, t := range timings {
		ours *= math.Pow(t.ours.Seconds(), 1/float64(len(timings)))
		theirs *= math.Pow(t.theirs.Seconds(), 1/float64(len(timings)))
	}
	return row{append(labels, milliseconds(ours)), []string{milliseconds(theirs), ratio(theirs, ours)}}
}

func ratio(a, b float64) string { return fmt.Sprintf("%.2fx", a/b) }

func milliseconds(seconds float64) string { return fmt.Sprintf("%.1f", 1000*seconds) }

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
