package kibana

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/models"
)

const (
	leastHeight, headingHeight = 6, 3
	// lastRow leaves room below it for the panels that are pushed down.
	lastRow = 5000
)

// layout reads a dashboard's grid, which is a board's but for its sections. Each of those takes one row, and counts its own from 0.
type layout struct {
	sections []section
	headings []models.Panel
}

type section struct {
	id          string
	row, height int
}

func newLayout(sections gjson.Result, panels []gjson.Result) (l layout) {
	all := sections.Array()
	all = all[:min(len(all), dashboards.MaxPanels)]
	slices.SortStableFunc(all, func(a, b gjson.Result) int { return cmp.Compare(a.Get("gridData.y").Int(), b.Get("gridData.y").Int()) })
	for _, each := range all {
		s := section{id: each.Get("gridData.i").Str, row: within(each.Get("gridData.y"), 0, lastRow), height: headingHeight}
		for _, panel := range panels {
			if place := placeOf(panel); panel.Get("gridData.sectionId").Str == s.id {
				s.height = max(s.height, headingHeight+place.Y+place.H)
			}
		}
		place := models.Place{Y: l.moved(s.row), W: models.GridColumns, H: headingHeight}
		l.headings = append(l.headings, models.Panel{Kind: models.MarkdownPanel, Markdown: "### " + line(each.Get("title").Str), Grid: place})
		l.sections = append(l.sections, s)
	}
	return l
}

// moved is where a row lies once the sections above it are open.
func (l layout) moved(row int) int {
	moved := row
	for _, s := range l.sections {
		if s.row < row {
			moved += s.height - 1
		}
	}
	return min(moved, lastRow)
}

func (l layout) of(panel gjson.Result) models.Place {
	place := placeOf(panel)
	if at := slices.IndexFunc(l.sections, func(s section) bool { return s.id == panel.Get("gridData.sectionId").Str }); at >= 0 && place.W > 0 {
		place.Y += l.headings[at].Grid.Y + headingHeight
	} else {
		place.Y = l.moved(place.Y)
	}
	return place
}

// placeOf is the zero Place, for which a board finds room, if the panel has none.
func placeOf(panel gjson.Result) models.Place {
	grid := panel.Get("gridData")
	if !grid.Exists() {
		return models.Place{}
	}
	width := within(grid.Get("w"), 1, models.GridColumns)
	return models.Place{
		X: within(grid.Get("x"), 0, models.GridColumns-width), Y: within(grid.Get("y"), 0, lastRow), W: width, H: within(grid.Get("h"), 1, dashboards.MaxHeight),
	}
}

func within(number gjson.Result, least, most int) int {
	return int(min(max(number.Int(), int64(least)), int64(most)))
}

// closeGaps lifts each panel as far as it goes, as Kibana does, so that those which were skipped leave no holes.
func closeGaps(panels []models.Panel) {
	var places []*models.Place
	for i := range panels {
		if panels[i].Grid.W > 0 {
			places = append(places, &panels[i].Grid)
		}
	}
	slices.SortStableFunc(places, func(a, b *models.Place) int { return cmp.Or(a.Y-b.Y, a.X-b.X) })
	var floor [models.GridColumns]int
	for _, place := range places {
		columns := floor[place.X:][:place.W]
		place.Y = slices.Max(columns)
		for i := range columns {
			columns[i] = place.Y + place.H
		}
	}
}
