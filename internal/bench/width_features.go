package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

const tablePage = "/tables/" + tableName

// features are those that --features asks for. The ones that write come after those that read.
func (r *run) features() []feature {
	word := shapeNamed(r.data.Shape).commonWord
	both := func(name, page, api string) feature {
		return feature{name: name, page: get(page), api: get("/api/v1" + api), renders: true}
	}
	explore := func(name, part, call, query string) feature {
		query = "q=" + url.QueryEscape(query)
		return feature{name: name, page: overDay(searchPagePath, "fragment=true&part="+part+"&"+query), api: overDay(tablePath+"/"+call, query), renders: true}
	}
	search := func(name, query string) feature {
		asked := "q=" + url.QueryEscape(query)
		return feature{name, overDay(searchPagePath, asked), overDay(tablePath+"/search", asked), reading("search", query), true}
	}
	all := []feature{
		{name: "sign-in", page: signInByForm, api: signInByAPI},
		both("list of tables", "/tables", "/tables"),
		both("list of teams", "/teams", "/teams"),
		both("list of users", "/users", "/users"),
		both("list of alert rules", "/alerts/rules", "/alerts"),
		both("audit log", "/audit", "/audit"),
		{name: "the table's page", page: get(tablePage), api: get(tablePath)},
		both("the table's usage", tablePage+"/usage", tablePage+"/usage"),
		search("search", ""),
		search("search for a word", word),
		explore("side bar", "fields", "facets", ""),
		explore("side bar of a word", "fields", "facets", word),
		{name: "completion of a name", api: overDay(tablePath+"/complete", "q=ho")},
		{name: "completion of a value", api: overDay(tablePath+"/complete", "q=level%3Derror+host%3D")},
		{name: "completion of a value that no line has", api: overDay(tablePath+"/complete", "q=host%3Dnowhere")},
		{name: "context", page: around(tablePage + "/context"), api: around(tablePath + "/context")},
		explore("patterns", "patterns", "patterns", ""),
		explore("patterns of errors", "patterns", "patterns", "level=error"),
		explore("what changed", "changes", "changes", ""),
		explore("hints for a word", "hints", "hints", word),
		explore("hints for a word that no line has", "hints", "hints", "nowhere"),
		{name: "export of an hour as JSON Lines", api: export("ndjson", false), cli: export("ndjson", true)},
		{name: "export of an hour as CSV", api: export("csv", false), cli: export("csv", true)},
		{name: "backtest of an alert rule", api: backtest},
		{name: "first evaluation of a rule over an hour", api: evaluation},
		{name: "from sending a line to seeing it in a tail", page: tail(tablePage + "/tail"), api: tail(tablePath + "/tail"), cli: tailByCommand},
		{name: "ingest of 1 line", api: ingest(1), cli: send(1)},
		{name: "ingest of 100 lines", api: ingest(100), cli: send(100)},
		{name: "upload of 1,000 lines", page: upload(fewLines), api: ingest(fewLines), cli: send(fewLines)},
		{name: "start-up, until signed in", cli: restart},
	}
	return slices.DeleteFunc(all, func(f feature) bool { return !strings.Contains(f.name, r.Features) })
}

func get(path string) way {
	return func(ctx context.Context, s subject, _ int) (took, error) { return s.get(ctx, path, nil) }
}

func (s subject) get(ctx context.Context, path string, query url.Values) (took, error) {
	var answer []byte
	t, err := timed(func() (err error) {
		answer, err = s.do(ctx, request{method: http.MethodGet, path: path, token: s.session, query: query})
		return err
	})
	var reply struct {
		Stats struct {
			ElapsedMS float64 `json:"elapsed_ms"`
			Cached    bool
		}
	}
	if json.Unmarshal(answer, &reply) == nil && reply.Stats.Cached {
		return t, fmt.Errorf("%w: Logbay's answer was cached", errVoid)
	}
	t.queries = time.Duration(reply.Stats.ElapsedMS * float64(time.Millisecond))
	return t, err
}

func overDay(path, parameters string) way {
	return func(ctx context.Context, s subject, round int) (took, error) {
		query, err := url.ParseQuery(parameters)
		if err != nil {
			return took{}, err
		}
		maps.Copy(query, s.data.question(class{}, day, round).parameters())
		return s.get(ctx, path, query)
	}
}

// around asks for the context of a line, in each round from another hour.
func around(path string) way {
	return func(ctx context.Context, s subject, round int) (took, error) {
		end := s.data.End.Add(-time.Duration(round) * time.Hour)
		query := window{end.Add(-time.Hour), end}.parameters()
		query.Set("limit", "1")
		var reply struct {
			Rows []struct {
				ID string `json:"_id"`
			}
		}
		if _, err := s.decode(ctx, request{method: http.MethodGet, path: tablePath + "/search", token: s.session, query: query}, &reply); err != nil {
			return took{}, err
		}
		if len(reply.Rows) == 0 {
			return took{}, fmt.Errorf("%w: Logbay has no line in the hour before %s", errVoid, end)
		}
		return s.get(ctx, path, url.Values{"id": {reply.Rows[0].ID}, "cache": {"false"}})
	}
}

func signInByAPI(ctx context.Context, s subject, _ int) (took, error) {
	return timed(func() error { return s.signIn(ctx, adminEmail, s.data.Password) })
}

func signInByForm(ctx context.Context, s subject, _ int) (took, error) {
	form := url.Values{"email": {adminEmail}, "password": {s.data.Password}}.Encode()
	return timed(func() error {
		_, err := s.do(ctx, request{method: http.MethodPost, path: "/login", contentType: "application/x-www-form-urlencoded", body: strings.NewReader(form), redirects: true})
		return err
	})
}

func restart(ctx context.Context, s subject, _ int) (took, error) {
	s.stop()
	return timed(func() error {
		again, err := startLogbay(ctx, s.executable, s.data)
		if err == nil {
			*s.server, s.session = *again.server, again.session
		}
		return err
	})
}
