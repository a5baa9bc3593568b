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

		{get, "/boards", (*h).BoardsPage, signedIn},
		{post, "/boards", (*h).SubmitBoard, signedIn},
		{get, "/boards/:board", (*h).BoardPage, signedIn},
		{get, "/boards/:board/panel", (*h).PanelEditorPage, signedIn},
		{post, "/boards/:board/panel", (*h).SubmitPanel, signedIn},
		{get, "/boards/:board/settings", (*h).BoardSettingsPage, signedIn},
		{post, "/boards/:board/settings", (*h).SubmitBoardSettings, signedIn},
		{post, "/boards/:board/view", (*h).SubmitBoardView, signedIn},
		{post, "/boards/:board/delete", (*h).SubmitDeleteBoard, signedIn},
		{get, "/boards/:board/copy", (*h).CopyBoardPage, signedIn},
		{post, "/boards/:board/copy", (*h).CopyBoardPage, signedIn},
		{get, "/tables/:table/board", (*h).BoardPage, signedIn},
		{get, "/tables/:table/board/copy", (*h).CopyBoardPage, signedIn},
		{post, "/tables/:table/board/copy", (*h).CopyBoardPage, signedIn},
	}
}
