package bench

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// A class is behind if it has under this share of the peer's speed, and takes more than so much longer.
const behindShare, behindBy = 0.8, 15 * time.Millisecond

func (r *report) writeSearches(searches []timing, wanted targets) {
	for _, kind := range []string{"Search", "Aggregation"} {
		for _, span := range spans() {
			r.writeTable(kind+" over "+hours(span), timingRows(timingsOf(searches, kind, span)))
		}
	}
	r.writeTable("Geometric means", meanRows(searches))
	if r.peerVersion == "" {
		return
	}
	r.ratioTarget("search page over 24 h", meanRatio(timingsOf(searches, "Search", day)), wanted.day)
	r.ratioTarget("search page over 1 h", meanRatio(timingsOf(searches, "Search", time.Hour)), wanted.hour)
	var behind []string
	for _, t := range searches {
		if share := t.theirs.Seconds() / t.ours.Seconds(); share < behindShare && t.ours-t.theirs > behindBy {
			behind = append(behind, fmt.Sprintf("%s (%.2fx, %s ms behind)", t, share, milliseconds((t.ours-t.theirs).Seconds())))
		}
	}
	each := ""
	if wanted.everyClass {
		each = fmt.Sprintf("%s, or within %d ms", bound("at least", behindShare), behindBy.Milliseconds())
	}
	r.addTarget("every single class", each, cmp.Or(strings.Join(behind, "; "), "none is behind"), len(behind) == 0)
	r.ratioTarget("aggregations", meanRatio(timingsOf(searches, "Aggregation", spans()...)), wanted.aggregation)
}

// timingsOf selects those of one kind, over the given spans.
func timingsOf(searches []timing, kind string, over ...time.Duration) []timing {
	return slices.DeleteFunc(slices.Clone(searches), func(t timing) bool {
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

func meanRows(searches []timing) []row {
	rows := []row{{[]string{"classes", "Logbay ms"}, []string{"peer ms", "ratio"}}}
	for _, kind := range []string{"Search", "Aggregation"} {
		for _, span := range spans() {
			rows = append(rows, speedRow(timingsOf(searches, kind, span), kind+" over "+hours(span)))
		}
		rows = append(rows, speedRow(timingsOf(searches, kind, spans()...), "**"+kind+" over both**"))
	}
	return rows
}

func speedRow(timings []timing, labels ...string) row {
	ours, theirs := geometricMeans(timings)
	return row{append(labels, milliseconds(ours)), []string{milliseconds(theirs), ratio(theirs, ours)}}
}

// geometricMeans are in seconds. Their ratio is the mean of the ratios.
func geometricMeans(timings []timing) (ours, theirs float64) {
	ours, theirs = 1, 1
	for _, t := range timings {
		ours *= math.Pow(t.ours.Seconds(), 1/float64(len(timings)))
		theirs *= math.Pow(t.theirs.Seconds(), 1/float64(len(timings)))
	}
	return ours, theirs
}

func meanRatio(timings []timing) float64 {
	ours, theirs := geometricMeans(timings)
	return theirs / ours
}
