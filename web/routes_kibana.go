package web

func kibanaRoutes() []Route {
	return []Route{
		{post, api + "/teams/:team/dashboards/import", (*h).ImportKibana, streamed},
		{get, "/teams/:team/kibana", (*h).KibanaPage, signedIn},
		{post, "/teams/:team/kibana", (*h).SubmitKibana, streamed},
	}
}
