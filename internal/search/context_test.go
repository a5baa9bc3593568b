package search_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/search"
)

func TestContext(t *testing.T) {
	admin := apptest.New(t).Admin
	admin.CreateTable(t, "logs", nil)
	// Ten lines share each timestamp, and the times lie days apart. Every fourth line has no host.
	start := time.Now().AddDate(0, 0, -20).Unix()
	admin.Ingest(t, "logs", generate(100, func(i int) string {
		return fmt.Sprintf(`{"ts":%d,"n":%d,"domain":"d%d","host":"%s","pod":%d}`, start+int64(i/10)*100_000, i, i%2, []string{"a", "a", "b", ""}[i%4], i%3)
	})...)
	around := func(n int, parameters ...string) ([]int, search.Surroundings) {
		id := admin.Search(t, "logs", fmt.Sprintf("n=%d", n)).Rows[0]["_id"].(string)
		answer := admin.Get(t, "logs", "context", append(parameters, "id", id, "from", "")...).Want(t, http.StatusOK)
		var page apptest.Page
		var surroundings search.Surroundings
		answer.Decode(t, &page)
		answer.Decode(t, &surroundings)
		require.Equal(t, id, page.Rows[surroundings.Index]["_id"])
		return numbersInOrder(t, page.Rows), surroundings
	}
	for _, c := range []struct {
		line       int
		parameters []string
		want       []int
	}{
		{44, []string{"before", "3", "after", "2", "q", "nosuchword"}, []int{32, 36, 40, 44, 48, 52}},
		{43, []string{"before", "1", "after", "1"}, []int{39, 43, 47}},
		{44, []string{"before", "2", "after", "2", "by", "pod"}, []int{38, 41, 44, 47, 50}},
		{44, []string{"before", "2", "after", "0", "by", ""}, []int{42, 43, 44}},
		{44, []string{"before", "1", "after", "1", "filter", "pod=0"}, []int{36, 44, 48}},
	} {
		got, surroundings := around(c.line, c.parameters...)
		assert.Equal(t, c.want, got, c.parameters)
		assert.True(t, surroundings.MoreBefore && surroundings.MoreAfter)
	}
	all, surroundings := around(0)
	assert.Len(t, all, 25)
	assert.False(t, surroundings.MoreBefore || surroundings.MoreAfter)
	assert.Equal(t, 25, admin.Search(t, "logs", surroundings.Query).Total)

	admin.Get(t, "logs", "context", "id", "5").Want(t, http.StatusNotFound)
	for _, bad := range [][]string{{}, {"id", "x"}, {"id", "5", "before", "-1"}, {"id", "5", "at", "soon"}, {"id", "5", "filter", "("}} {
		admin.Get(t, "logs", "context", bad...).Want(t, http.StatusBadRequest)
	}
}
