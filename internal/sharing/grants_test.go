package sharing_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/engine/enginetest"
	"github.com/logbay/logbay/internal/sharing"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

type object = map[string]any

// outsider makes a team, and signs in its one member.
func outsider(t *testing.T, bay *apptest.Bay, team, role string) apptest.Client {
	t.Helper()
	bay.Admin.Call(t, http.MethodPost, "/teams", object{"name": team}).Want(t, http.StatusCreated)
	return bay.Member(t, team+"@example.com", team, role)
}

func share(t *testing.T, owner apptest.Client, table, grantee string, terms object) (stored sharing.Stored) {
	t.Helper()
	answer := owner.Call(t, http.MethodPut, "/tables/"+table+"/grants/"+grantee, terms)
	require.Less(t, answer.Status, 300, answer.Body)
	answer.Decode(t, &stored)
	return stored
}

func grantsOf(t *testing.T, owner apptest.Client, table string) []sharing.Grant {
	t.Helper()
	var list struct{ Grants []sharing.Grant }
	owner.Call(t, http.MethodGet, "/tables/"+table+"/grants", nil).Want(t, http.StatusOK).Decode(t, &list)
	return list.Grants
}

func TestGrants(t *testing.T) {
	bay := apptest.New(t)
	owner, reader := bay.Admin, outsider(t, bay, "support", "owner")
	owner.CreateTable(t, "shop", nil)
	owner.Ingest(t, "shop",
		`{"message":"paid","service":"pay","user":{"email":"a@example.com"},"items":[{"sku":"x"}]}`,
		`{"message":"found","service":"search"}`)
	const path = "/tables/shop/grants/support"

	t.Run("a grant is made, replaced and taken back", func(t *testing.T) {
		reader.Get(t, "shop", "search").Want(t, http.StatusNotFound)
		owner.Call(t, http.MethodPut, "/tables/shop/grants/SUPPORT", object{}).Want(t, http.StatusCreated)
		assert.Equal(t, 2, reader.Search(t, "shop", "").Total)

		owner.Call(t, http.MethodPut, path, object{"domains": []string{" pay", "pay"}, "hidden_fields": []string{"user"}}).Want(t, http.StatusOK)
		page := reader.Search(t, "shop", "")
		require.Len(t, page.Rows, 1)
		assert.NotContains(t, page.Rows[0], "user.email")
		grants := grantsOf(t, owner, "shop")
		require.Len(t, grants, 1)
		assert.Equal(t, "support", grants[0].Grantee)
		assert.Equal(t, sharing.Terms{Domains: []string{"pay"}, HiddenFields: []string{"user"}}, grants[0].Terms)

		owner.Call(t, http.MethodDelete, path, nil).Want(t, http.StatusNoContent)
		reader.Get(t, "shop", "search").Want(t, http.StatusNotFound)
		owner.Call(t, http.MethodDelete, path, nil).Want(t, http.StatusNotFound)
		assert.Regexp(t, `grant.delete.*support: was domains.*grant.update.*hiding.*; was the whole table.*grant.create.*support: the whole table`,
			owner.Call(t, http.MethodGet, "/teams/"+apptest.Team+"/audit", nil).Body)
	})

	t.Run("only owners see and change grants", func(t *testing.T) {
		share(t, owner, "shop", "support", object{})
		for _, caller := range []apptest.Client{reader, bay.Member(t, "editor@example.com", apptest.Team, "editor")} {
			caller.Call(t, http.MethodGet, "/tables/shop/grants", nil).Want(t, http.StatusForbidden)
			caller.Call(t, http.MethodPut, path, object{}).Want(t, http.StatusForbidden)
			caller.Call(t, http.MethodDelete, path, nil).Want(t, http.StatusForbidden)
			caller.Get(t, "shop", "search", "view_as", "support").Want(t, http.StatusForbidden)
		}
		reader.Call(t, http.MethodPost, "/tables/shop/ingest", "a line").Want(t, http.StatusForbidden)
	})

	t.Run("a mistake names its key, and changes nothing", func(t *testing.T) {
		before := grantsOf(t, owner, "shop")
		for _, c := range []struct {
			grantee string
			terms   object
			key     string
		}{
			{"support", object{"filter": "level:(error"}, "filter"},
			{"support", object{"filter": "timestamp>soon"}, "filter"},
			{"support", object{"domains": []string{""}}, "domains"},
			{"support", object{"hidden_fields": []string{"timestamp"}}, "hidden_fields"},
			{"support", object{"hidden_fields": []string{strings.Repeat("x", 5000)}}, "hidden_fields"},
			{"support", object{"hidden": []string{"user"}}, "hidden"},
			{"support", object{"expires_at": "tomorrow"}, "expires_at"},
			{apptest.Team, object{}, "grantee"},
			{"nobody", object{}, "grantee"},
			{"nobody@example.com", object{}, "grantee"},
		} {
			var problem struct{ Field string }
			answer := owner.Call(t, http.MethodPut, "/tables/shop/grants/"+c.grantee, c.terms)
			answer.Decode(t, &problem)
			assert.Contains(t, []int{http.StatusBadRequest, http.StatusNotFound}, answer.Status, answer.Body)
			assert.Equal(t, c.key, problem.Field, answer.Body)
		}
		assert.Equal(t, before, grantsOf(t, owner, "shop"))
	})

	t.Run("what may be a slip is warned of", func(t *testing.T) {
		sound := object{"domains": []string{"pay"}, "filter": "user.email:*", "hidden_fields": []string{"USER", "items.sku", "host"}}
		assert.Empty(t, share(t, owner, "shop", "support", sound).Warnings)
		for _, c := range []struct {
			grantee string
			terms   object
			warning string
		}{
			{"support", object{"domains": []string{"pay", "Search"}}, `No line has the domain "Search"`},
			{"support", object{"hidden_fields": []string{"email"}}, `does not hide "user.email"`},
			{"support", object{"hidden_fields": []string{"mail"}}, `No line has a field "mail"`},
			{"support", object{"hidden_fields": []string{"service"}}, `also hides the domain`},
			{"support", object{"hidden_fields": []string{"ts"}}, `that time is still shown`},
			{"support", object{"expires_at": "2020-01-01"}, `end date has passed`},
			{"support", object{"filter": "NOT secrte:true"}, `the field "secrte"`},
			{"support@example.com", object{}, `also sees what is shared with team "support"`},
			{apptest.AdminEmail, object{}, `already sees all`},
		} {
			if warnings := share(t, owner, "shop", c.grantee, c.terms).Warnings; assert.Len(t, warnings, 1, c.terms) {
				assert.Contains(t, warnings[0], c.warning)
			}
		}
	})

	t.Run("each grant ends by itself, and the last ends an open tail", func(t *testing.T) {
		share(t, owner, "shop", "support", object{"domains": []string{"pay"}, "expires_at": "now+2h"})
		share(t, owner, "shop", "support@example.com", object{"domains": []string{"search"}, "expires_at": "now+1h"})
		assert.Equal(t, 2, reader.Search(t, "shop", "").Total)
		tail := reader.Open(t, "/tables/shop/tail", "")
		defer tail.Close()

		bay.Advance(time.Hour)
		assert.Equal(t, 1, reader.Search(t, "shop", "").Total)
		owner.Ingest(t, "shop", `{"message":"too late","service":"search"}`, `{"message":"in time","service":"pay"}`)
		assert.Contains(t, tail.Next(t).Data, "in time")

		bay.Advance(time.Hour)
		owner.Ingest(t, "shop", `{"message":"too late","service":"pay"}`)
		assert.Contains(t, tail.Next(t).Data, `"status":404`)
		reader.Get(t, "shop", "search").Want(t, http.StatusNotFound)
		assert.NotContains(t, reader.Call(t, http.MethodGet, "/tables", nil).Body, "shop")
		assert.True(t, grantsOf(t, owner, "shop")[1].Expired)
	})
}
