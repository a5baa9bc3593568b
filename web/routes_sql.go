package web

func sqlRoutes() []Route {
	routes := []Route{
		{post, api + "/sql", (*h).RunSQL, signedIn},
		{get, api + "/sql", (*h).RunSQL, signedIn},
		{get, api + "/sql/functions", (*h).SQLFunctions, signedIn},
		{get, "/sql", (*h).SQLPage, signedIn},
	}
	for _, of := range []string{"/tables/:table", ""} {
		routes = append(routes, Route{get, api + of + "/as-sql", (*h).DraftSQL, signedIn}, Route{get, of + "/as-sql", (*h).OpenAsSQL, signedIn})
	}
	return routes
}
