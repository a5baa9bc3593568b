package web

func intakeRoutes() []Route {
	return []Route{
		{post, api + "/tables/:table/ingest", (*h).Ingest, streamed},
		{post, api + "/tables/:table/samples", (*h).AddSamples, signedIn},
		{post, "/samples", (*h).SubmitSampleTable, signedIn},
		{post, "/tables/:table/upload", (*h).Upload, streamed},
		{post, "/tables/:table/samples", (*h).SubmitSamples, signedIn},
	}
}
