package web_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/web"
)

func TestBadInputIsNamed(t *testing.T) {
	s := newSite(t, web.Config{})
	for _, tc := range []struct {
		method, path, body string
		status             int
		field, detail      string
	}{
		{"POST", "/teams", `{"title":"x"}`, 400, "title", `no key "title"`},
		{"POST", "/teams", `{"name":5}`, 400, "name", "needs a string"},
		{"POST", "/tables", `{"retention_days":"30"}`, 400, "retention_days", "needs a whole number"},
		{"POST", "/tables", `{"retention_days":1.5}`, 400, "retention_days", "needs a whole number"},
		{"POST", "/tables", `{"columns":[{"name":true}]}`, 400, "columns.name", "needs a string"},
		{"POST", "/tables", `{"order_by":"timestamp"}`, 400, "order_by", "needs an array"},
		{"POST", "/teams", `["x"]`, 400, "", "must be a JSON object"},
		{"POST", "/teams", ``, 400, "", "is empty"},
		{"POST", "/teams", `{"name":"x"`, 400, "", "in the middle"},
		{"POST", "/teams", `{name:"x"}`, 400, "", "at byte 2"},
		{"POST", "/teams", `{"name":"x"} {"name":"y"}`, 400, "", "goes on after"},
		{"POST", "/teams", strings.Repeat("[", 100_000), 400, "", "depth"},
		{"POST", "/teams", `{"name":"` + strings.Repeat("x", 1<<20) + `"}`, 413, "", "over 1 MiB"},
		{"GET", "/tables/t/search?q=ten&limit=ten", ``, 400, "limit", "a whole number"},
		{"GET", "/tables/t/values?limit=99999999999999999999", ``, 400, "limit", "a usual size"},
		{"GET", "/tables/t/search?histogram=maybe", ``, 400, "histogram", "true or false"},
		{"GET", "/tables/t/search?limit=5&q=100%", ``, 400, "q", "%25"},
		{"GET", "/nothing", ``, 404, "", "nothing at this address"},
		{"PUT", "/teams", ``, 405, "", "GET, HEAD, POST"},
	} {
		got := problemOf(t, s.asAdmin(tc.method, "/api/v1"+tc.path, tc.body))
		assert.Equal(t, tc.status, got.Status, tc.detail)
		assert.Equal(t, tc.field, got.Field, tc.detail)
		assert.Contains(t, got.Detail, tc.detail)
	}
	assert.Empty(t, s.log.String())
}

func TestJSONAsPeopleSendIt(t *testing.T) {
	s := newSite(t, web.Config{})
	for path, body := range map[string]string{
		"/api/v1/teams":  "\ufeff{\"name\": \"bom\"}\r\n",
		"/api/v1/teams/": `{"name": "slash"}`,
	} {
		assert.Equal(t, 201, s.asAdmin("POST", path, body).Code, body)
	}
}

func TestPathParametersAreUnescapedOnce(t *testing.T) {
	s := newSite(t, web.Config{})
	require.Equal(t, 201, s.asAdmin("POST", "/api/v1/teams", `{"name":"ops"}`).Code)
	for email, spellings := range map[string][]string{
		"a+b@example.com":   {"a+b@example.com", "a%2Bb%40example.com"},
		"a%41@example.com":  {"a%2541@example.com", "a%2541%40example.com"},
		"a/b?c@example.com": {"a%2Fb%3Fc@example.com"},
	} {
		require.Equal(t, 201, s.asAdmin("POST", "/api/v1/users", `{"email":"`+email+`","password":"`+password+`"}`).Code)
		for _, spelling := range spellings {
			answer := s.asAdmin("PUT", "/api/v1/teams/ops/members/"+spelling, `{"role":"viewer"}`)
			assert.Contains(t, answer.Body.String(), `"email":"`+email+`"`, spelling)
		}
	}
}
