package saved_test

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/engine/enginetest"
	"github.com/logbay/logbay/internal/saved"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

const path = "/saved-searches"

type object = map[string]any

type item struct {
	saved.Search
	URL string
}

func (i item) path() string { return fmt.Sprint(path, "/", i.ID) }

func save(t *testing.T, c apptest.Client, name, team string, tables ...string) (made item) {
	t.Helper()
	c.Call(t, http.MethodPost, path, object{"name": name, "team": team, "tables": tables}).Want(t, http.StatusCreated).Decode(t, &made)
	return made
}

// listed gives each search as team/name:tables.
func listed(t *testing.T, c apptest.Client) (names []string) {
	t.Helper()
	var answer struct {
		Items []item `json:"saved_searches"`
	}
	c.Call(t, http.MethodGet, path, nil).Want(t, http.StatusOK).Decode(t, &answer)
	for _, one := range answer.Items {
		names = append(names, one.Team+"/"+one.Name+":"+strings.Join(one.Tables, ","))
	}
	return names
}

func newBay(t *testing.T, tables ...string) *apptest.Bay {
	bay := apptest.New(t)
	for _, table := range tables {
		bay.Admin.CreateTable(t, table, nil)
	}
	return bay
}

func TestASearchKeepsWhatWasSaved(t *testing.T) {
	admin := newBay(t, "web", "api").Admin
	var made item
	admin.Call(t, http.MethodPost, path, object{
		"name": " Errors ", "tables": []string{"web"}, "query": "level>=error a&b", "from": "now-15m", "domains": []string{"shop"},
		"columns": []string{"status", "message"}, "view": "aggregate", "options": object{"by": []string{"host"}},
	}).Want(t, http.StatusCreated).Decode(t, &made)
	assert.Equal(t, "Errors", made.Name)
	assert.Equal(t, "/tables/web/search?by=host&column=status&column=message&domain=shop&from=now-15m&q=level%3E%3Derror+a%26b&saved=1&view=aggregate", made.URL)

	var changed item
	admin.Call(t, http.MethodPatch, made.path(), object{"name": "errors"}).Want(t, http.StatusOK).Decode(t, &changed)
	assert.Equal(t, made.URL, changed.URL)
	admin.Call(t, http.MethodPatch, made.path(), object{
		"tables": []string{"web", "api", "web"}, "query": "", "from": "2020-01-04 10:00", "domains": []string{}, "columns": []string{}, "view": "",
		"options": object{"tz": []string{"Asia/Tokyo"}},
	}).Want(t, http.StatusOK).Decode(t, &changed)
	assert.Equal(t, "/search?from=2020-01-04T01:00:00Z&saved=1&table=api&table=web&tz=Asia%2FTokyo", changed.URL)
	assert.Equal(t, "/search?saved=2&table=%2A", save(t, admin, "All", "", "*").URL)
	assert.Equal(t, []string{"/All:*", "/errors:api,web"}, listed(t, admin))

	admin.Call(t, http.MethodDelete, made.path(), nil).Want(t, http.StatusNoContent)
	admin.Call(t, http.MethodDelete, made.path(), nil).Want(t, http.StatusNotFound)
	assert.Equal(t, []string{"/All:*"}, listed(t, admin))
}

func TestBadSearchesAreRefused(t *testing.T) {
	admin := newBay(t, "web").Admin
	save(t, admin, "Taken", "", "web")
	other := save(t, admin, "Other", "", "web")
	for _, tc := range []struct {
		change object
		status int
	}{
		{object{"name": " "}, 400}, {object{"name": "a\nb"}, 400}, {object{"name": strings.Repeat("é", 201)}, 400}, {object{"name": "taken"}, 409},
		{object{"tables": []string{}}, 400}, {object{"tables": []string{"//example.com"}}, 404}, {object{"team": "absent"}, 404},
		{object{"query": "("}, 400}, {object{"domains": []string{strings.Repeat("x", 64<<10)}}, 400},
		{object{"from": "soon"}, 400}, {object{"to": "soon"}, 400}, {object{"from": "now-1m", "to": "now-1h"}, 400}, {object{"view": "x"}, 400},
		{object{"options": object{"Table": []string{"web"}}}, 400}, {object{"options": object{"fragment": []string{"true"}}}, 400},
		{object{"options": object{"tz": []string{"nowhere"}}}, 400}, {object{"url": "//example.com"}, 400},
	} {
		admin.Call(t, http.MethodPatch, other.path(), tc.change).Want(t, tc.status)
	}
	admin.Call(t, http.MethodPost, path, object{"name": "no tables"}).Want(t, http.StatusBadRequest)
	admin.Call(t, http.MethodPatch, path+"/x", object{}).Want(t, http.StatusNotFound)
	assert.Equal(t, []string{"/Other:web", "/Taken:web"}, listed(t, admin))
	save(t, admin, "Taken", apptest.Team, "web")
}

func TestAListHasALimit(t *testing.T) {
	admin := newBay(t, "web").Admin
	var last item
	for i := range 500 {
		last = save(t, admin, fmt.Sprint(i), "", "*")
	}
	admin.Call(t, http.MethodPost, path, object{"name": "more", "tables": []string{"web"}}).Want(t, http.StatusConflict)
	admin.Call(t, http.MethodPatch, save(t, admin, "more", apptest.Team, "web").path(), object{"team": ""}).Want(t, http.StatusConflict)
	admin.Call(t, http.MethodPatch, last.path(), object{"name": "renamed"}).Want(t, http.StatusOK)
}

func TestWhoMayChangeATeamsSearch(t *testing.T) {
	bay := newBay(t, "web")
	author, viewer := bay.Member(t, "author@example.com", apptest.Team, "viewer"), bay.Member(t, "viewer@example.com", apptest.Team, "viewer")
	editor := bay.Member(t, "editor@example.com", apptest.Team, "editor")
	shared, own := save(t, author, "Shared", apptest.Team, "web"), save(t, author, "Own", "", "web")

	for _, other := range []apptest.Client{viewer, editor, bay.Admin} {
		assert.Equal(t, []string{"platform/Shared:web"}, listed(t, other))
		other.Call(t, http.MethodPatch, own.path(), object{"name": "x"}).Want(t, http.StatusNotFound)
		other.Call(t, http.MethodDelete, own.path(), nil).Want(t, http.StatusNotFound)
		other.Call(t, http.MethodPatch, shared.path(), object{"team": ""}).Want(t, http.StatusForbidden)
	}
	viewer.Call(t, http.MethodPatch, shared.path(), object{"name": "x"}).Want(t, http.StatusForbidden)
	viewer.Call(t, http.MethodDelete, shared.path(), nil).Want(t, http.StatusForbidden)
	author.Call(t, http.MethodPatch, shared.path(), object{"query": "a"}).Want(t, http.StatusOK)
	editor.Call(t, http.MethodPatch, shared.path(), object{"name": "Ours", "team": apptest.Team}).Want(t, http.StatusOK)

	membership := "/teams/" + apptest.Team + "/members/author@example.com"
	author.Call(t, http.MethodDelete, membership, nil).Want(t, http.StatusNoContent)
	assert.Empty(t, listed(t, author))
	author.Call(t, http.MethodDelete, shared.path(), nil).Want(t, http.StatusNotFound)
	assert.Equal(t, []string{"platform/Ours:web"}, listed(t, viewer), "it stays with the team")
	editor.Call(t, http.MethodDelete, shared.path(), nil).Want(t, http.StatusNoContent)
	bay.Admin.Call(t, http.MethodPut, membership, object{"role": "viewer"}).Want(t, http.StatusOK)
	assert.Equal(t, []string{"/Own:web"}, listed(t, author))
}

func TestDeletingATable(t *testing.T) {
	admin := newBay(t, "web", "api").Admin
	gone := save(t, admin, "One", "", "web")
	save(t, admin, "Two", "", "web", "api")
	save(t, admin, "All", "", "*")
	admin.Call(t, http.MethodDelete, "/tables/web", nil).Want(t, http.StatusNoContent)
	admin.CreateTable(t, "web", nil)
	assert.Equal(t, []string{"/All:*", "/Two:api"}, listed(t, admin))
	admin.Call(t, http.MethodPatch, gone.path(), object{"tables": []string{"web"}}).Want(t, http.StatusNotFound)
}

func TestAStrangerLearnsNothingThroughSavedSearches(t *testing.T) {
	bay := newBay(t, "web")
	bay.Admin.Call(t, http.MethodPost, "/teams", object{"name": "marked_team"}).Want(t, http.StatusCreated)
	bay.Admin.CreateTable(t, "marked_table", object{"team": "marked_team"})
	stranger := bay.Member(t, "stranger@example.com", apptest.Team, "owner")
	hidden := []item{
		save(t, bay.Admin, "marked own", "", "web"), save(t, bay.Admin, "marked theirs", "marked_team", "web"),
		save(t, bay.Admin, "marked everywhere", "marked_team", "*"),
		// This one is shared with the stranger's team, but reads a table of the other.
		save(t, bay.Admin, "marked across", apptest.Team, "web", "marked_table"),
	}
	before, own := listed(t, bay.Admin), save(t, stranger, "Own", "", "web")

	page := func(method, address, body string) apptest.Answer {
		request, err := http.NewRequestWithContext(t.Context(), method, bay.URL+address, strings.NewReader(body))
		require.NoError(t, err)
		request.Header = http.Header{"Authorization": {"Bearer " + stranger.Token}, "Content-Type": {"application/x-www-form-urlencoded"}}
		response, err := http.DefaultTransport.RoundTrip(request)
		require.NoError(t, err)
		defer response.Body.Close()
		text, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return apptest.Answer{Status: response.StatusCode, Body: string(text)}
	}
	try := func(id int64, team, table string) (seen []string) {
		one := fmt.Sprint(path, "/", id)
		for _, call := range [][3]string{
			{"GET", "/api/v1" + path}, {"PATCH", "/api/v1" + one, `{"name":"x"}`}, {"PATCH", "/api/v1" + one, `{"name":""}`}, {"DELETE", "/api/v1" + one},
			{"POST", "/api/v1" + path, `{"name":"x","tables":["` + table + `"]}`}, {"POST", "/api/v1" + path, `{"name":"x","tables":["web"],"team":"` + team + `"}`},
			{"PATCH", "/api/v1" + own.path(), `{"tables":["` + table + `"]}`}, {"PATCH", "/api/v1" + own.path(), `{"team":"` + team + `"}`},
			{"GET", path}, {"GET", fmt.Sprint(path, "?id=", id)}, {"POST", path, fmt.Sprint("name=x&id=", id)}, {"POST", one + "/delete"},
			{"POST", path, "name=x&search=" + url.QueryEscape("table="+table)}, {"POST", path, "name=x&search=table%3Dweb&team=" + team},
			{"GET", fmt.Sprint("/tables/web/search?fragment=true&part=saved&saved=", id)},
		} {
			got := page(call[0], call[1], call[2])
			assert.Less(t, got.Status, 500, call)
			text := strings.NewReplacer(team, "TEAM", table, "TABLE", fmt.Sprint("saved%3D", id), "ID").Replace(got.Body)
			assert.NotContains(t, text, "marked", call)
			seen = append(seen, fmt.Sprint(got.Status, text))
		}
		return seen
	}
	absent := try(999, "absent_team", "absent_table")
	for _, one := range hidden {
		assert.Equal(t, absent, try(one.ID, "marked_team", "marked_table"), one.Name)
	}
	assert.Equal(t, before, listed(t, bay.Admin))
	save(t, stranger, "marked across", apptest.Team, "web") // not even its name is seen to be taken
}
