package web

func pipelineRoutes() []Route {
	return []Route{
		{get, api + "/tables/:table/pipeline", (*h).GetPipeline, signedIn},
		{put, api + "/tables/:table/pipeline", (*h).PutPipeline, signedIn},
		{post, api + "/tables/:table/pipeline/preview", (*h).PreviewPipeline, signedIn},
		{post, api + "/table-proposal", (*h).ProposeTable, signedIn},
		{get, "/tables/:table/pipeline", (*h).PipelinePage, signedIn},
		{post, "/tables/:table/pipeline", (*h).SubmitPipeline, signedIn},
		{get, "/table-proposal", (*h).ProposalPage, signedIn},
		{post, "/table-proposal", (*h).SubmitProposal, streamed},
	}
}
