package web

func oversightRoutes() []Route {
	return []Route{
		{get, api + "/audit", (*h).SearchAudit, signedIn},
		{get, api + "/audit/export", (*h).ExportAudit, signedIn},
		{get, api + "/teams/:team/audit", (*h).SearchAudit, signedIn},
		{get, api + "/teams/:team/audit/export", (*h).ExportAudit, signedIn},
		{get, api + "/teams/:team/as-code", (*h).GetFile, signedIn},
		{post, api + "/as-code/plan", (*h).PlanFile, signedIn},
		{post, api + "/as-code/apply", (*h).ApplyFile, signedIn},
		{get, "/teams/:team/as-code", (*h).AsCodePage, signedIn},
		{post, "/teams/:team/as-code", (*h).SubmitAsCode, signedIn},
		{get, "/audit", (*h).AuditPage, signedIn},
		{get, "/teams/:team/audit", (*h).AuditPage, signedIn},
	}
}
