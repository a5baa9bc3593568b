package web

func channelRoutes() []Route {
	return []Route{
		{get, api + "/teams/:team/channels", (*h).ListChannels, signedIn},
		{post, api + "/teams/:team/channels", (*h).CreateChannel, signedIn},
		{get, api + "/teams/:team/channels/:channel", (*h).GetChannel, signedIn},
		{patch, api + "/teams/:team/channels/:channel", (*h).UpdateChannel, signedIn},
		{del, api + "/teams/:team/channels/:channel", (*h).DeleteChannel, signedIn},
		{post, api + "/teams/:team/channels/:channel/test", (*h).TestChannel, signedIn},
		{get, api + "/teams/:team/deliveries", (*h).ListDeliveries, signedIn},
	}
}
