package search_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/pipeline"
	"github.com/logbay/logbay/models"
)

// droppedBy is the n of the lines that a pipeline's drop-if drops, which must be those that a search finds.
func droppedBy(t *testing.T, query string, lines []string) []int {
	t.Helper()
	steps, err := pipeline.Compile([]models.Step{{Type: "drop-if", If: "*", Query: query}})
	require.NoError(t, err, query)
	options := decode.Options{Now: time.Now()}
	runner := steps.Runner(pipeline.Setting{Options: options}, &pipeline.Lineage{})
	dropped := []int{}
	_, err = decode.Read(strings.NewReader(strings.Join(lines, "\n")), options, func(line *decode.Line) error {
		if runner.Run(&line.Record) != nil {
			return nil
		}
		var numbered struct{ N int }
		err := json.Unmarshal(line.Raw, &numbered)
		dropped = append(dropped, numbered.N)
		return err
	})
	require.NoError(t, err)
	return dropped
}
