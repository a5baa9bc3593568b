package web

func queryRoutes() []Route {
	return []Route{
		{get, api + "/queries", (*h).ListRunningQueries, signedIn},
		{post, api + "/queries/:query/stop", (*h).StopQuery, signedIn},
		{get, api + "/query-costs", (*h).ListQueryCosts, signedIn},
		{get, api + "/query-blocks", (*h).ListQueryBlocks, signedIn},
		{put, api + "/query-blocks/:fingerprint", (*h).BlockQueries, signedIn},
		{del, api + "/query-blocks/:fingerprint", (*h).UnblockQueries, signedIn},
		{get, api + "/query-limits", (*h).ListQueryLimits, signedIn},
		{put, api + "/query-limits/:scope/:name", (*h).SetQueryLimit, signedIn},
		{del, api + "/query-limits/:scope/:name", (*h).RemoveQueryLimit, signedIn},
		{get, api + "/tables/:table/advice", (*h).GetAdvice, signedIn},
		{get, "/queries", (*h).RunningQueriesPage, signedIn},
		{post, "/queries/:query/stop", (*h).SubmitStopQuery, signedIn},
		{get, "/queries/costliest", (*h).QueryCostsPage, signedIn},
		{get, "/queries/blocked", (*h).QueryBlocksPage, signedIn},
		{post, "/queries/blocked", (*h).SubmitQueryBlock, signedIn},
		{post, "/queries/blocked/:fingerprint/remove", (*h).SubmitQueryUnblock, signedIn},
		{get, "/queries/limits", (*h).QueryLimitsPage, signedIn},
		{post, "/queries/limits", (*h).SubmitQueryLimit, signedIn},
		{get, "/tables/:table/advisor", (*h).AdvisorPage, signedIn},
	}
}
