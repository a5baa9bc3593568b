package handlers

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/models"
)

func TestAPanelComesThroughItsFormWhole(t *testing.T) {
	chart := models.Panel{
		ID: "a", Title: "t", Description: "d", Kind: models.HistogramPanel, Display: models.AsAreas, Table: "logs", Query: "q", From: "now-2d", To: "now-1d", Interval: "5m", Stack: "percent",
		Metrics: []models.PanelMetric{{Metric: "count"}, {Metric: "sum(n)", Label: "l", Query: "a", Transform: models.Rate, Scale: 1e-9, Unit: "bits"}},
		Splits: []models.Split{
			{Field: "f", Label: "l", Size: 3, OrderBy: "key", Ascending: true, Missing: true, HideOther: true}, {Field: "n", Step: 0.5},
			{Queries: []models.NamedQuery{{}, {Label: "l", Query: "b"}}}, {Field: "n", Ranges: []models.NumberRange{{}, {From: new(0.0), To: new(1.5), Label: "l"}}},
		},
	}
	for _, panel := range []models.Panel{
		chart, {Kind: models.TablePanel, Columns: []string{"a, b", "c"}, Sort: "c", Ascending: true, Limit: 5},
		{Kind: models.SQLPanel, Table: "logs", SQL: "SELECT\n1", Display: models.AsPie}, {Kind: models.MarkdownPanel, Markdown: "    code\n"},
	} {
		typed, err := typedPanel(panelValues(panel))
		require.NoError(t, err)
		assert.Equal(t, panel, typed)
	}

	typed, err := typedPanel(reshaped(reshaped(panelValues(chart), "drop splits[2].queries[0]"), "drop splits[0]"))
	require.NoError(t, err)
	assert.Equal(t, []models.Split{chart.Splits[1], {Queries: chart.Splits[2].Queries[1:]}, chart.Splits[3]}, typed.Splits)
}
