package views

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/search"
)

const (
	mostPatternsShown = 2000
	sparklineHeight   = 20
)

// shareText writes a share from 0 to 1 with the digits that matter, and never rounds some lines to none or all.
func shareText(share float64) string {
	switch percent := 100 * share; {
	case share > 0 && percent < 0.01:
		return "<0.01%"
	case share < 1 && percent >= 99.5:
		return ">99%"
	case share == 0 || percent >= 9.95:
		return fmt.Sprintf("%.0f%%", percent)
	case percent < 0.1:
		return fmt.Sprintf("%.2f%%", percent)
	default:
		return fmt.Sprintf("%.1f%%", percent)
	}
}

func factorText(factor float64) string {
	if factor < 10 {
		return fmt.Sprintf("%.1f×", factor)
	}
	return comma(int(factor+0.5)) + "×"
}

// sparklinePath has a bar for each point, in a box one unit wide for each. A point with any lines is visible.
func sparklinePath(points []uint64) string {
	var path strings.Builder
	top := float64(slices.Max(points))
	for i, lines := range points {
		if lines > 0 {
			fmt.Fprintf(&path, "M%d %dh.8v-%.1fh-.8z", i, sparklineHeight, max(1.5, sparklineHeight*float64(lines)/top))
		}
	}
	return path.String()
}

// levelPart is one level's stretch of the bar that shows a pattern's mix, in percent.
type levelPart struct {
	series   string
	x, width float64
}

// levelMix starts with the most severe level. The text is for those who cannot see the bar.
func levelMix(pattern search.Pattern) (parts []levelPart, text string) {
	lines := map[string]float64{}
	var total, x float64
	for level, count := range pattern.Levels {
		lines[seriesOf(level)] += float64(count)
		total += float64(count)
	}
	var texts []string
	for _, series := range seriesOrder() {
		if share := lines[series] / total; share > 0 {
			parts, x = append(parts, levelPart{series, x, 100 * share}), x+100*share
			texts = append(texts, shareText(share)+" "+seriesLabel(series))
		}
	}
	return parts, strings.Join(texts, ", ")
}

func (s Search) trendsFirst() bool { return s.Options.Get("patterns_sort") == "trend" }

func (s Search) morePatternsURL(shown int) string {
	return s.with("patterns_limit", strconv.Itoa(min(5*shown, mostPatternsShown)))
}
