package e2e_test

func kibanaProbes() map[string][]probe {
	const export = `{"type":"search","id":"1","attributes":{"title":"Lines","columns":["message"]}}`
	const form = "--x\r\nContent-Disposition: form-data; name=\"table\"\r\n\r\n$table\r\n--x\r\nContent-Disposition: form-data; name=\"text\"\r\n\r\n" + export + "\r\n--x--\r\n"
	return map[string][]probe{
		"POST /api/v1/teams/:team/dashboards/import": {{may: editor, query: "table=$table", body: export}},
		"GET /teams/:team/kibana":                    {{may: editor}},
		"POST /teams/:team/kibana":                   {{may: editor, body: form, contentType: "multipart/form-data; boundary=x"}},
	}
}
