package usersql_test

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
)

func TestASearchAsSQLGivesTheSame(t *testing.T) {
	admin := apptest.New(t).Admin
	sendPlainly(t, admin, "web-1", webLines(rand.New(rand.NewPCG(1, 0)), 300))
	sendPlainly(t, admin, "order", []object{{"timestamp": "2026-03-05T00:00:01Z", "message": "it's a timeout", "domain": "cart", "only here": "7"}})
	const span = "&from=" + firstTime + "&to=" + lastTime
	asSQL := func(parameters string) [][]any {
		var draft object
		admin.Call(t, http.MethodGet, "/as-sql?"+parameters+span, nil).Want(t, http.StatusOK).Decode(t, &draft)
		return ask(t, admin, "", draft).Rows
	}
	for _, scope := range []string{"table=web-1&q=timeout+-status:200&domain=cart&domain=search", "table=*&q=%22it's%22+OR+level:error&arrived_from=now-1h&lateness=100y"} {
		var page apptest.Page
		admin.Call(t, http.MethodGet, "/search?limit=20&"+scope+span, nil).Want(t, http.StatusOK).Decode(t, &page)
		var want [][]any
		for _, row := range page.Rows {
			want = append(want, []any{row["message"], row["user.id"], row["only here"], row["never"]})
		}
		require.NotEmpty(t, want)
		assert.Equal(t, want, asSQL("limit=20&column=message&column=user.id&column=only+here&column=never&"+scope), scope)

		const metrics = "metric=count&metric=p90(duration_ms)&metric=uniq(user.id)&metric=max(only+here)&by=domain&interval=2h&"
		var aggregation struct {
			Groups []struct {
				Start  string
				By     object
				Values []any
			}
		}
		admin.Call(t, http.MethodGet, "/aggregate?"+metrics+scope+span, nil).Want(t, http.StatusOK).Decode(t, &aggregation)
		want = nil
		for _, group := range aggregation.Groups {
			want = append(want, slices.Concat([]any{group.Start, group.By["domain"]}, group.Values))
		}
		assert.ElementsMatch(t, rounded(t, want), rounded(t, asSQL(metrics+scope)), scope)
	}
}
