package e2e_test

import (
	"path"
	"slices"
	"strings"
)

// readProbes are those of the calls that read lines. Each is tried on the table, on it beside another, and on all tables.
func readProbes() map[string][]probe {
	const guess, slip = "q=$field%3D$value", "q=viewermrk_field:x"
	calls := map[string][]string{
		api + "/search": {
			"", guess, slip, "q=$value", "q=$word", "q=NOT+$field:*", "q=*:$value", "q=host:$host",
			"q=card.$part:*", "domain=$domain", "q=note:viewer*", "limit=1&order=asc",
		},
		api + "/aggregate": {"by=domain&by=note&by=host", "by=$field&metric=uniq($column)", guess, "by=note&format=csv"},
		api + "/series":    {"by=note", "by=$field"},
		api + "/values":    {"field=note", "field=domain", "field=$field", "field=host&prefix=v"},
		api + "/fields":    {""},
		api + "/facets":    {"", "field=$field", "find=view"},
		api + "/complete":  {"q=view", "q=note%3D", "q=$field%3D", "q=domain%3Dv"},
		api + "/hints":     {slip, "q=note%3D$shouted", guess + "+nothing"},
		api + "/context":   {"id=$line", "id=$line&by=$field"},
		api + "/patterns":  {"", guess},
		api + "/changes":   {"$spike"},
		api + "/export":    {"", "format=csv", "format=csv&column=$field&column=note"},
		api + "/tail":      {"last=100", "last=100&" + guess + "+OR+passed+OR+elsewhere"},
		"/tail":            {"last=100&column=note"},
		"/search": {
			"", guess, slip, "column=$field&column=note", "fragment=true", "line=$line", "line=$line&part=json", "line=$line&fragment=true&part=fields",
			"view=patterns&part=patterns", "view=changes&part=changes&$spike", "view=aggregate&part=aggregate&by=note", "view=tail&part=domains",
			"fragment=true&part=domains", "fragment=true&part=rows", "fragment=true&part=fields", "fragment=true&part=field&field=note",
			"fragment=true&part=hints&" + slip, "fragment=true&part=saved",
		},
	}
	probes := map[string][]probe{}
	for call, queries := range calls {
		prefix, verb := path.Split(call)
		one, several := "GET "+prefix+"tables/:table/"+verb, "GET "+call
		for i, query := range queries {
			query += "&$range"
			each := probe{may: reader, query: query, shows: "viewermark"}
			if i > 0 {
				each.only = []rank{stranger, reader, viewer}
			}
			probes[one] = append(probes[one], each)
			if each.query += "&table=*"; !strings.Contains(query, "$line") {
				each.may = stranger
			}
			if i < 3 || strings.Contains(query, "part=") {
				probes[several] = append(probes[several], each)
			}
			if i == 0 {
				probes[one] = append(probes[one], probe{may: owner, query: query + "&view_as=guests", shows: "^200"})
				probes[several] = append(probes[several], probe{may: admin, query: query + "&table=$table&table=$farTable", shows: "^200"})
			}
		}
	}
	for route, more := range map[string][]probe{
		"GET /api/v1/tables/:table/context": {{may: viewer, query: "id=$hiddenLine"}},
		"GET /tables/:table/search":         {{may: viewer, query: "line=$hiddenLine"}, {may: viewer, query: "line=$line&part=text&field=$field"}},
		"GET /tables/:table/context":        {{may: reader, query: "id=$line", shows: "viewermark"}, {may: viewer, query: "id=$hiddenLine"}},
		"GET /api/v1/trace":                 {{may: stranger, query: "id=4bf92f3577b34da6a3ce929d0e0e4736"}},
		"GET /trace":                        {{may: stranger, query: "id=4bf92f3577b34da6a3ce929d0e0e4736", shows: "Location:.*4bf92f"}},
	} {
		probes[route] = slices.Concat(probes[route], more)
	}
	return probes
}
