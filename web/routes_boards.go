package web

func boardRoutes() []Route {
	return []Route{
		{get, api + "/dashboards", (*h).ListBoards, signedIn},
		{post, api + "/dashboards", (*h).CreateBoard, signedIn},
		{post, api + "/dashboards/preview", (*h).PreviewBoard, signedIn},
		{get, api + "/dashboards/:board", (*h).GetBoard, signedIn},
		{put, api + "/dashboards/:board", (*h).ReplaceBoard, signedIn},
		{del, api + "/dashboards/:board", (*h).DeleteBoard, signedIn},
		{post, api + "/dashboards/:board/panels", (*h).AddPanel, signedIn},
		{get, api + "/dashboards/:board/data", (*h).BoardData, signedIn},
		{get, api + "/dashboards/:board/values", (*h).BoardValues, signedIn},
		{get, api + "/tables/:table/dashboard", (*h).GetBoard, signedIn},
		{get, api + "/tables/:table/dashboard/data", (*h).BoardData, signedIn},
		{get, api + "/tables/:table/dashboard/values", (*h).BoardValues, signedIn},
	}
}
