package search_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/search"
)

type facet struct {
	Name            string
	Types           []string
	Count, Distinct int
	Coverage        float64
	Numbers         *search.Numbers
	Top             []struct {
		Value      any
		Truncated  bool
		Count      int
		Keep, Drop string
	}
}

type facets struct {
	Total, Examined, Omitted int
	Fields                   []facet
	Unseen                   []string
	Stats                    struct{ Sampled bool }
}

func askFacets(t *testing.T, client apptest.Client, table string, parameters ...string) (found facets) {
	t.Helper()
	client.Get(t, table, "facets", parameters...).Want(t, http.StatusOK).Decode(t, &found)
	return found
}

func (f facets) field(t *testing.T, name string) facet {
	t.Helper()
	for _, field := range f.Fields {
		if field.Name == name {
			return field
		}
	}
	require.Fail(t, "no field "+name)
	return facet{}
}

func (f facet) counts() map[string]int {
	counts := map[string]int{}
	for _, top := range f.Top {
		counts[fmt.Sprint(top.Value)] = top.Count
	}
	return counts
}

func TestFacets(t *testing.T) {
	admin := apptest.New(t).Admin
	start := time.Now().Add(-20 * time.Hour).Unix()

	t.Run("a small result is exact, and equals the aggregation", func(t *testing.T) {
		admin.CreateTable(t, "small", nil)
		random := rand.New(rand.NewPCG(1, 2))
		admin.Ingest(t, "small", generate(300, func(i int) string {
			mixed := []string{`7`, `"+008"`, `true`, `"n/a"`, `[1,2]`, `-2.5`, `9007199254740993`, `".5"`}[i%8]
			return fmt.Sprintf(`{"ts":%d,"n":%d,"level":%q,"ms":%.1f,"mixed":%s%s}`,
				start+int64(i), i, []string{"info", "info", "error"}[i%3], 100*random.NormFloat64(), mixed, map[bool]string{true: `,"str.rare":"x"`}[i%4 == 0])
		})...)
		all := askFacets(t, admin, "small")
		assert.Equal(t, []any{300, 300, false}, []any{all.Total, all.Examined, all.Stats.Sampled})
		assert.Equal(t, map[string]int{"info": 200, "error": 100}, all.field(t, "level").counts())
		assert.Equal(t, &search.Numbers{Min: 0, Median: 149, P99: 296, Max: 299}, all.field(t, "n").Numbers)
		assert.Equal(t, []string{"array", "bool", "number", "string"}, all.field(t, "mixed").Types)
		assert.InDelta(t, 0.25, all.field(t, "str.rare").Coverage, 0)
		for _, lines := range []int{1, 2, 8, 100, 101, 200, 300} {
			q := fmt.Sprintf("n<%d", lines)
			for _, field := range askFacets(t, admin, "small", "q", q, "top", "10").Fields {
				exact := askFacets(t, admin, "small", "q", q, "field", field.Name).Fields[0]
				assert.Equal(t, []any{exact.Count, exact.Distinct, exact.Numbers}, []any{field.Count, field.Distinct, field.Numbers}, "%s in %s", field.Name, q)
				if field.Distinct <= 10 {
					assert.Equal(t, exact.counts(), field.counts(), "%s in %s", field.Name, q)
				}
			}
		}
		top := all.field(t, "str.rare").Top[0]
		assert.Equal(t, []int{75, 225}, []int{admin.Search(t, "small", top.Keep).Total, admin.Search(t, "small", top.Drop).Total})
		assert.Empty(t, askFacets(t, admin, "small", "q", "nothing").Fields)
		assert.Zero(t, askFacets(t, admin, "small", "field", "unknown").Fields[0].Count)
		admin.Get(t, "small", "facets", "top", "-1").Want(t, http.StatusBadRequest)
	})

	t.Run("a large one is sampled, over generations and tables", func(t *testing.T) {
		admin.CreateTable(t, "large", nil)
		admin.CreateTable(t, "beside", nil)
		steady := func(i int) string {
			return fmt.Sprintf(`{"ts":%d,"level":%q,"kind":"steady","id":"r%d"}`, start+int64(i), map[bool]string{false: "info", true: "error"}[i%1000 == 0], i)
		}
		admin.Ingest(t, "large", generate(45_000, steady)...)
		admin.Call(t, http.MethodPatch, "/tables/large", `{"columns":[{"name":"kind","type":"label"}]}`).Want(t, http.StatusOK)
		admin.Ingest(t, "large", generate(15_000, func(i int) string {
			return fmt.Sprintf(`{"ts":%d,"level":"info","kind":"burst","once_%d":1}`, start+777, min(i, 1))
		})...)
		admin.Ingest(t, "beside", generate(20_000, steady)...)

		found := askFacets(t, admin, "large")
		assert.True(t, found.Stats.Sampled)
		assert.InEpsilon(t, 4000, found.Examined, 0.1)
		assert.Equal(t, found, askFacets(t, admin, "large"), "the same lines give the same sample")
		assert.Equal(t, []int{60_000, 60_000}, []int{found.Total, found.field(t, "kind").Count}, "the weights add up")
		assert.InEpsilon(t, 15_000, found.field(t, "kind").counts()["burst"], 0.1)
		assert.Equal(t, 45, found.field(t, "level").counts()["error"], "few errors are all drawn")
		assert.Equal(t, 1, found.field(t, "id").Top[0].Count, "an id is not multiplied by its weight")

		exact := askFacets(t, admin, "large", "field", "kind")
		assert.False(t, exact.Stats.Sampled)
		assert.Equal(t, map[string]int{"steady": 45_000, "burst": 15_000}, exact.Fields[0].counts())
		rare := askFacets(t, admin, "large", "find", "ONCE_0")
		assert.Equal(t, 1, len(rare.Fields)+len(rare.Unseen), "a field of one line is found, drawn or not")

		admin.Call(t, http.MethodGet, "/facets?table=large&table=beside&from=now-1d", nil).Want(t, http.StatusOK).Decode(t, &found)
		assert.Equal(t, 80_000, found.field(t, "_table").Count)
		assert.InEpsilon(t, 20_000, found.field(t, "_table").counts()["beside"], 0.1)
	})

	t.Run("thousands of fields are cut to the commonest, and can be found", func(t *testing.T) {
		admin.CreateTable(t, "sparse", nil)
		admin.Ingest(t, "sparse", generate(3000, func(i int) string { return fmt.Sprintf(`{"ts":%d,"usual":1,"f%04d":true}`, start, i) })...)
		found := askFacets(t, admin, "sparse")
		assert.Equal(t, []any{100, 2901, "usual"}, []any{len(found.Fields), found.Omitted, found.Fields[0].Name})
		assert.Equal(t, 1, askFacets(t, admin, "sparse", "find", "2999").field(t, "f2999").Count)
	})

	t.Run("huge values give a small answer", func(t *testing.T) {
		admin.CreateTable(t, "huge", nil)
		for i := range 12 {
			admin.Ingest(t, "huge", fmt.Sprintf(`{"ts":%d,"blob":"%c%s"}`, start, 'a'+i, strings.Repeat("-", 3<<20)))
		}
		for _, field := range []string{"", "blob"} {
			answer := admin.Get(t, "huge", "facets", "field", field, "top", "20").Want(t, http.StatusOK)
			assert.Less(t, len(answer.Body), 64<<10)
			var found facets
			require.NoError(t, json.Unmarshal([]byte(answer.Body), &found))
			blob := found.field(t, "blob")
			assert.Equal(t, 12, blob.Count)
			if field != "" {
				assert.True(t, blob.Top[0].Truncated)
				assert.Equal(t, 1, admin.Search(t, "huge", blob.Top[0].Keep).Total)
			}
		}
	})
}
