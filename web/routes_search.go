package web

func searchRoutes() []Route {
	routes := []Route{
		{get, api + "/trace", (*h).Trace, signedIn},
		{get, api + "/saved-searches", (*h).ListSavedSearches, signedIn},
		{post, api + "/saved-searches", (*h).CreateSavedSearch, signedIn},
		{patch, api + "/saved-searches/:search", (*h).UpdateSavedSearch, signedIn},
		{del, api + "/saved-searches/:search", (*h).DeleteSavedSearch, signedIn},
		{get, "/tables/:table/context", (*h).ContextPage, signedIn},
		{get, "/trace", (*h).TracePage, signedIn},
		{get, "/saved-searches", (*h).SavedSearchesPage, signedIn},
		{post, "/saved-searches", (*h).SubmitSavedSearch, signedIn},
		{post, "/saved-searches/:search/delete", (*h).SubmitDeleteSavedSearch, signedIn},
	}
	// Each read takes one table from its path, or several from table=.
	for _, of := range []string{"/tables/:table", ""} {
		routes = append(routes, []Route{
			{get, api + of + "/search", (*h).Search, signedIn},
			{get, api + of + "/aggregate", (*h).Groups, signedIn},
			{get, api + of + "/series", (*h).Series, signedIn},
			{get, api + of + "/values", (*h).Values, signedIn},
			{get, api + of + "/fields", (*h).Fields, signedIn},
			{get, api + of + "/facets", (*h).Facets, signedIn},
			{get, api + of + "/complete", (*h).Complete, signedIn},
			{get, api + of + "/hints", (*h).Hints, signedIn},
			{get, api + of + "/context", (*h).Context, signedIn},
			{get, api + of + "/patterns", (*h).Patterns, signedIn},
			{get, api + of + "/changes", (*h).Changes, signedIn},
			{get, api + of + "/tail", (*h).Tail, signedIn},
			{get, api + of + "/export", (*h).Export, signedIn},
			{get, of + "/search", (*h).SearchPage, signedIn},
			{get, of + "/tail", (*h).TailRows, signedIn},
		}...)
	}
	return routes
}
