package apptest

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/ingest"
)

// T is a test, or one case of a property test.
type T interface {
	require.TestingT
	Helper()
}

// Client calls the API with one token.
type Client struct{ URL, Token string }

// Answer is a response.
type Answer struct {
	Status int
	Header http.Header
	Body   string
}

// SignIn returns a Client for a user whose password is Password.
func SignIn(t testing.TB, serverURL, email string) Client {
	t.Helper()
	client := Client{URL: serverURL}
	client.Call(t, http.MethodPost, "/login", map[string]any{"email": email, "password": Password}).Want(t, http.StatusOK).Decode(t, &client)
	return client
}

// Send sends a request to a path under /api/v1. Headers are names and values in turn.
func (c Client) Send(ctx context.Context, method, path string, body io.Reader, headers ...string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.URL+"/api/v1"+path, body)
	if err != nil {
		return nil, err
	}
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	return http.DefaultClient.Do(request)
}

// Try is Send with the whole answer read.
func (c Client) Try(ctx context.Context, method, path string, body io.Reader, headers ...string) (Answer, error) {
	response, err := c.Send(ctx, method, path, body, headers...)
	if err != nil {
		return Answer{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return Answer{response.StatusCode, response.Header, string(text)}, err
}

// Call is Try with a body that is sent as it is if it is a string, and else as JSON.
func (c Client) Call(t T, method, path string, body any, headers ...string) Answer {
	t.Helper()
	text, plain := body.(string)
	if !plain && body != nil {
		encoded, err := json.Marshal(body)
		require.NoError(t, err)
		text = string(encoded)
	}
	answer, err := c.Try(context.Background(), method, path, strings.NewReader(text), headers...)
	require.NoError(t, err)
	return answer
}

// Want fails the test unless the answer has that status.
func (a Answer) Want(t T, status int) Answer {
	t.Helper()
	require.Equal(t, status, a.Status, a.Body)
	return a
}

// Decode reads the JSON body, keeping numbers exact.
func (a Answer) Decode(t T, into any) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(a.Body))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(into), a.Body)
}

// CreateTable makes a table in Team. Settings may be nil.
func (c Client) CreateTable(t T, name string, settings map[string]any) {
	t.Helper()
	body := map[string]any{"name": name, "team": Team}
	maps.Copy(body, settings)
	c.Call(t, http.MethodPost, "/tables", body).Want(t, http.StatusCreated)
}

// Ingest sends lines that must all be accepted.
func (c Client) Ingest(t T, table string, lines ...string) {
	t.Helper()
	var result ingest.Result
	c.Call(t, http.MethodPost, "/tables/"+table+"/ingest", strings.Join(lines, "\n")).Want(t, http.StatusOK).Decode(t, &result)
	require.Empty(t, result.Errors)
}

// Page is the answer to a search.
type Page struct {
	Rows       []map[string]any
	NextCursor string `json:"next_cursor"`
	Total      int
	Histogram  struct {
		Interval string
		Buckets  []struct {
			Start  string
			Count  int
			Levels map[string]int
		}
	}
	Stats struct {
		RowsRead int `json:"rows_read"`
	}
	Warnings []string
}

// Get calls one of a table's reads, over all time unless from is given. Parameters are names and values in turn.
func (c Client) Get(t T, table, call string, parameters ...string) Answer {
	t.Helper()
	values := url.Values{}
	for i := 0; i < len(parameters); i += 2 {
		values.Add(parameters[i], parameters[i+1])
	}
	if !values.Has("from") {
		values.Set("from", "0")
		values.Set("to", cmp.Or(values.Get("to"), "now+2d"))
	}
	return c.Call(t, http.MethodGet, "/tables/"+table+"/"+call+"?"+values.Encode(), nil)
}

// Search is a Get of a search that must succeed.
func (c Client) Search(t T, table, query string, parameters ...string) (page Page) {
	t.Helper()
	c.Get(t, table, "search", append(parameters, "q", query)...).Want(t, http.StatusOK).Decode(t, &page)
	return page
}

// AllRows follows a search through all its pages.
func (c Client) AllRows(t T, table, query string, parameters ...string) []map[string]any {
	t.Helper()
	page := c.Search(t, table, query, parameters...)
	rows := page.Rows
	for page.NextCursor != "" {
		page = c.Search(t, table, query, append(parameters, "cursor", page.NextCursor)...)
		rows = append(rows, page.Rows...)
	}
	return rows
}
