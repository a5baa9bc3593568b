package bench

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"time"

	"github.com/dustin/go-humanize"
)

// The chart has a row for each class and a panel for each span. Its scale is logarithmic, and bars start at the peer's speed.
const (
	chartLabels, chartPanel, chartTop, chartRow = 180, 330, 72, 22
	// The scale runs over these powers of two, each so many pixels wide. Longer bars are cut, and their figures stand.
	lowestPower, highestPower, powerWidth = -3, 5, 30
	// figureRoom is kept at each end of a panel for the figure beside a bar.
	figureRoom = 45
)

// The chart has a background of its own, as a page's theme need not be the system's.
const chartStyle = `<style>
svg{font:13px system-ui,sans-serif}.back{fill:#fff}text{fill:#1f2328}.soft{fill:#59636e}.title{font-weight:600}
line{stroke:#d8dee4}.level{stroke:#59636e}.ahead{fill:#0969da}.behind{fill:#bc4c00}
@media(prefers-color-scheme:dark){.back{fill:#0d1117}text{fill:#e6edf3}.soft{fill:#9198a1}line{stroke:#30363d}.level{stroke:#9198a1}.ahead{fill:#4493f8}.behind{fill:#f0883e}}
</style>`

type drawing struct{ bytes.Buffer }

func (d *drawing) text(x, y float64, anchor, class, text string) {
	fmt.Fprintf(d, `<text x="%.0f" y="%.0f" text-anchor="%s" class="%s">%s</text>`+"\n", x, y, anchor, class, html.EscapeString(text))
}

// chart draws how many times faster than the peer each class is.
func chart(data dataset, searches []timing) []byte {
	var d drawing
	classes := len(searches) / len(spans())
	width, bottom := chartLabels+len(spans())*chartPanel, chartTop+classes*chartRow
	title := fmt.Sprintf("Logbay's speed as a multiple of VictoriaLogs', on %s lines of the %s shape", humanize.Comma(int64(data.Lines)), data.Shape)
	fmt.Fprintf(&d, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img"><title>%s</title>`+"\n", width, bottom+32, html.EscapeString(title))
	d.WriteString(chartStyle + `<rect class="back" width="100%" height="100%" rx="6"/>` + "\n")
	d.text(12, 26, "start", "title", title)
	for i, span := range spans() {
		d.panel(float64(chartLabels+i*chartPanel+figureRoom-lowestPower*powerWidth), span, searches[i*classes:][:classes])
	}
	for i, t := range searches[:classes] {
		d.text(chartLabels-4, float64(chartTop+i*chartRow+15), "end", "name", t.class.name)
	}
	d.WriteString("</svg>\n")
	return d.Bytes()
}

// panel has the ratio 1 at level.
func (d *drawing) panel(level float64, span time.Duration, timings []timing) {
	bottom := float64(chartTop + len(timings)*chartRow)
	d.text(level, chartTop-12, "middle", "title", "over "+hours(span))
	for power := lowestPower + 1; power <= highestPower; power += 2 {
		x, class := level+float64(power*powerWidth), "grid"
		if power == 0 {
			class = "level"
		}
		fmt.Fprintf(d, `<line class="%s" x1="%.0f" x2="%.0f" y1="%d" y2="%.0f"/>`+"\n", class, x, x, chartTop-4, bottom+2)
		d.text(x, bottom+20, "middle", "soft", fmt.Sprintf("%gx", math.Pow(2, float64(power))))
	}
	for i, t := range timings {
		share, y := t.theirs.Seconds()/t.ours.Seconds(), float64(chartTop+i*chartRow)
		end := level + powerWidth*min(max(math.Log2(share), lowestPower), highestPower)
		class, anchor, gap, figure := "ahead", "start", 5.0, fmt.Sprintf("%.1fx", share)
		if share < 1 {
			class, anchor, gap, figure = "behind", "end", -5, ratio(share, 1)
		}
		fmt.Fprintf(d, `<rect class="%s" x="%.1f" y="%.0f" width="%.1f" height="14" rx="2"/>`+"\n", class, min(level, end), y+4, max(math.Abs(end-level), 1))
		d.text(end+gap, y+15, anchor, "figure", figure)
	}
}
