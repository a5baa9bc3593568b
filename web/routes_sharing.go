package web

func sharingRoutes() []Route {
	return []Route{
		{get, api + "/tables/:table/grants", (*h).ListGrants, signedIn},
		{put, api + "/tables/:table/grants/:grantee", (*h).PutGrant, signedIn},
		{del, api + "/tables/:table/grants/:grantee", (*h).DeleteGrant, signedIn},
	}
}
