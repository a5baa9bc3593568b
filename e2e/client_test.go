package e2e_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
)

const (
	api          = "/api/v1"
	userPassword = apptest.Password
)

// client calls a server as one user, one ingest token, or nobody. It follows no redirect.
type client struct {
	t                 *testing.T
	url, email, token string
}

type answer struct {
	status int
	header http.Header
	body   string
}

// call sends body as curl -d would, unless headers, which are pairs of name and value, say otherwise.
func (c client) call(method, path, body string, headers ...string) answer {
	c.t.Helper()
	req, err := http.NewRequestWithContext(c.t.Context(), method, c.url+path, strings.NewReader(body))
	require.NoError(c.t, err)
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if c.token != "" {
		req.Header.Set("Authorization", "Bearer "+c.token)
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultTransport.RoundTrip(req)
	require.NoError(c.t, err)
	defer response.Body.Close()
	text, err := readBody(response)
	require.NoError(c.t, err)
	return answer{response.StatusCode, response.Header, string(text)}
}

// readBody stops a tail after its first lines, which an event with only an id ends.
func readBody(response *http.Response) (text []byte, err error) {
	if response.Header.Get("Content-Type") != "text/event-stream" {
		return io.ReadAll(response.Body)
	}
	lines, previous, hasData := bufio.NewScanner(response.Body), "", false
	for lines.Scan() && (!hasData || lines.Text() != "" || !strings.HasPrefix(previous, "id: ")) {
		previous, hasData = lines.Text(), hasData || strings.HasPrefix(lines.Text(), "data: ")
		text = append(text, previous+"\n"...)
	}
	return text, lines.Err()
}

// must makes an API call that has to succeed, and returns its JSON.
func (c client) must(method, path, body string) (object map[string]any) {
	c.t.Helper()
	got := c.call(method, api+path, body)
	require.Less(c.t, got.status, 300, "%s %s: %s", method, path, got.body)
	if got.body != "" {
		require.NoError(c.t, json.Unmarshal([]byte(got.body), &object))
	}
	return object
}

func (c client) nobody() client { return client{t: c.t, url: c.url} }

func (c client) signedInAs(email string) client {
	c.t.Helper()
	user := c.nobody()
	user.email = email
	user.token = user.must("POST", "/login", fmt.Sprintf(`{"email":%q,"password":%q}`, email, userPassword))["token"].(string)
	return user
}

// addMember makes a user with a role in team. The client must be an administrator.
func (c client) addMember(email, team, role string) client {
	c.t.Helper()
	c.must("POST", "/users", fmt.Sprintf(`{"email":%q,"password":%q}`, email, userPassword))
	c.must("PUT", "/teams/"+team+"/members/"+email, `{"role":"`+role+`"}`)
	return c.signedInAs(email)
}

// addTable makes a team and a table of its own.
func (c client) addTable(team, table string) {
	c.t.Helper()
	c.must("POST", "/teams", `{"name":"`+team+`"}`)
	c.must("POST", "/tables", `{"name":"`+table+`","team":"`+team+`"}`)
}

func (c client) addToken(table, body string) (sender client, id string) {
	c.t.Helper()
	token := c.must("POST", "/tables/"+table+"/tokens", body)
	return client{t: c.t, url: c.url, token: token["token"].(string)}, token["id"].(string)
}

// column returns one field of every line of a table, oldest first.
func (c client) column(table, field string) (values []string) {
	c.t.Helper()
	for _, row := range c.must("GET", "/tables/"+table+"/search?from=now-1000d&order=asc&limit=10000", "")["rows"].([]any) {
		values = append(values, fmt.Sprint(row.(map[string]any)[field]))
	}
	return values
}

// uploadForm is the body of a page's upload of one file, to be sent as uploadType.
func uploadForm(name, content string, fields ...string) (body string) {
	for i := 0; i < len(fields); i += 2 {
		body += fmt.Sprintf("--edge\r\nContent-Disposition: form-data; name=%q\r\n\r\n%s\r\n", fields[i], fields[i+1])
	}
	return body + fmt.Sprintf("--edge\r\nContent-Disposition: form-data; name=\"file\"; filename=%q\r\n\r\n%s\r\n--edge--\r\n", name, content)
}

const uploadType = "multipart/form-data; boundary=edge"
