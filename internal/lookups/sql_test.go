package lookups_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/lookups"
)

const joinOwners = "SELECT h.owner, count() FROM logs l LEFT JOIN lookup.hosts h ON l.host = h.host GROUP BY h.owner ORDER BY h.owner"

func ask(t *testing.T, as apptest.Client, sql string) apptest.Answer {
	return as.Call(t, http.MethodPost, "/sql", map[string]any{"sql": sql, "from": "0", "to": "4000000000"})
}

func selected(t *testing.T, as apptest.Client, sql string) string {
	return gjson.Get(ask(t, as, sql).Want(t, http.StatusOK).Body, "rows").Raw
}

func TestALookupTableIsJoinedInSQLAsItIsNow(t *testing.T) {
	bay := withHosts(t)
	const searched = "SELECT count() FROM logs WHERE search('lookup.hosts.owner=ops')"
	assert.JSONEq(t, `[["it's",1],["ops",2],[null,1]]`, selected(t, bay.Admin, joinOwners))
	assert.JSONEq(t, `[[2]]`, selected(t, bay.Admin, searched))
	write(t, bay.Admin, "hosts", "host,owner\nb,ops")
	assert.JSONEq(t, `[["ops",3],[null,1]]`, selected(t, bay.Admin, joinOwners))
	assert.JSONEq(t, `[[3]]`, selected(t, bay.Admin, searched))
}

func TestSQLReadsOnlyTheLookupTableThatItsReaderMay(t *testing.T) {
	bay := withHosts(t)
	create(t, bay.Admin, lookups.Settings{Name: "odd", Key: "lookup"})
	assert.JSONEq(t, `[]`, selected(t, bay.Admin, "SELECT * FROM lookup.odd"))
	write(t, bay.Admin, "odd", "lookup,key,deleted,cells\n1,k,yes,c") // the engine's copy has columns of these names
	assert.JSONEq(t, `[["1","k","yes","c"]]`, selected(t, bay.Admin, "SELECT lookup, key, deleted, cells FROM lookup.odd"))

	bay.Admin.Call(t, http.MethodPost, "/teams", map[string]any{"name": "guests"}).Want(t, http.StatusCreated)
	guest := bay.Member(t, "guest@example.com", "guests", "owner")
	assert.Less(t, bay.Admin.Call(t, http.MethodPut, "/tables/logs/grants/guests", map[string]any{}).Status, http.StatusMultipleChoices)
	assert.JSONEq(t, `[[4]]`, selected(t, guest, "SELECT count() FROM logs"))
	unknown := ask(t, guest, "SELECT * FROM lookup.other")
	for _, sql := range []string{joinOwners, "SELECT * FROM lookup.hosts"} {
		refused := ask(t, guest, sql).Want(t, unknown.Status)
		assert.Equal(t, gjson.Get(unknown.Body, "detail").Str, strings.ReplaceAll(gjson.Get(refused.Body, "detail").Str, "hosts", "other"))
	}
	assert.Contains(t, unknown.Body, "no table")
}
