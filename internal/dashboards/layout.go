package dashboards

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/logbay/logbay/models"
)

// Complete returns the Spec as it is stored: each panel has an id and a place of its own.
func Complete(spec Spec) Spec {
	spec.Name, spec.Table = strings.TrimSpace(spec.Name), strings.TrimSpace(spec.Table)
	spec.Panels = append([]models.Panel{}, spec.Panels...)
	if len(spec.Panels) > MaxPanels {
		return spec // Check refuses it
	}
	taken := map[string]bool{}
	for _, panel := range spec.Panels {
		taken[panel.ID] = true
	}
	for i := range spec.Panels {
		panel := &spec.Panels[i]
		for number := i + 1; panel.ID == ""; number++ {
			if id := fmt.Sprint("p", number); !taken[id] {
				panel.ID, taken[id] = id, true
			}
		}
	}
	arrange(spec.Panels)
	return spec
}

// arrange moves a panel down until it overlaps none that starts above it, and finds room for those that have no size.
func arrange(panels []models.Panel) {
	var sized []*models.Place
	for i := range panels {
		if place := &panels[i].Grid; place.W != 0 || place.H != 0 {
			if checkPlace(*place) != nil {
				return // Check refuses it
			}
			sized = append(sized, place)
		}
	}
	slices.SortStableFunc(sized, func(a, b *models.Place) int { return readingOrder(*a, *b) })
	var placed []models.Place
	for _, place := range sized {
		*place = below(*place, placed)
		placed = append(placed, *place)
	}
	for i := range panels {
		if place := &panels[i].Grid; place.W == 0 {
			*place = firstFree(usualSize(panels[i]), placed)
			placed = append(placed, *place)
		}
	}
}

func readingOrder(a, b models.Place) int { return cmp.Or(a.Y-b.Y, a.X-b.X) }

// InReadingOrder sorts panels as a narrow screen and the Tab key go through them.
func InReadingOrder(panels []models.Panel) []models.Panel {
	return slices.SortedStableFunc(slices.Values(panels), func(a, b models.Panel) int { return readingOrder(a.Grid, b.Grid) })
}

func usualSize(panel models.Panel) models.Place {
	switch {
	case panel.Kind == models.TablePanel:
		return models.Place{W: models.GridColumns, H: 14}
	case DisplayOf(panel) == models.AsNumbers && len(panel.Splits) == 0:
		return models.Place{W: 12 * min(max(1, (len(panel.Metrics)+1)/2), 2), H: 5}
	}
	return models.Place{W: models.GridColumns / 2, H: 11}
}

func firstFree(size models.Place, placed []models.Place) models.Place {
	best := below(size, placed)
	for size.X = 1; size.X+size.W <= models.GridColumns; size.X++ {
		if other := below(size, placed); other.Y < best.Y {
			best = other
		}
	}
	return best
}

func below(place models.Place, placed []models.Place) models.Place {
	for {
		at := slices.IndexFunc(placed, func(p models.Place) bool {
			return p.X < place.X+place.W && place.X < p.X+p.W && p.Y < place.Y+place.H && place.Y < p.Y+p.H
		})
		if at < 0 {
			return place
		}
		place.Y = placed[at].Y + placed[at].H
	}
}

// DisplayOf is a panel's display, or its kind's default one.
func DisplayOf(panel models.Panel) models.Display {
	if displays := panel.Kind.Displays(); len(displays) > 0 {
		return cmp.Or(panel.Display, displays[0])
	}
	return ""
}
