package lookups_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/engine/enginetest"
	"github.com/logbay/logbay/internal/lookups"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

const teamLookups = "/teams/" + apptest.Team + "/lookups"

func create(t testing.TB, as apptest.Client, settings lookups.Settings) {
	as.Call(t, http.MethodPost, teamLookups, settings).Want(t, http.StatusCreated)
}

func send(t testing.TB, as apptest.Client, path, body string) apptest.Answer {
	answer, err := as.Try(t.Context(), http.MethodPost, "/lookups/"+path, strings.NewReader(body))
	require.NoError(t, err)
	return answer
}

func write(t testing.TB, as apptest.Client, name, body string) (outcome lookups.Outcome) {
	send(t, as, name+"/rows", body).Want(t, http.StatusOK).Decode(t, &outcome)
	return outcome
}

func rows(t apptest.T, as apptest.Client, name string) []map[string]string {
	var page lookups.Page
	as.Call(t, http.MethodGet, "/lookups/"+name+"/rows", nil).Want(t, http.StatusOK).Decode(t, &page)
	return page.Rows
}

// counts groups the lines of the table logs by a field.
func counts(t apptest.T, as apptest.Client, field string, parameters ...string) map[string]float64 {
	var answer struct {
		Groups []struct {
			By     map[string]any
			Values []float64
		}
	}
	as.Get(t, "logs", "aggregate", append(parameters, "by", field)...).Want(t, http.StatusOK).Decode(t, &answer)
	found := map[string]float64{}
	for _, group := range answer.Groups {
		found[fmt.Sprint(group.By[field])] = group.Values[0]
	}
	return found
}

func withHosts(t testing.TB) *apptest.Bay {
	bay := apptest.New(t)
	bay.Admin.CreateTable(t, "logs", nil)
	bay.Admin.Ingest(t, "logs", `{"host":"a","peer":"b","order":7}`, `{"host":"a","order":"7"}`, `{"host":"b"}`, `{"host":"c","peer":"a"}`)
	create(t, bay.Admin, lookups.Settings{Name: "hosts", Key: "host"})
	write(t, bay.Admin, "hosts", "host,owner,cost\na,ops,2\nb,it's,5\n7,seven,\n")
	return bay
}

func TestLinesAreGroupedAndFoundByALookupTable(t *testing.T) {
	bay := withHosts(t)
	create(t, bay.Admin, lookups.Settings{Name: "same_keys", Key: "host"})
	write(t, bay.Admin, "same_keys", "host,owner\na,x")
	write(t, bay.Admin, "same_keys", "host,owner\nb,x")
	assert.Equal(t, map[string]float64{"x": 3, "<nil>": 1}, counts(t, bay.Admin, "lookup.same_keys.owner"))
	assert.Equal(t, map[string]float64{"ops": 2, "it's": 1, "<nil>": 1}, counts(t, bay.Admin, "lookup.hosts.owner"))
	assert.Equal(t, map[string]float64{"ops": 1, "it's": 1, "<nil>": 2}, counts(t, bay.Admin, "lookup.hosts.owner@peer"))
	assert.Equal(t, map[string]float64{"seven": 2, "<nil>": 2}, counts(t, bay.Admin, "lookup.hosts.Owner@order"))
	assert.Equal(t, map[string]float64{"a": 4, "b": 5, "c": 0}, counts(t, bay.Admin, "host", "metric", "sum(lookup.hosts.cost)"))
	for query, want := range map[string]int{"lookup.hosts.owner=ops": 2, "NOT lookup.hosts.owner:ops": 2, "lookup.hosts.host:*": 3, "lookup.hosts.cost>2": 1} {
		page := bay.Admin.Search(t, "logs", query)
		assert.Len(t, page.Rows, want, query)
		assert.Empty(t, page.Warnings, query)
	}
	assert.NotEmpty(t, bay.Admin.Search(t, "logs", "lookup.hosts.ownr:ops").Warnings)
}

func TestEachUpdateShowsInTheNextAnswer(t *testing.T) {
	bay := withHosts(t)
	fixed := []string{"from", "2020-01-01T00:00:00Z", "to", "2100-01-01T00:00:00Z"}
	want := func(groups map[string]float64) {
		t.Helper()
		for range 2 {
			assert.Equal(t, groups, counts(t, bay.Admin, "lookup.hosts.owner", fixed...))
			for _, span := range [][]string{fixed, nil} {
				assert.EqualValues(t, groups["ops"], bay.Admin.Search(t, "logs", "lookup.hosts.owner=ops", span...).Total)
			}
		}
	}
	want(map[string]float64{"ops": 2, "it's": 1, "<nil>": 1})
	write(t, bay.Admin, "hosts", `{"host":"b","owner":"ops"}`)
	want(map[string]float64{"ops": 3, "<nil>": 1})
	bay.Admin.Call(t, http.MethodDelete, "/lookups/hosts/rows?key=a", nil).Want(t, http.StatusNoContent)
	want(map[string]float64{"ops": 1, "<nil>": 3})
	bay.Restart(t)
	want(map[string]float64{"ops": 1, "<nil>": 3})
	bay.Admin.Call(t, http.MethodPatch, "/lookups/hosts", map[string]any{"field": "order"}).Want(t, http.StatusOK)
	want(map[string]float64{"seven": 2, "<nil>": 2})
	send(t, bay.Admin, "hosts/rows?replace=true", "host,owner\nb,ops").Want(t, http.StatusOK)
	want(map[string]float64{"<nil>": 4})
	write(t, bay.Admin, "hosts", "host,owner\n7,ops")
	want(map[string]float64{"ops": 2, "<nil>": 2})
	bay.Admin.Call(t, http.MethodDelete, "/lookups/hosts/rows?key=7", nil)
	bay.Admin.Call(t, http.MethodDelete, "/lookups/hosts/rows?key=b", nil)
	want(map[string]float64{"<nil>": 4})
	bay.Admin.Call(t, http.MethodDelete, "/lookups/hosts", nil).Want(t, http.StatusNoContent)
	want(map[string]float64{"<nil>": 4})
}

func TestTheNewestVersionWinsInAnyOrder(t *testing.T) {
	bay := apptest.New(t)
	updates := []string{
		`{"id":"a","v":1,"state":"new"}`, `{"id":"a","v":10,"state":"sent"}`, `{"id":"a","v":9,"state":"paid"}`, `{"id":"a","v":2,"_deleted":true}`,
		`{"id":"gone","v":1,"state":"new"}`, `{"id":"gone","v":2,"state":"paid"}`, `{"id":"gone","v":2,"_deleted":true}`,
		`{"id":"tie","v":5,"state":"x"}`, `{"id":"tie","v":5,"state":"y"}`,
		`{"id":"time","v":"2027-01-04T12:00:00+03:00","state":"early"}`, `{"id":"time","v":"2027-01-04T10:00:00Z","state":"late"}`,
		`{"id":1.0,"v":9007199254740993,"state":"odd"}`, `{"id":"1","v":9007199254740992,"state":"zeven"}`,
	}
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 12 {
		name := fmt.Sprint("orders", round)
		create(t, bay.Admin, lookups.Settings{Name: name, Key: "id", Version: "v"})
		random.Shuffle(len(updates), func(i, j int) { updates[i], updates[j] = updates[j], updates[i] })
		for rest := updates; len(rest) > 0; {
			size := min(1+random.IntN(round+1), len(rest))
			write(t, bay.Admin, name, strings.Join(rest[:size], "\n"))
			rest = rest[size:]
		}
		states := map[string]string{}
		for _, row := range rows(t, bay.Admin, name) {
			states[row["id"]] = row["state"]
		}
		assert.Equal(t, map[string]string{"a": "sent", "tie": "y", "time": "late", "1": "odd"}, states)
		assert.Equal(t, lookups.Outcome{Stale: len(updates), Rows: 4}, write(t, bay.Admin, name, strings.Join(updates, "\n")))
	}
}

func TestFilesAreReadAsPeopleSaveThem(t *testing.T) {
	bay := apptest.New(t)
	create(t, bay.Admin, lookups.Settings{Name: "hosts", Key: "Host"})
	for _, file := range []string{
		"host,owner\na,\"b, c\"\n",
		"\ufeffOur hosts;\r\n\r\nHOST; Owner;\r\na;b, c;\r\n;;\r\n",
		"owner\thost\nb, c\ta",
		`[{"host":"a","owner":"b, c","none":null}]`,
	} {
		send(t, bay.Admin, "hosts/rows?replace=true", file).Want(t, http.StatusOK)
		assert.Equal(t, []map[string]string{{"host": "a", "owner": "b, c"}}, rows(t, bay.Admin, "hosts"), file)
	}
	var wide []string
	for i := range lookups.MaxColumns + 1 {
		wide = append(wide, fmt.Sprintf(`{"host":"h%d","c%[1]d":1}`, i))
	}
	for file, cause := range map[string]string{
		"":                            "no rows",
		"name,owner\nx,y":             "no header with the key",
		"host,owner\nx,y\n,z":         "Line 3: the key column",
		"host,owner\nx,y,z":           "Line 2: the value",
		"host,owner\nx,\"y":           "Line 2: A quoted cell",
		"host,owner\nx,Jos\xe9\n":     "UTF-8",
		"host,o,O\nx,y,z":             "two columns",
		`{"host":"x"} {"host"`:        "Row 2 is not valid JSON",
		`[1]`:                         "not a JSON object",
		strings.Join(wide, "\n"):      "64 columns",
		`{"host":"x","_deleted":"?"}`: "true or false",
	} {
		answer := send(t, bay.Admin, "hosts/rows?replace=true", file)
		assert.Contains(t, []int{http.StatusBadRequest, http.StatusRequestEntityTooLarge}, answer.Status, file)
		assert.Contains(t, answer.Body, cause)
	}
	assert.Len(t, rows(t, bay.Admin, "hosts"), 1)
}

func TestALookupTableGivesNoMoreThanItsReaderMaySee(t *testing.T) {
	bay := withHosts(t)
	bay.Admin.Call(t, http.MethodPost, "/teams", map[string]any{"name": "guests"}).Want(t, http.StatusCreated)
	guest := bay.Member(t, "guest@example.com", "guests", "editor")
	share := func(terms map[string]any) {
		assert.Less(t, bay.Admin.Call(t, http.MethodPut, "/tables/logs/grants/guests", terms).Status, 300)
	}
	share(map[string]any{"hidden_fields": []string{"peer"}})
	assert.Equal(t, map[string]float64{"<nil>": 4}, counts(t, guest, "lookup.hosts.owner"), "another team's table")

	guest.Call(t, http.MethodPost, "/teams/guests/lookups", lookups.Settings{Name: "mine", Key: "host"}).Want(t, http.StatusCreated)
	write(t, guest, "mine", "host,ok\na,yes\nb,yes")
	assert.Equal(t, map[string]float64{"yes": 3, "<nil>": 1}, counts(t, guest, "lookup.mine.ok"))
	assert.Equal(t, map[string]float64{"<nil>": 4}, counts(t, guest, "lookup.mine.ok@peer"), "a hidden key")

	share(map[string]any{"filter": "host=c OR lookup.mine.ok=yes"})
	assert.Equal(t, map[string]float64{"c": 1}, counts(t, guest, "host"), "a share's filter knows no lookup table")
}

// BenchmarkFullTable groups by a table of MaxRows, after a change to one row and without one.
func BenchmarkFullTable(b *testing.B) {
	bay := withHosts(b)
	var file strings.Builder
	for i := range lookups.MaxRows - 3 {
		fmt.Fprintf(&file, "host-%d,team-%d\n", i, i%50)
	}
	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			write(b, bay.Admin, "hosts", "host,owner\n"+strings.ReplaceAll(file.String(), "team", fmt.Sprint(rand.Int())))
		}
	})
	b.Run("update and group", func(b *testing.B) {
		for b.Loop() {
			write(b, bay.Admin, "hosts", fmt.Sprint("host,owner\na,", rand.Int()))
			counts(b, bay.Admin, "lookup.hosts.owner")
		}
	})
}
