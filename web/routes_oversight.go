package web

func oversightRoutes() []Route {
	return []Route{
		{get, api + "/audit", (*h).SearchAudit, signedIn},
		{get, api + "/audit/export", (*h).ExportAudit, signedIn},
		{get, api + "/teams/:team/audit", (*h).SearchAudit, signedIn},
		{get, api + "/teams/:team/audit/export", (*h).ExportAudit, signedIn},
		{get, "/audit", (*h).AuditPage, signedIn},
		{get, "/teams/:team/audit", (*h).AuditPage, signedIn},
	}
}
