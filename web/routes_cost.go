package web

func costRoutes() []Route {
	return []Route{
		{get, api + "/tables/:table/usage", (*h).TableUsage, signedIn},
		{get, api + "/tables/:table/limits", (*h).GetLimits, signedIn},
		{put, api + "/tables/:table/limits", (*h).SetLimits, signedIn},
		{post, api + "/tables/:table/limits/preview", (*h).PreviewLimits, signedIn},
		{get, api + "/teams/:team/usage", (*h).TeamUsage, signedIn},
		{put, api + "/teams/:team/quota", (*h).SetTeamQuota, signedIn},
		{get, api + "/quota-warnings", (*h).QuotaWarnings, signedIn},
		{get, "/tables/:table/usage", (*h).TableUsagePage, signedIn},
		{post, "/tables/:table/usage/quota", (*h).SubmitDomainQuota, signedIn},
		{post, "/tables/:table/usage/cap", (*h).SubmitSizeCap, signedIn},
		{get, "/teams/:team/usage", (*h).TeamUsagePage, signedIn},
		{post, "/teams/:team/usage/quota", (*h).SubmitTeamQuota, signedIn},
	}
}
