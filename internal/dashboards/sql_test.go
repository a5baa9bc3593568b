package dashboards_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/logbay/logbay/models"
)

func TestSQLRowsBecomeGroupsAndSeries(t *testing.T) {
	h := pastHour()
	admin := bayWith(t, shopLines(h)...).Admin
	view := h.between(0, 60) + "&q=-host=c"
	for _, tc := range []struct {
		display models.Display
		sql     string
		want    []string
	}{
		{models.AsNumbers, "SELECT count(), max(ms) FROM logs", []string{`{"values":[5,400]}`}},
		{models.AsPie, "SELECT host, count() FROM logs GROUP BY host ORDER BY host", []string{`a/{"values":[2]}`, `b/{"values":[3]}`}},
		{
			models.AsLines, "SELECT toStartOfTenMinutes(timestamp) AS t, host, count() FROM logs GROUP BY t, host ORDER BY host, t",
			[]string{`a/{"points":[[1,1,null]]}`, `b/{"points":[[null,2,1]]}`},
		},
	} {
		assert.Equal(t, tc.want, describe(preview(t, admin, view, models.Panel{Kind: models.SQLPanel, Display: tc.display, SQL: tc.sql}), ""), tc.sql)
	}
	many := preview(t, admin, view, models.Panel{Kind: models.SQLPanel, Display: models.AsBars, SQL: "SELECT arrayJoin(range(200)) AS n, 1 FROM logs"})
	assert.Len(t, many.Groups, 500)
	assert.Contains(t, many.Warnings, "Only the first 500 rows are shown.")

	failed := panelsOf(t, admin.Call(t, http.MethodPost, "/dashboards/preview?"+view, object{"panels": []object{
		{"kind": "sql", "sql": "SELECT host FROM logs", "display": "bars"}, {"kind": "sql", "sql": "SELECT host, 1 FROM logs", "display": "lines"},
	}}))
	assert.Contains(t, failed[0].Error.Detail, "a column of numbers")
	assert.Contains(t, failed[1].Error.Detail, "a time as the first column")
}
