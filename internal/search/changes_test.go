package search_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/loggen"
	"github.com/logbay/logbay/internal/search"
)

// The generated day has its burst of errors from 66% to 68% of the way through.
func TestAGeneratedDayIsExplained(t *testing.T) {
	const day = 24 * time.Hour
	end := time.Now().Truncate(time.Hour)
	at := func(percent float64) string {
		return end.Add(time.Duration((percent/100 - 1) * float64(day))).Format(time.RFC3339)
	}
	admin := apptest.New(t).Admin
	admin.CreateTable(t, "day", nil)
	var lines strings.Builder
	require.NoError(t, loggen.Services(&lines, loggen.Options{Lines: 130_000, Seed: *seed, Span: day, End: end}))
	admin.Ingest(t, "day", lines.String())
	changesAt := func(t *testing.T, parameters ...string) (changes search.Changes) {
		admin.Get(t, "day", "changes", append(parameters, "from", at(0), "to", at(100))...).Want(t, http.StatusOK).Decode(t, &changes)
		return changes
	}

	for name, spike := range map[string][]string{
		"the burst":            {"spike_from", at(66), "spike_to", at(68)},
		"the bars around it":   {"spike_from", at(100 * 31.0 / 48), "spike_to", at(100 * 34.0 / 48)},
		"the bar with most":    {"spike_from", at(100 * 32.0 / 48), "spike_to", at(100 * 33.0 / 48)},
		"a span that it finds": nil,
	} {
		t.Run(name, func(t *testing.T) {
			changes := changesAt(t, spike...)
			require.Len(t, changes.Fields, 2, "nothing else changed: %+v", changes.Fields)
			assert.Equal(t, "level=error domain=payment", changes.Fields[0].Query)
			assert.Equal(t, "level=error", changes.Fields[1].Query)
			assert.Equal(t, "service", changes.Fields[0].Related[0].Field)
			assert.InDelta(t, 0.01, changes.Fields[1].Outside, 0.002)
			assert.EqualValues(t, 130_000, changes.Spike.Inside+changes.Spike.Outside)
			assert.True(t, changes.Stats.Sampled)
			assert.Equal(t, spike == nil, changes.Spike.ChosenBy == search.ByErrors)
		})
	}

	t.Run("nothing stands out in quiet times", func(t *testing.T) {
		for _, start := range []float64{5, 30, 80} {
			changes := changesAt(t, "spike_from", at(start), "spike_to", at(start+3))
			assert.Empty(t, changes.Fields)
			assert.Empty(t, changes.Patterns)
		}
		assert.Nil(t, changesAt(t, "q", "domain!=payment").Spike)
	})

	t.Run("exact shares are those that searches find", func(t *testing.T) {
		changes := changesAt(t, "q", "domain=payment", "spike_from", at(66), "spike_to", at(68))
		require.False(t, changes.Stats.Sampled)
		require.NotEmpty(t, changes.Patterns)
		for _, change := range append(changes.Fields, changes.Patterns...) {
			inside := admin.Search(t, "day", change.Query, "from", at(66), "to", at(68)).Total
			assert.InDelta(t, float64(inside)/float64(changes.Spike.Inside), change.Inside, 1e-9, change.Query)
		}
	})

	t.Run("a spike must lie in the range", func(t *testing.T) {
		for _, spike := range [][]string{{"spike_from", "noon"}, {"spike_from", at(60), "spike_to", at(50)}, {"spike_to", at(-5)}} {
			admin.Get(t, "day", "changes", append(spike, "from", at(0))...).Want(t, http.StatusBadRequest)
		}
		assert.Zero(t, changesAt(t, "spike_from", at(-5)).Spike.Outside)
	})

	t.Run("a pattern that a sample missed is not new", func(t *testing.T) {
		add := func(percent float64, count int, message string) {
			admin.Ingest(t, "day", generate(count, func(i int) string {
				return jsonOf(map[string]any{"time": at(percent), "level": "info", "message": fmt.Sprintf(message, i)})
			})...)
		}
		add(20, 1, "lease %d lapsed")
		add(90, 900, "lease %d lapsed")
		add(90, 900, "quorum lost on shard %d")
		add(90, 40, "clock skew of %d")
		found := patternsAt(t, admin, "day", "from", at(50), "to", at(100), "sort", "trend")
		require.True(t, found.Stats.Sampled)
		trends := map[string]string{}
		for _, pattern := range found.Patterns {
			trends[pattern.Pattern] = pattern.Trend
			if pattern.Trend == search.TrendNew {
				assert.Zero(t, admin.Search(t, "day", pattern.Query, "from", at(0), "to", at(50)).Total, pattern.Query)
			}
		}
		assert.Equal(t, search.TrendRising, trends["lease <*> lapsed"])
		assert.Equal(t, search.TrendNew, trends["quorum lost on shard <*>"])
		assert.Equal(t, search.TrendNew, trends["clock skew of <*>"])
		assert.False(t, patternsAt(t, admin, "day", "from", at(0), "to", at(40)).Stats.Sampled, "52,000 lines are all read")
	})
}
