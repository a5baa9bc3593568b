package sharing_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/sharing"
)

func TestHandover(t *testing.T) {
	bay := apptest.New(t)
	giver, taker, reader := bay.Member(t, "giver@example.com", apptest.Team, "owner"), outsider(t, bay, "takers", "owner"), outsider(t, bay, "readers", "owner")
	offers := func(to apptest.Client) []sharing.Offer {
		var list struct{ Offers []sharing.Offer }
		to.Call(t, http.MethodGet, "/handovers", nil).Want(t, http.StatusOK).Decode(t, &list)
		return list.Offers
	}
	offer := func(table string, keep bool) {
		giver.Call(t, http.MethodPut, "/tables/"+table+"/handover", object{"team": "Takers", "keep_access": keep}).Want(t, http.StatusAccepted)
	}
	accept := func(as apptest.Client, table string, status int) {
		t.Helper()
		as.Call(t, http.MethodPost, "/handovers/"+table+"/accept", nil).Want(t, status)
	}
	giver.CreateTable(t, "shop", nil)
	giver.CreateTable(t, "spare", nil)

	t.Run("it takes an owner of each team, and tokens, grants and saved searches go on working", func(t *testing.T) {
		sender := apptest.Client{URL: bay.URL}
		giver.Call(t, http.MethodPost, "/tables/shop/tokens", object{"name": "web"}).Want(t, http.StatusCreated).Decode(t, &sender)
		giver.Call(t, http.MethodPost, "/saved-searches", object{"name": "mine", "team": apptest.Team, "tables": []string{"shop"}}).Want(t, http.StatusCreated)
		share(t, giver, "shop", "readers", object{"filter": "visible"})
		share(t, giver, "shop", "takers", object{"filter": "visible"})
		giver.Call(t, http.MethodPatch, "/tables/shop", object{"team": "takers"}).Want(t, http.StatusBadRequest)
		offer("shop", true)

		waiting := offers(taker)
		require.Len(t, waiting, 1)
		assert.Equal(t, []any{"shop", apptest.Team, "takers", "giver@example.com", 1, 1},
			[]any{waiting[0].Table, waiting[0].From, waiting[0].To, waiting[0].By, waiting[0].Tokens, waiting[0].Grants})
		for _, other := range []apptest.Client{giver, reader, bay.Member(t, "editor@example.com", "takers", "editor")} {
			assert.Empty(t, offers(other))
			accept(other, "shop", http.StatusNotFound)
		}
		accept(taker, "shop", http.StatusNoContent)
		accept(taker, "shop", http.StatusNotFound)

		sender.Ingest(t, "shop", "visible", "another")
		assert.Equal(t, []int{2, 2, 1}, []int{taker.Search(t, "shop", "").Total, giver.Search(t, "shop", "").Total, reader.Search(t, "shop", "").Total})
		assert.Contains(t, giver.Call(t, http.MethodGet, "/saved-searches", nil).Body, "mine")
		giver.Call(t, http.MethodGet, "/tables/shop/grants", nil).Want(t, http.StatusForbidden)
		grants := grantsOf(t, taker, "shop")
		require.Len(t, grants, 2)
		assert.Equal(t, []string{apptest.Team, "readers"}, []string{grants[0].Grantee, grants[1].Grantee})
		for team, owner := range map[string]apptest.Client{apptest.Team: giver, "takers": taker} {
			assert.Contains(t, owner.Call(t, http.MethodGet, "/teams/"+team+"/audit", nil).Body, "from team platform to team takers; platform keeps read access")
		}
	})

	t.Run("an owner of both teams moves a table at once", func(t *testing.T) {
		assert.Contains(t, bay.Admin.Call(t, http.MethodPatch, "/tables/shop", object{"team": "readers"}).Want(t, http.StatusOK).Body, `"team":"readers"`)
		assert.Equal(t, 2, reader.Search(t, "shop", "").Total)
		taker.Get(t, "shop", "search").Want(t, http.StatusNotFound)
	})

	t.Run("an offer ends", func(t *testing.T) {
		for _, end := range []func(){
			func() { giver.Call(t, http.MethodDelete, "/tables/spare/handover", nil).Want(t, http.StatusNoContent) },
			func() { taker.Call(t, http.MethodPost, "/handovers/spare/decline", nil).Want(t, http.StatusNoContent) },
			func() {
				bay.Advance(15 * 24 * time.Hour)
				bay.Admin, giver, taker = apptest.SignIn(t, bay.URL, apptest.AdminEmail), apptest.SignIn(t, bay.URL, "giver@example.com"), apptest.SignIn(t, bay.URL, "takers@example.com")
			},
			func() {
				bay.Admin.Call(t, http.MethodPut, "/teams/platform/members/giver@example.com", object{"role": "editor"}).Want(t, http.StatusOK)
			},
		} {
			offer("spare", false)
			require.Len(t, offers(taker), 1)
			end()
			accept(taker, "spare", http.StatusNotFound)
			assert.JSONEq(t, `{"offer":null}`, bay.Admin.Call(t, http.MethodGet, "/tables/spare/handover", nil).Body)
		}
	})
}
