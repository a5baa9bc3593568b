package web

func sharingRoutes() []Route {
	return []Route{
		{get, api + "/tables/:table/grants", (*h).ListGrants, signedIn},
		{put, api + "/tables/:table/grants/:grantee", (*h).PutGrant, signedIn},
		{del, api + "/tables/:table/grants/:grantee", (*h).DeleteGrant, signedIn},
		{get, api + "/tables/:table/handover", (*h).GetHandover, signedIn},
		{put, api + "/tables/:table/handover", (*h).HandOver, signedIn},
		{del, api + "/tables/:table/handover", (*h).WithdrawHandover, signedIn},
		{get, api + "/handovers", (*h).ListHandovers, signedIn},
		{post, api + "/handovers/:table/accept", (*h).AcceptHandover, signedIn},
		{post, api + "/handovers/:table/decline", (*h).DeclineHandover, signedIn},
		{get, "/tables/:table/sharing", (*h).SharingPage, signedIn},
		{post, "/tables/:table/sharing", (*h).SubmitGrant, signedIn},
		{post, "/tables/:table/grants/:grantee/remove", (*h).SubmitDeleteGrant, signedIn},
		{post, "/tables/:table/handover", (*h).SubmitHandover, signedIn},
		{post, "/tables/:table/handover/withdraw", (*h).SubmitWithdrawHandover, signedIn},
		{post, "/handovers/:table/accept", (*h).SubmitAcceptHandover, signedIn},
		{post, "/handovers/:table/decline", (*h).SubmitDeclineHandover, signedIn},
	}
}
