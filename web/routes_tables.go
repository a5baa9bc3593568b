package web

func tableRoutes() []Route {
	return []Route{
		{post, api + "/table-preview", (*h).PreviewTable, signedIn},
		{get, api + "/tables", (*h).ListTables, signedIn},
		{post, api + "/tables", (*h).CreateTable, signedIn},
		{get, api + "/tables/:table", (*h).GetTable, signedIn},
		{patch, api + "/tables/:table", (*h).UpdateTable, signedIn},
		{del, api + "/tables/:table", (*h).DeleteTable, signedIn},
		{post, api + "/tables/:table/preview", (*h).PreviewTableUpdate, signedIn},
		{get, "/", (*h).Home, signedIn},
		{get, "/new-table", (*h).NewTablePage, signedIn},
		{post, "/new-table", (*h).SubmitNewTable, signedIn},
		{get, "/tables", (*h).TablesPage, signedIn},
		{get, "/tables/:table", (*h).TablePage, signedIn},
		{post, "/tables/:table/retention", (*h).SubmitRetention, signedIn},
		{post, "/tables/:table/delete", (*h).SubmitDeleteTable, signedIn},
	}
}
