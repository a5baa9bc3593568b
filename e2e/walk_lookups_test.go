package e2e_test

func (w *world) plantLookup() {
	w.names["$lookup"] = name{"viewermark_lookup", viewer}
	w.must(editor, "POST", "/teams/$team/lookups", `{"name":"$lookup","key":"domain"}`)
	w.must(editor, "POST", "/lookups/$lookup/rows", "domain,owner\nopen,viewermark_owner")
}

func lookupProbes() map[string][]probe {
	return map[string][]probe{
		"GET /api/v1/teams/:team/lookups":     {{may: viewer}},
		"POST /api/v1/teams/:team/lookups":    {{may: editor, body: `{"name":"hosts","key":"host"}`}},
		"GET /api/v1/lookups/:lookup":         {{may: viewer}},
		"PATCH /api/v1/lookups/:lookup":       {{may: editor, body: `{"field":"service"}`}},
		"DELETE /api/v1/lookups/:lookup":      {{may: editor}},
		"GET /api/v1/lookups/:lookup/rows":    {{may: viewer}, {may: viewer, query: "format=csv"}},
		"POST /api/v1/lookups/:lookup/rows":   {{may: editor, body: `{"domain":"new"}`}},
		"DELETE /api/v1/lookups/:lookup/rows": {{may: editor, query: "key=open"}},
		"GET /teams/:team/lookups":            {{may: viewer}},
		"POST /teams/:team/lookups":           {{may: editor, body: "name=hosts&key=host"}},
		"GET /lookups/:lookup":                {{may: viewer}},
		"POST /lookups/:lookup":               {{may: editor, body: "field=service"}},
		"POST /lookups/:lookup/rows":          {{may: editor, body: `{"domain":"new"}`}},
		"POST /lookups/:lookup/delete-row":    {{may: editor, body: "key=open"}},
		"POST /lookups/:lookup/delete":        {{may: editor}},
	}
}
