package search

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func stratumOf(counts []float64) stratum {
	part := stratum{counts: counts}
	for _, count := range counts {
		part.total += count
	}
	return part
}

func TestPlanningASample(t *testing.T) {
	want := sampling{size: 2000}
	picked := func(shares []float64) (places int) {
		for _, share := range shares {
			if share > 0 {
				places++
			}
		}
		return places
	}

	t.Run("a short burst gets its share, wherever it lies", func(t *testing.T) {
		for at := range 100 {
			counts := slices.Repeat([]float64{8000}, 1200)
			counts[at] = 500_000
			part := stratumOf(counts)
			chances, shares := part.plan(want)
			var drawn, standsFor float64
			for i, share := range shares {
				if share > 0 {
					drawn, standsFor = drawn+share*counts[i], standsFor+counts[i]/chances[i]
				}
			}
			assert.InEpsilon(t, 2000, drawn, 0.03)
			assert.InEpsilon(t, part.total, standsFor, 0.03)
			assert.InEpsilon(t, counts[at]/part.total, shares[at]*counts[at]/drawn, 0.03)
			assert.LessOrEqual(t, picked(shares), leastPicks+1)
		}
	})

	t.Run("a few lines are all drawn, however far apart", func(t *testing.T) {
		ones := slices.Repeat([]float64{1}, 300)
		_, shares := stratumOf(ones).plan(want)
		assert.Equal(t, ones, shares)
	})

	t.Run("many scattered lines cost a bounded number of places", func(t *testing.T) {
		_, shares := stratumOf(slices.Repeat([]float64{1}, 1500)).plan(want)
		assert.Equal(t, mostPicks, picked(shares))
	})
}
