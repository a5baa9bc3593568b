package views

import (
	"github.com/logbay/logbay/internal/contrast"
	"github.com/logbay/logbay/internal/search"
)

func (s Search) unselectedURL() string { return s.with("spike_from", "", "spike_to", "") }

// spikeLinesURL leads to the lines that a query finds inside a spike.
func (s Search) spikeLinesURL(spike *search.Spike, query string) string {
	return s.with("view", "", "spike_from", "", "spike_to", "", "from", TimeParameter(spike.From), "to", TimeParameter(spike.To), "q", query)
}

// changeTest is what follows the field's name.
func changeTest(change search.Change) (operator, value string) {
	if change.Op == contrast.Exists {
		return "is present", ""
	}
	operator = map[string]string{contrast.Equals: "=", contrast.AtLeast: "≥", contrast.Below: "<"}[change.Op]
	if value = shortName(change.Value.String()); value == "" {
		value = `""`
	}
	return operator, value
}

func changeFactor(change search.Change) string {
	switch {
	case change.Outside == 0:
		return "only inside"
	case change.Inside == 0:
		return "only outside"
	case change.Inside > change.Outside:
		return "up " + factorText(change.Inside/change.Outside)
	}
	return "down " + factorText(change.Outside/change.Inside)
}

// barWidth scales a share to the larger of the change's two, so that small shares can be compared too.
func barWidth(share float64, change search.Change) string {
	return percentage(100 * share / max(change.Inside, change.Outside))
}
