package web

func flowRoutes() []Route {
	return []Route{
		{get, api + "/tables/:table/flow", (*h).GetFlow, signedIn},
		{get, api + "/tables/:table/rejected", (*h).ListRejected, signedIn},
		{post, api + "/tables/:table/rejected/replay", (*h).ReplayRejected, signedIn},
		{post, api + "/tables/:table/rejected/discard", (*h).DiscardRejected, signedIn},
		{get, "/tables/:table/flow", (*h).FlowPage, signedIn},
		{get, "/tables/:table/rejected", (*h).RejectedPage, signedIn},
		{post, "/tables/:table/rejected/replay", (*h).SubmitReplay, signedIn},
		{post, "/tables/:table/rejected/discard", (*h).SubmitDiscard, signedIn},
	}
}
