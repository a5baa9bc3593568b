package e2e_test

import (
	"bytes"
	"compress/gzip"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachRoleMayDoItsShare(t *testing.T) {
	admin := startServer(t)
	admin.addTable("shop", "orders")
	token, tokenID := admin.addToken("orders", `{"name":"shipper"}`)
	admin.addMember("other@example.com", "shop", "viewer")
	// Lowest first: each is refused until the one that the row names.
	callers := []client{
		admin.addMember("viewer@example.com", "shop", "viewer"), admin.addMember("editor@example.com", "shop", "editor"),
		admin.addMember("owner@example.com", "shop", "owner"), admin,
	}
	const viewer, editor, owner, administrator = 0, 1, 2, 3

	for _, tc := range []struct {
		least              int
		method, path, body string
		status             int
		want               string
	}{
		{editor, "POST", api + "/tables/orders/ingest", `{"msg":"paid","service":"till","ms":5}`, 200, `"accepted":1,"rejected":0,"errors":[],"warnings":[]`},
		{viewer, "GET", api + "/me", "", 200, `"role":"viewer"`},
		{viewer, "GET", api + "/teams", "", 200, `{"teams":[{"name":"shop"`},
		{viewer, "GET", api + "/teams/shop", "", 200, `owner@example.com`},
		{viewer, "GET", api + "/tables", "", 200, `{"tables":[{"name":"orders"`},
		{viewer, "GET", api + "/tables/orders", "", 200, `"retention_days":30`},
		{viewer, "GET", api + "/tables/orders/search?q=paid&domain=till", "", 200, `"message":"paid"`},
		{viewer, "GET", api + "/tables/orders/aggregate?metric=max(ms)&by=domain", "", 200, `{"by":{"domain":"till"},"values":[5]}`},
		{viewer, "GET", api + "/tables/orders/values?field=domain&prefix=ti", "", 200, `{"values":[{"value":"till"`},
		{viewer, "GET", api + "/tables/orders/values?field=domain&prefix=zz", "", 200, `{"values":[]}`},
		{viewer, "GET", api + "/tables/orders/fields", "", 200, `{"name":"ms"`},
		{viewer, "GET", "/tables/orders", "", 200, `>ms<`},
		{editor, "POST", api + "/tables/orders/samples", "", 200, `"rejected":0`},
		{editor, "POST", "/tables/orders/samples", "", 303, ""},
		{viewer, "POST", api + "/table-preview", `{"name":"preview","team":"shop"}`, 200, `CREATE TABLE`},
		{owner, "POST", api + "/tables", `{"name":"new","team":"shop"}`, 201, `"name":"new"`},
		{owner, "PATCH", api + "/tables/new", `{"retention_days":7}`, 200, `"retention_days":7`},
		{owner, "POST", "/tables/new/retention", "retention_days=9", 303, ""},
		{owner, "POST", "/tables/new/delete", "confirm=new", 303, ""},
		{owner, "POST", "/new-table", "name=new&team=shop", 303, ""},
		{owner, "DELETE", api + "/tables/new", "", 204, ""},
		{owner, "POST", api + "/tables/orders/tokens", `{"name":"second"}`, 201, `"token":"`},
		{owner, "POST", "/tables/orders/tokens", "name=third", 201, "shown only this once"},
		{owner, "GET", api + "/tables/orders/tokens", "", 200, `"name":"third"`},
		{owner, "PUT", api + "/teams/shop/members/other%40example.com", `{"role":"editor"}`, 200, `"role":"editor"`},
		{owner, "POST", "/teams/shop/members", "email=other@example.com&role=viewer", 303, ""},
		{owner, "DELETE", api + "/teams/shop/members/other@example.com", "", 204, ""},
		{administrator, "GET", api + "/users", "", 200, `other@example.com`},
		{administrator, "GET", "/users", "", 200, `other@example.com`},
		{administrator, "POST", api + "/users", `{"email":"a@example.com","name":"A","password":"long enough"}`, 201, `"name":"A"`},
		{owner, "DELETE", api + "/tables/orders/tokens/" + tokenID, "", 204, ""},
	} {
		what := tc.method + " " + tc.path
		if strings.HasPrefix(tc.path, api) {
			assert.Equal(t, 401, admin.nobody().call(tc.method, tc.path, tc.body).status, what)
		}
		if tc.least != editor {
			assert.Contains(t, []int{403, 404}, token.call(tc.method, tc.path, tc.body).status, what)
		}
		for _, caller := range callers[:tc.least] {
			assert.Equal(t, 403, caller.call(tc.method, tc.path, tc.body).status, "%s as %s", what, caller.email)
		}
		got := callers[tc.least].call(tc.method, tc.path, tc.body)
		assert.Equal(t, tc.status, got.status, what)
		assert.Contains(t, got.body, tc.want, what)
	}
	assert.Equal(t, 401, token.call("POST", api+"/tables/orders/ingest", "too late").status)

	for role, caller := range callers[:administrator] {
		page := caller.call("GET", "/tables/orders", "").body
		assert.Equal(t, role >= editor, strings.Contains(page, "/orders/upload"), caller.email)
		assert.Equal(t, role >= owner, strings.Contains(page, "/delete"), caller.email)
		assert.Equal(t, role >= owner, strings.Contains(page, "/revoke"), caller.email)
	}
}

func TestIngestAndSearchOverHTTP(t *testing.T) {
	admin := startServer(t)
	admin.addTable("shop", "orders")
	sender, _ := admin.addToken("orders", `{"name":"shipper"}`)
	const path = api + "/tables/orders/ingest"

	const formLike = "domain=x&a=100%;b+c"
	for range 2 {
		require.Equal(t, 200, sender.call("POST", path+"?domain=till", formLike, "Idempotency-Key", "one").status)
	}
	require.Equal(t, 200, sender.call("POST", path+"?default_domain=zip", gzipped(t, "packed\n"), "Content-Encoding", "gzip").status)
	assert.Equal(t, []string{formLike, "packed"}, admin.column("orders", "message"))
	assert.Equal(t, []string{"till", "zip"}, admin.column("orders", "domain"))

	got := sender.call("POST", path, `{"broken`, "Content-Type", "application/x-ndjson")
	assert.Equal(t, 422, got.status)
	assert.Contains(t, got.body, `"accepted":0,"rejected":1,"errors":[{"line":1,`)

	large := strings.Repeat(strings.Repeat("x", 999)+"\n", 20_000)
	assert.Equal(t, 404, sender.call("POST", api+"/tables/other/ingest", large).status)
	assert.Contains(t, sender.call("POST", path, large).body, `"accepted":20000`)

	assert.Contains(t, admin.call("GET", api+"/tables/orders/search?q=%22%25;b%22", "").body, `"total":1,`, "a bare semicolon is part of the query")
	got = admin.call("GET", api+"/tables/orders/search?q="+url.QueryEscape(`a "b`), "")
	assert.Equal(t, 400, got.status)
	assert.Contains(t, got.body, `"position":3`)
}

func gzipped(t *testing.T, text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write([]byte(text))
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	return packed.String()
}
