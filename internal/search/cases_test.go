package search_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/engine/enginetest"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

// numbers are the n fields of rows, sorted and each once.
// numbers is the set of the rows' n.
func numbers(t apptest.T, rows []map[string]any) []int {
	found := numbersInOrder(t, rows)
	slices.Sort(found)
	return slices.Compact(found)
}

func numbersInOrder(t apptest.T, rows []map[string]any) []int {
	found := []int{}
	for _, row := range rows {
		n, err := row["n"].(json.Number).Int64()
		require.NoError(t, err)
		found = append(found, int(n))
	}
	return found
}

func TestTheLanguagesCases(t *testing.T) {
	var file struct {
		Lines []json.RawMessage
		Cases []struct {
			Q    string
			Rows []int
		}
		Malformed []string
	}
	text, err := os.ReadFile("testdata/cases.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &file))
	var lines []string
	for _, line := range file.Lines {
		lines = append(lines, string(line))
	}

	admin := apptest.New(t).Admin
	admin.CreateTable(t, "maps", nil)
	admin.Ingest(t, "maps", lines...)
	admin.CreateTable(t, "promoted", nil)
	admin.Ingest(t, "promoted", slices.Repeat(lines, 200)...)

	for table, copies := range map[string]int{"maps": 1, "promoted": 200} {
		for _, tc := range file.Cases {
			page := admin.Search(t, table, tc.Q, "limit", fmt.Sprint(min(12*copies, 24)))
			assert.Equal(t, len(tc.Rows)*copies, page.Total, "%s in %s", tc.Q, table)
			assert.Equal(t, tc.Rows, numbers(t, page.Rows), "%s in %s", tc.Q, table)
		}
	}
	for _, tc := range file.Cases {
		var whole []string // the file spreads each over several lines
		for _, line := range file.Lines {
			whole = append(whole, jsonOf(line))
		}
		assert.Equal(t, tc.Rows, droppedBy(t, tc.Q, whole), "%s in a pipeline", tc.Q)
	}
	for _, query := range file.Malformed {
		var problem struct{ Position int }
		admin.Get(t, "maps", "search", "q", query).Want(t, http.StatusBadRequest).Decode(t, &problem)
		assert.Positive(t, problem.Position, query)
	}
}
