package record_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/record"
)

func TestRowSurvivesJSON(t *testing.T) {
	want := record.Row{ID: 1<<63 + 1, Record: record.Record{
		Time: 1799056800123456789, Domain: "shop", Level: "info", Host: "web-1", Message: "<a>\n",
		Fields: []record.Field{
			{Name: "z", Value: record.Text("12")}, {Name: "big", Value: record.Integer(1<<53 + 1)},
			{Name: "far", Value: record.Value{Kind: record.Number, Number: 1e20}}, {Name: "no", Value: record.Value{Kind: record.Bool}},
			{Name: "a", Value: record.Value{Kind: record.Array, Text: `[1,{"b":null}]`}},
		},
	}}
	data, err := json.Marshal(want)
	require.NoError(t, err)
	var got record.Row
	require.NoError(t, json.Unmarshal(data, &got))
	assert.Equal(t, want, got)
}

func TestCSVCellsAreNeverFormulas(t *testing.T) {
	row := record.Row{Record: record.Record{Time: 1799056800e9, Domain: "+a", Host: "\tb", Message: " =1+1", Fields: []record.Field{
		{Name: "@version", Value: record.Text("-1+2")}, {Name: "n", Value: record.Integer(-5)},
	}}}
	columns := record.NewCSVColumns(record.CSVCore()...)
	for _, name := range []string{"n", "absent", "@version", "n"} {
		columns.Add(name)
	}
	assert.Equal(t, []string{"timestamp", "domain", "level", "host", "message", "n", "absent", "'@version"}, columns.Header())
	assert.Equal(t, []string{"2027-01-04T11:00:00+01:00", "'+a", "", "'\tb", "' =1+1", "-5", "", "'-1+2"},
		columns.Cells(row, time.FixedZone("", 3600)))
}
