package bench

import (
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnswersThatDifferVoidTheRun(t *testing.T) {
	page := answer{total: 1000, rows: 2, times: []int64{9, 8}}
	assert.NoError(t, question{}.compare(page, answer{total: 1000, rows: 2, times: []int64{8, 9}}))
	for name, theirs := range map[string]answer{
		"one more match": {total: 1001, rows: 2, times: []int64{9, 8}},
		"older rows":     {total: 1000, rows: 2, times: []int64{9, 7}},
		"fewer rows":     {total: 1000, rows: 1, times: []int64{9}},
		"not a number":   {total: math.NaN(), rows: 2, times: []int64{9, 8}},
	} {
		assert.ErrorIs(t, question{}.compare(page, theirs), errVoid, name)
	}

	estimate := question{class: class{tolerance: 0.02}}
	assert.NoError(t, estimate.compare(answer{total: 101}, answer{total: 100}))
	assert.ErrorIs(t, estimate.compare(answer{total: 97}, answer{total: 100}), errVoid)

	assert.ErrorIs(t, question{}.check(page), errVoid, "a short page")
	assert.ErrorIs(t, question{value: "48213377"}.check(answer{}), errVoid, "a lost id")
}

func TestPeerGetsItsFastestFormThatAgrees(t *testing.T) {
	ask := func(f form) (time.Duration, error) {
		if f.text == "wrong" {
			return time.Millisecond, errVoid
		}
		return time.ParseDuration(f.text)
	}
	best, err := fastestForm([]form{{text: "9ms"}, {text: "wrong"}, {text: "4ms"}, {text: "1s"}}, ask)
	require.NoError(t, err)
	assert.Equal(t, "4ms", best.text)

	_, err = fastestForm([]form{{text: "wrong"}}, ask)
	assert.ErrorIs(t, err, errVoid)
}

func TestDiskIsMeasuredAfterMergedPartsHaveGone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		started := time.Now()
		size, err := (&folderWatch{measure: func() (int64, error) {
			elapsed := int64(time.Since(started).Seconds())
			switch {
			case elapsed < 30: // merging
				return (100 + elapsed) << 20, nil
			case elapsed < 100: // the sources are kept
				return 130 << 20, nil
			default: // only a journal grows
				return 50<<20 + elapsed, nil
			}
		}}).settledSize(t.Context(), 75*time.Second)
		require.NoError(t, err)
		assert.EqualValues(t, 50<<20+175, size)
	})
}

func TestReportTakesGeometricMeansWithAggregationsApart(t *testing.T) {
	const ms = time.Millisecond
	searches := []timing{
		{class: class{name: "a"}, span: time.Hour, ours: 10 * ms, theirs: 80 * ms, form: form{text: "x", sorted: true}},
		{class: class{name: "b"}, span: time.Hour, ours: 40 * ms, theirs: 20 * ms},
		{class: class{name: "a"}, span: day, ours: 20 * ms, theirs: 320 * ms},
		{class: class{name: "c", metric: "count"}, span: day, ours: ms, theirs: 100 * ms},
		{class: class{name: "d", metric: "count"}, span: day, ours: 16 * ms, theirs: 4 * ms},
	}
	markdown := func(peerVersion string) string {
		var out strings.Builder
		r := report{out: &out, peerVersion: peerVersion}
		r.writeSearches(searches, dataset{Shape: "services"}.targets())
		r.writeTargets()
		return out.String()
	}
	for _, want := range []string{
		"| a |  | 0 | 10.0 | 80.0 | 8.00x | `x \\| sort by (_time desc) limit 100` |\n",
		"| Search over 1 h | 20.0 | 40.0 | 2.00x |\n",
		"| **Search over both** | 20.0 | 80.0 | 4.00x |\n",
		"| **Aggregation over both** | 4.0 | 20.0 | 5.00x |\n",
		"| search page over 24 h | at least 3x | 16.00x | yes |\n",
		"| every single class | at least 0.8x, or within 15 ms | b over 1 h (0.50x, 20.0 ms behind) | **no** |\n",
	} {
		assert.Contains(t, markdown("v1"), want)
	}
	assert.Contains(t, markdown(""), "| Search over 1 h | 20.0 |\n")
	assert.NotContains(t, markdown(""), "Targets")
}

func TestChartDrawsBarsFromThePeersSpeed(t *testing.T) {
	drawn := string(chart(dataset{Shape: "wide"}, []timing{
		{class: class{name: "a<b"}, span: time.Hour, ours: time.Second, theirs: 4 * time.Second},
		{class: class{name: "a<b"}, span: day, ours: 2 * time.Second, theirs: time.Second},
	}))
	for _, want := range []string{
		`class="level" x1="315" x2="315"`, `class="ahead" x="315.0" y="76" width="60.0"`, ">4.0x<",
		`class="level" x1="645" x2="645"`, `class="behind" x="615.0" y="76" width="30.0"`, ">0.50x<", ">a&lt;b<",
	} {
		assert.Contains(t, drawn, want)
	}
}
