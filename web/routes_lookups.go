package web

func lookupRoutes() []Route {
	return []Route{
		{get, api + "/teams/:team/lookups", (*h).ListLookups, signedIn},
		{post, api + "/teams/:team/lookups", (*h).CreateLookup, signedIn},
		{get, api + "/lookups/:lookup", (*h).GetLookup, signedIn},
		{patch, api + "/lookups/:lookup", (*h).UpdateLookup, signedIn},
		{del, api + "/lookups/:lookup", (*h).DeleteLookup, signedIn},
		{get, api + "/lookups/:lookup/rows", (*h).LookupRows, signedIn},
		{post, api + "/lookups/:lookup/rows", (*h).WriteLookupRows, streamed},
		{del, api + "/lookups/:lookup/rows", (*h).DeleteLookupRow, signedIn},
		{get, "/teams/:team/lookups", (*h).LookupsPage, signedIn},
		{post, "/teams/:team/lookups", (*h).SubmitNewLookup, signedIn},
		{get, "/lookups/:lookup", (*h).LookupPage, signedIn},
		{post, "/lookups/:lookup", (*h).SubmitLookup, signedIn},
		{post, "/lookups/:lookup/rows", (*h).SubmitLookupRows, streamed},
		{post, "/lookups/:lookup/delete-row", (*h).SubmitDeleteLookupRow, signedIn},
		{post, "/lookups/:lookup/delete", (*h).SubmitDeleteLookup, signedIn},
	}
}
