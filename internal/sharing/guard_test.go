package sharing_test

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/search"
)

//nolint:gochecknoglobals // flags must exist before the tests start
var (
	seed    = flag.Uint64("seed", 1, "chooses the lines and the searches")
	queries = flag.Int("queries", 2, "how many searches to generate for each set of grants")
)

// The twin has a name of the same length, so that pages differ in nothing else.
const wholeTable = "shop0"

// twins are a reader of the whole table, and the owner of a table that holds only what the reader may see.
type twins struct {
	reader, owner apptest.Client
	// guest reads the twin under a grant that hides nothing in it. It stands in for the owner where
	// a restricted reader is meant to get another answer, since they are not told how fields are stored.
	guest apptest.Client
	twin  string
}

// send puts the lines in every kind of storage: maps, maps that are later promoted, promoted columns, and declared ones.
func send(t *testing.T, admin apptest.Client, table string, lines []line, shown func(line) line, declared []object) {
	admin.CreateTable(t, table, object{"retention_days": 0})
	for i, part := range [][]line{lines[:100], lines[100:400], lines[400:500], lines[500:]} {
		if i == 3 && declared != nil {
			admin.Call(t, http.MethodPatch, "/tables/"+table, object{"columns": declared, "order_by": []string{"domain"}, "indexes": []object{
				{"column": "user.email", "type": "tokenbf"}, {"column": "host", "type": "text"}, {"column": "salary", "type": "minmax"},
			}}).Want(t, http.StatusOK)
		}
		var texts []string
		for _, l := range part {
			if l = shown(l); l != nil {
				texts = append(texts, l.String())
			}
		}
		if len(texts) > 0 {
			admin.Ingest(t, table, texts...)
		}
	}
}

func TestAReaderGetsWhatAnOwnerOfOnlyTheVisibleLinesGets(t *testing.T) {
	bay, random := apptest.New(t), rand.New(rand.NewPCG(*seed, 0))
	lines := makeLines(random)
	send(t, bay.Admin, wholeTable, lines, func(l line) line { return l }, []object{
		{"name": "user.email", "type": "string"}, {"name": "salary", "type": "int"}, {"name": "error", "type": "string"}, {"name": "tenant", "type": "label"},
	})
	require.Contains(t, bay.Admin.Get(t, wholeTable, "fields").Body, `{"name":"user.plan","types":["string"],"storage":"promoted"}`)

	// One person in three teams can hold three grants.
	reader, guest := outsider(t, bay, "team0", "viewer"), outsider(t, bay, "guests", "viewer")
	for _, team := range []string{"team1", "team2"} {
		bay.Admin.Call(t, http.MethodPost, "/teams", object{"name": team}).Want(t, http.StatusCreated)
		bay.Admin.Call(t, http.MethodPut, "/teams/"+team+"/members/team0@example.com", object{"role": "viewer"}).Want(t, http.StatusOK)
	}
	bay.Admin.CreateTable(t, "other", object{"retention_days": 0})
	bay.Admin.Ingest(t, "other", line{"timestamp": "2020-03-01T10:40:01Z", "message": "ada", "salary": 5000, "trace_id": "4bf92f3577b34d01"}.String())
	share(t, bay.Admin, "other", "team0", object{})
	share(t, bay.Admin, "other", "guests", object{})

	for i, s := range scenarios() {
		t.Run(s.name, func(t *testing.T) {
			w := twins{reader: reader, owner: bay.Admin, guest: guest, twin: fmt.Sprint("shop", i+1)}
			send(t, bay.Admin, w.twin, lines, func(l line) line { return visible(l, s.grants) }, nil)
			for g, each := range s.grants {
				share(t, bay.Admin, wholeTable, fmt.Sprint("team", g), each.terms)
			}
			share(t, bay.Admin, w.twin, "guests", object{"hidden_fields": hiddenCore(t, w)})

			var searches []string
			for range *queries {
				searches = append(searches, makeQuery(random))
			}
			t.Run("searches", func(t *testing.T) { w.compareSearches(t, s.terms, searches) })
			t.Run("summaries", w.compareSummaries)
			t.Run("help", w.compareHelp)
			t.Run("single lines", w.compareLines)
			t.Run("tail", w.compareTails)
			t.Run("pages", w.comparePages)
			t.Run("view as", func(t *testing.T) {
				path := "/api/v1/tables/" + wholeTable + "/export?" + worldRange
				assert.Equal(t, w.get(t, reader, wholeTable, path), w.get(t, bay.Admin, wholeTable, path+"&view_as=team0@example.com"))
			})
		})
	}
}

// hiddenCore names the core columns that the twin has no value in, and one field that does not exist.
func hiddenCore(t *testing.T, w twins) []string {
	return append(slices.DeleteFunc([]string{"domain", "level", "host", "message"}, func(column string) bool {
		return w.owner.Search(t, w.twin, column+":*", "limit", "1").Total > 0
	}), "nothing")
}

// get gives an answer without what must differ: the table's name, ids, cursors and costs.
func (twins) get(t *testing.T, as apptest.Client, table, path string) string {
	t.Helper()
	answer := page(t, as, http.MethodGet, strings.ReplaceAll(path, "TABLE", table), nil)
	// Around main lie the reader's name and, in the picker, their list of tables.
	body := regexp.MustCompile(`(?s)<header class="topbar">.*?</header>|<details id="table-picker".*?</details>|data-user="[^"]+"`).ReplaceAllString(answer.Body, "")
	return fmt.Sprint(answer.Status, " ", answer.Header.Values(search.WarningHeader), steady(body, table))
}

// page sends a request, with a form if there is one, to a path that need not lie in the API.
func page(t *testing.T, as apptest.Client, method, path string, form url.Values) apptest.Answer {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, as.URL+path, strings.NewReader(form.Encode()))
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+as.Token)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return apptest.Answer{Status: response.StatusCode, Header: response.Header, Body: string(body)}
}

func steady(answer, table string) string {
	varying := regexp.MustCompile(`\b1\d{18}\b|"stats":\{[^}]*\}|"next_cursor":"[^"]+"|cursor=[\w-]+|[\d.]+ m?s\b|\d+-1\d{18}`)
	return varying.ReplaceAllString(strings.ReplaceAll(answer, table, "TABLE"), "…")
}

// same compares the reader's answer to a call of the API with another's on the twin. Parameters are names and values in turn.
func (w twins) same(t *testing.T, other apptest.Client, call string, parameters ...string) string {
	t.Helper()
	values := url.Values{}
	for i := 0; i < len(parameters); i += 2 {
		values.Add(parameters[i], parameters[i+1])
	}
	if !strings.HasPrefix(call, "/") {
		call = "/api/v1/tables/TABLE/" + call
	}
	path := call + "?" + values.Encode()
	if !values.Has("from") {
		path += "&" + worldRange
	}
	want, got := w.get(t, other, w.twin, path), w.get(t, w.reader, wholeTable, path)
	require.True(t, strings.HasPrefix(want, "200"), "%s: %s", path, want)
	if want != got {
		t.Errorf("%s\n%s", path, firstDifference(want, got))
	}
	return got
}

func firstDifference(want, got string) string {
	at := 0
	for at < min(len(want), len(got)) && want[at] == got[at] {
		at++
	}
	return fmt.Sprintf("the twin:   %.400s\nthe reader: %.400s", want[max(0, at-150):], got[max(0, at-150):])
}

func (w twins) compareSearches(t *testing.T, terms, searches []string) {
	w.same(t, w.owner, "search", "limit", "1000")
	w.same(t, w.owner, "search", "domain", "audit", "domain", "pay", "order", "asc")
	w.same(t, w.owner, "/api/v1/search", "table", "TABLE", "table", "other", "q", "ada OR salary:5000")
	w.same(t, w.owner, "export", "format", "csv")
	w.same(t, w.owner, "export", "q", "NOT ada")
	for _, term := range terms { // one statement each, and as good as a list of the lines
		w.same(t, w.guest, "aggregate", "q", term, "metric", "count", "metric", "sum(n)")
	}
	for _, text := range searches {
		w.same(t, w.guest, "search", "q", text, "limit", "3")
	}
	assert.Zero(t, w.reader.Search(t, wholeTable, "ada").Stats.RowsRead, "the cost would tell what the indexes know")
	numbers := func(as apptest.Client, table string) (numbers []any) {
		for _, row := range as.AllRows(t, table, "", "limit", "200") {
			numbers = append(numbers, row["n"])
		}
		return numbers
	}
	assert.Equal(t, numbers(w.owner, w.twin), numbers(w.reader, wholeTable))
}

func (w twins) compareSummaries(t *testing.T) {
	for _, field := range []string{"domain", "host", "user.email", "salary"} {
		w.same(t, w.guest, "values", "field", field)
		w.same(t, w.guest, "aggregate", "by", field, "metric", "count", "metric", "uniq("+field+")", "metric", "max(salary)", "metric", "p50(status)")
	}
	for _, field := range []string{"level", "salary"} {
		w.same(t, w.guest, "series", "by", field, "interval", "30m", "limit", "2")
		w.same(t, w.guest, "facets", "field", field)
	}
	w.same(t, w.owner, "/api/v1/aggregate", "table", "TABLE", "table", "other", "by", "_table", "by", "salary", "metric", "count", "metric", "max(salary)")
	w.same(t, w.guest, "values", "field", "user.email", "prefix", "a")
	w.same(t, w.guest, "fields")
	w.same(t, w.owner, "facets")
	w.same(t, w.owner, "facets", "find", "sal")
	w.same(t, w.owner, "patterns")
	w.same(t, w.owner, "patterns", "from", "2020-03-01T10:30:00Z", "to", "2020-03-01T11:00:00Z")
	w.same(t, w.owner, "changes")
	assert.Contains(t, w.same(t, w.owner, "changes", "spike_from", "2020-03-01T10:41:00Z", "spike_to", "2020-03-01T10:47:00Z"), `"pace":`)
}

func (w twins) compareHelp(t *testing.T) {
	for _, typed := range []string{"", "sal", "salary", "only", "user.email:", "host:v", "tags:"} {
		w.same(t, w.guest, "complete", "q", typed)
	}
	for _, text := range []string{"opensesame", "salry>0"} {
		w.same(t, w.guest, "hints", "q", text)
	}
	w.same(t, w.owner, "hints", "domain", "none")
	w.same(t, w.owner, "hints", "from", "2020-03-01T08:00:00Z", "to", "2020-03-01T09:00:00Z")
	w.same(t, w.owner, "/api/v1/trace", "id", "4bf92f3577b34d01", "table", "TABLE", "table", "other")
	w.same(t, w.owner, "/api/v1/trace", "id", "4bf92f3577b34d02", "table", "TABLE", "from", "")
}

func (w twins) compareLines(t *testing.T) {
	idIn := func(as apptest.Client, table, query string) string {
		return fmt.Sprint(as.Search(t, table, query, "limit", "1").Rows[0]["_id"])
	}
	mine, theirs := idIn(w.reader, wholeTable, "n<600"), idIn(w.owner, w.twin, "n<600")
	for _, path := range []string{
		"/api/v1/tables/TABLE/context?id=", "/api/v1/tables/TABLE/context?by=salary&by=user.email&filter=NOT+ada&id=",
		"/tables/TABLE/context?id=", "/tables/TABLE/search?line=", "/tables/TABLE/search?part=json&line=",
	} {
		if want, got := w.get(t, w.guest, w.twin, path+theirs), w.get(t, w.reader, wholeTable, path+mine); want != got || !strings.HasPrefix(got, "200") {
			t.Errorf("%s\n%s", path, firstDifference(want, got))
		}
	}
	seen := w.reader.AllRows(t, wholeTable, "", "limit", "1000")
	for _, row := range w.owner.AllRows(t, wholeTable, "", "limit", "1000") {
		if !slices.ContainsFunc(seen, func(other object) bool { return other["_id"] == row["_id"] }) {
			hidden := w.reader.Get(t, wholeTable, "context", "id", fmt.Sprint(row["_id"])).Want(t, http.StatusNotFound)
			assert.Equal(t, w.reader.Get(t, wholeTable, "context", "id", "1").Body, hidden.Body)
			break
		}
	}
}

func (w twins) compareTails(t *testing.T) {
	const text = "NOT ada NOT salary>4000"
	path := "/tail?arrived_from=now-1h&q=" + url.QueryEscape(text)
	theirs, mine := w.owner.Open(t, "/tables/"+w.twin+path, ""), w.reader.Open(t, "/tables/"+wholeTable+path, "")
	defer theirs.Close()
	defer mine.Close()
	var want, got strings.Builder
	for range w.owner.Search(t, w.twin, text).Total {
		want.WriteString(theirs.Next(t).Data)
		got.WriteString(mine.Next(t).Data)
	}
	require.NotEmpty(t, want.String())
	if want, got := steady(want.String(), w.twin), steady(got.String(), wholeTable); want != got {
		t.Error(firstDifference(want, got))
	}
}

func (w twins) comparePages(t *testing.T) {
	const path = "/tables/TABLE/search"
	w.same(t, w.guest, path, "q", "ada OR salary>0 OR declined", "column", "salary", "column", "user.email", "column", "host", "limit", "20")
	w.same(t, w.guest, path, "from", "2020-03-01T08:00:00Z", "to", "2020-03-01T09:00:00Z", "part", "hints")
	w.same(t, w.guest, path, "part", "field", "field", "salary", "fragment", "true")
	for _, part := range []string{"domains", "fields", "patterns", "changes", "aggregate"} {
		w.same(t, w.guest, path, "part", part, "by", "user.plan", "fragment", "true")
	}
	w.same(t, w.guest, "/tables/TABLE")
}
