package views

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/logbay/logbay/internal/tables"
)

func initial(name string) string {
	for _, first := range name {
		return strings.ToUpper(string(first))
	}
	return ""
}

func comma[N int | uint64](n N) string { return humanize.Comma(int64(n)) }

// countOf writes "1 line" or "1,200 lines".
func countOf(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return comma(n) + " " + noun + "s"
}

func retention(days int) string {
	if days == 0 {
		return "For ever"
	}
	return countOf(days, "day")
}

func date(t time.Time) string { return t.UTC().Format("2 Jan 2006") }

// sizeText is a table's size as it is shown. What is not known is a dash.
type sizeText struct{ lines, disk, raw, ratio string }

func sizeOf(table tables.Table) sizeText {
	text := sizeText{lines: "–", disk: "–", ratio: "–"}
	if size := table.Size; size != nil {
		text.lines, text.disk = comma(size.Lines), humanize.Bytes(size.DiskBytes)
		if size.DiskBytes > 0 {
			text.ratio = fmt.Sprintf("%.1f×", float64(size.RawBytes)/float64(size.DiskBytes))
			text.raw = "from " + humanize.Bytes(size.RawBytes)
		}
	}
	return text
}
