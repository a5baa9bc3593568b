package dashboards

import (
	"reflect"
	"slices"

	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/models"
)

// mostSharedMeasures keeps a shared read about as cheap as one of its parts.
const mostSharedMeasures = 12

// shared widens a panel's request by the metrics of the board's other panels that ask about the same field of the same groups.
// Each of them makes the very same request, so the lines are read once, and the cache answers the rest.
func shared(own search.BreakdownRequest, board Board, view View) search.BreakdownRequest {
	all := own
	all.Measures = nil
	for _, panel := range board.Panels {
		if other := requestFor(board, panel, view); panel.Kind.Aggregates() && alike(own, other) {
			all.Measures = withMeasures(all.Measures, other.Measures...)
		}
	}
	if all.Measures = withMeasures(all.Measures, own.Measures...); len(all.Measures) > mostSharedMeasures {
		return own
	}
	return all
}

func alike(a, b search.BreakdownRequest) bool {
	rankedByFirst := slices.ContainsFunc(a.Splits, func(split models.Split) bool { return split.OrderBy == "" })
	if rankedByFirst && a.Measures[0] != b.Measures[0] || fieldOf(a.Measures[0].Metric) != fieldOf(b.Measures[0].Metric) {
		return false
	}
	a.Measures, b.Measures = nil, nil
	return reflect.DeepEqual(a, b)
}
