package e2e_test

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/web"
)

// probe is one way to call a route. In its path and body, :table, :team, :email and :token
// stand for another team's. The outsider's own table and team are both called own.
type probe struct {
	// path defaults to the route's.
	path, query, body string
	// takesName marks the one difference that is allowed: a name is taken, or it is free.
	takesName bool
}

func probesByRoute() map[string][]probe {
	plain := []probe{{}}
	const login, user = `{"email":":email","password":"a guess"}`, `{"email":":email","password":"a long password"}`
	probes := map[string][]probe{
		"GET /healthz": plain, "GET /readyz": plain, "GET /metrics": plain, "GET /static/*": plain,

		"POST /api/v1/setup":                         {{body: user}},
		"POST /api/v1/login":                         {{body: login}},
		"POST /api/v1/logout":                        plain,
		"GET /api/v1/me":                             plain,
		"GET /api/v1/users":                          plain,
		"POST /api/v1/users":                         {{body: user}},
		"GET /api/v1/teams":                          plain,
		"POST /api/v1/teams":                         {{body: `{"name":"founded"}`}},
		"GET /api/v1/teams/:team":                    plain,
		"PUT /api/v1/teams/:team/members/:email":     {{body: `{"role":"viewer"}`}, {path: api + "/teams/:team/members/outsider@example.com", body: `{"role":"owner"}`}},
		"DELETE /api/v1/teams/:team/members/:email":  {{}, {path: api + "/teams/own/members/:email"}},
		"POST /api/v1/table-preview":                 {{body: `{"name":":table","team":"own"}`}, {body: `{"name":":table","team":":team"}`}},
		"GET /api/v1/tables":                         plain,
		"POST /api/v1/tables":                        {{body: `{"name":":table","team":"own"}`, takesName: true}, {body: `{"name":":table","team":":team"}`}},
		"GET /api/v1/tables/:table":                  plain,
		"PATCH /api/v1/tables/:table":                {{body: `{"retention_days":1}`}, {body: `{"team":"own"}`}, {body: `{"retention_days":-1}`}, {path: api + "/tables/own", body: `{"team":":team"}`}},
		"DELETE /api/v1/tables/:table":               plain,
		"GET /api/v1/tables/:table/tokens":           plain,
		"POST /api/v1/tables/:table/tokens":          {{body: `{"name":"mine"}`}, {body: `{}`}},
		"DELETE /api/v1/tables/:table/tokens/:token": {{}, {path: api + "/tables/own/tokens/:token"}},
		"POST /api/v1/tables/:table/ingest":          {{body: "a line"}, {}, {query: "tz=nowhere", body: "a line"}, {path: api + "/tables/own/ingest", query: "table=:table", body: "a line"}},
		"POST /api/v1/tables/:table/samples":         plain,
		"GET /api/v1/trace":                          {{query: "id=a+line"}, {query: "id=a+line&table=:table"}},
		"GET /api/v1/saved-searches":                 plain, "POST /api/v1/saved-searches": plain,
		"PATCH /api/v1/saved-searches/:search": plain, "DELETE /api/v1/saved-searches/:search": plain,

		"GET /setup": plain, "GET /login": plain, "POST /logout": plain, "GET /": plain, "POST /samples": plain,
		"GET /tables": plain, "GET /teams": plain, "GET /users": plain,
		"POST /setup":                {{body: "email=:email&password=a+long+password"}},
		"POST /login":                {{body: "email=:email&password=a+guess"}},
		"GET /new-table":             {{query: "team=:team"}},
		"POST /new-table":            {{body: "name=:table&team=own&preview=1"}, {body: "name=:table&team=:team"}, {body: "name=:table&team=own", takesName: true}},
		"GET /tables/:table":         {{}, {path: "/tables/own"}},
		"GET /tables/:table/context": {{query: "id=1"}}, "GET /trace": {{query: "id=a+line"}},
		"GET /saved-searches": plain, "POST /saved-searches": plain, "POST /saved-searches/:search/delete": plain,
		"POST /tables/:table/upload":               {{body: uploadForm("a.log", "a line", "retention_days", "0")}},
		"POST /tables/:table/samples":              plain,
		"POST /tables/:table/tokens":               {{body: "name=mine"}, {}},
		"POST /tables/:table/tokens/:token/revoke": {{}, {path: "/tables/own/tokens/:token/revoke"}},
		"POST /tables/:table/retention":            {{body: "retention_days=1"}, {body: "retention_days=1&confirmed=1"}, {body: "retention_days=x"}},
		"POST /tables/:table/delete":               {{body: "confirm=:table"}, {}},
		"POST /teams":                              {{body: "name=founded2"}},
		"GET /teams/:team":                         plain,
		"POST /teams/:team/members":                {{body: "email=outsider@example.com&role=owner"}},
		"POST /teams/:team/members/:email/remove":  plain,
		"POST /users":                              {{body: "email=:email&password=a+long+password"}},
	}
	for call, queries := range map[string][]string{
		api + "/search": {"", "q=(", "q=marke_field:x"}, api + "/aggregate": {"by=domain"}, api + "/series": {"by=domain"}, api + "/values": {"field=domain"},
		api + "/fields": {""}, api + "/facets": {""}, api + "/complete": {"q=mar", "q=domain="}, api + "/hints": {"q=marke_field:x"},
		api + "/context": {"id=1"}, api + "/patterns": {""}, api + "/changes": {"spike_from=now-1m"}, api + "/export": {"", "format=csv"},
		api + "/tail": {"last=-1"}, "/tail": {"last=-1"}, // a tail that began would never end
		"/search": {"", "q=(", "line=1&at=2027-01-04T10:00:00Z", "fragment=true&part=domains", "fragment=true&part=rows", "part=fields", "part=hints", "part=patterns"},
	} {
		prefix, name := path.Split(call)
		one, several := "GET "+prefix+"tables/:table/"+name, "GET "+call
		for _, query := range queries {
			probes[one] = append(probes[one], probe{query: query}, probe{path: prefix + "tables/own/" + name, query: query})
			probes[several] = append(probes[several], probe{query: query + "&table=own&table=:table"}, probe{query: query + "&table=*"})
		}
	}
	return probes
}

func TestEveryRouteHasProbes(t *testing.T) {
	var routes []string
	for _, route := range web.Routes() {
		routes = append(routes, route.Method+" "+route.Path)
	}
	assert.ElementsMatch(t, routes, slices.Collect(maps.Keys(probesByRoute())), "say in probesByRoute how a stranger would try a new route")
}

func TestAStrangerLearnsNothingOfATable(t *testing.T) {
	admin := startServer(t)
	// All that belongs to the other team has "marked" in it.
	admin.must("POST", "/teams", `{"name":"marked_team"}`)
	keeper := admin.addMember("marked@example.com", "marked_team", "owner")
	keeper.must("POST", "/tables", `{"name":"marked_table","team":"marked_team","columns":[{"name":"marked_column","type":"int"}]}`)
	sender, tokenID := keeper.addToken("marked_table", `{"name":"marked_token","domain":"marked_domain"}`)
	sender.must("POST", "/tables/marked_table/ingest", `{"msg":"marked line","host":"marked_host","marked_field":"marked value"}`)
	present := map[string]string{":table": "marked_table", ":team": "marked_team", ":email": "marked@example.com", ":token": tokenID}
	absent := map[string]string{":table": "absent_table", ":team": "absent_team", ":email": "absent@example.com", ":token": "absent_token"}

	state := func() []any {
		table := keeper.must("GET", "/tables/marked_table", "")
		delete(table, "size") // the engine may merge parts meanwhile
		return []any{
			table, keeper.must("GET", "/tables/marked_table/tokens", ""), keeper.must("GET", "/teams/marked_team", ""),
			keeper.must("GET", "/tables/marked_table/search", "")["rows"], len(keeper.must("GET", "/tables", "")["tables"].([]any)),
			admin.must("GET", "/users", ""),
		}
	}
	admin.addTable("own", "own")
	outsider := admin.addMember("outsider@example.com", "own", "owner")
	ownToken, _ := outsider.addToken("own", `{"name":"own"}`)
	ownToken.must("POST", "/tables/own/ingest", "a line")
	before := state()
	require.Contains(t, fmt.Sprint(before), "marked value")

	for name, caller := range map[string]client{"another team's owner": outsider, "nobody": admin.nobody(), "an ingest token": ownToken} {
		for _, route := range web.Routes() {
			for _, p := range probesByRoute()[route.Method+" "+route.Path] {
				what := fmt.Sprintf("%s %s %+v as %s", route.Method, route.Path, p, name)
				got, namesAny := p.send(caller, route, present)
				assert.Less(t, got.status, 500, what)
				assert.NotContains(t, got.body, "marked", what)
				assert.NotContains(t, got.body, tokenID, what)
				switch {
				case p.takesName && caller.email != "":
					assert.Equal(t, 409, got.status, what)
					assert.Contains(t, got.body, "taken", what)
				case namesAny:
					want, _ := p.send(caller, route, absent)
					assert.Equal(t, want, got, what)
				case strings.HasSuffix(route.Path, "/logout") && caller.email != "":
					caller = caller.signedInAs(caller.email)
				}
			}
		}
	}
	assert.Equal(t, before, state())
}

// send returns all that the caller sees, with the names that they sent themselves turned back into placeholders.
func (p probe) send(caller client, route web.Route, names map[string]string) (seen answer, namesAny bool) {
	path := route.Path
	if p.path != "" {
		path = p.path
	}
	path += "?" + p.query
	var fill, blank []string
	for placeholder, name := range names {
		if strings.Contains(path+p.body, placeholder) {
			fill = append(fill, placeholder, name)
			blank = append(blank, name, placeholder)
		}
	}
	filler, headers := strings.NewReplacer(fill...), []string{}
	if strings.HasSuffix(route.Path, "/upload") {
		headers = []string{"Content-Type", uploadType}
	}
	got := caller.call(route.Method, filler.Replace(path), filler.Replace(p.body), headers...)

	got.header.Del("Date")
	got.header.Del("Content-Length")
	text := strings.NewReplacer(blank...).Replace(fmt.Sprint(got.header, got.body))
	// The line that an outsider sends to their own table has its own time.
	return answer{status: got.status, body: regexp.MustCompile(`"(old|new)est":"[^"]*"`).ReplaceAllString(text, "")}, len(fill) > 0
}
