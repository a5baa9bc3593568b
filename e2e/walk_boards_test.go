package e2e_test

// plantBoards makes a board whose second panel reads a table that its team may not. It opens the boards too, as a first visit is recorded.
func (w *world) plantBoards() {
	w.keep("$board", viewer, w.must(admin, "POST", "/dashboards", `{"name":"viewermark_board","team":"$team","table":"$table","from":"now-1d",
		"variables":[{"field":"host"}],
		"panels":[{"kind":"terms","splits":[{"field":"host"}]},{"kind":"table","table":"elsewhere"}]}`)["id"])
	w.must(admin, "POST", "/dashboards", `{"name":"adminmark_board","team":"$farTeam","panels":[]}`)
	w.must(admin, "GET", "/dashboards/$board/data", "")
	w.must(admin, "GET", "/tables/$table/dashboard/data", "")
}

func boardProbes() map[string][]probe {
	const draft = `{"table":"$table","panels":[{"kind":"terms","metrics":[{"metric":"count"},{"metric":"uniq($field)"},{"metric":"count","query":"$field=$value"}],
		"splits":[{"field":"note","missing":true},{"queries":[{"query":"$field:*"}]},{"field":"$field","missing":true}]},{"kind":"table","sort":"$field"}]}`
	return map[string][]probe{
		"GET /api/v1/dashboards": {{may: stranger, shows: "viewermark_board"}, {may: viewer, query: "team=$team"}},
		"POST /api/v1/dashboards": {
			{may: editor, body: `{"name":"new","team":"$team"}`},
			{may: editor, body: `{"name":"new","team":"$team","table":"$farTable"}`, only: upTo(owner), refused: true, shows: "no table"},
		},
		"POST /api/v1/dashboards/preview":            {{may: stranger, query: "$range&cache=false", body: draft, shows: "readermark_note"}},
		"GET /api/v1/dashboards/:board":              {{may: viewer}},
		"PUT /api/v1/dashboards/:board":              {{may: editor, body: `{"name":"renamed","version":1}`}},
		"DELETE /api/v1/dashboards/:board":           {{may: editor}},
		"POST /api/v1/dashboards/:board/panels":      {{may: editor, body: `{"kind":"hits"}`}},
		"GET /api/v1/dashboards/:board/data":         {{may: viewer, shows: "viewermark_host"}, {may: viewer, query: "panel=p1", shows: "viewermark_host"}},
		"GET /api/v1/dashboards/:board/values":       {{may: viewer, query: "field=host", shows: "viewermark_host"}},
		"GET /api/v1/tables/:table/dashboard":        {{may: reader, shows: "top-"}},
		"GET /api/v1/tables/:table/dashboard/data":   {{may: reader, query: "$range"}, {may: reader, query: "$range&cache=false&panel=top-$field", shows: "viewermark_value"}},
		"GET /api/v1/tables/:table/dashboard/values": {{may: reader, query: "$range&field=host", shows: "viewermark_host"}},

		"GET /boards":                    {{may: stranger, shows: "viewermark_board"}},
		"POST /boards":                   {{may: editor, body: "name=new&team=$team"}},
		"GET /boards/:board":             {{may: viewer}, {may: viewer, query: "read=true", shows: "viewermark_host"}, {may: viewer, query: "part=panel&panel=p1", shows: "viewermark_host"}},
		"GET /boards/:board/panel":       {{may: viewer, query: "id=p1", shows: "viewermark_host"}},
		"POST /boards/:board/panel":      {{may: editor, body: "do=save&kind=hits"}, {may: viewer, body: "do=preview&kind=table&table=$farTable", shows: "no table"}},
		"GET /boards/:board/settings":    {{may: viewer}},
		"POST /boards/:board/settings":   {{may: editor, body: "name=renamed&table=$table&version=1"}},
		"POST /boards/:board/view":       {{may: editor, query: "q=word", body: "version=1"}},
		"POST /boards/:board/delete":     {{may: editor}},
		"GET /boards/:board/copy":        {{may: viewer}},
		"POST /boards/:board/copy":       {{may: editor, only: upTo(editor), body: "name=copy&team=$team"}},
		"GET /tables/:table/board":       {{may: reader, query: "$range&read=true"}},
		"GET /tables/:table/board/copy":  {{may: reader}},
		"POST /tables/:table/board/copy": {{may: editor, body: "name=copy&team=$team"}},
	}
}
