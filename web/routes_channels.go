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
		{get, "/teams/:team/channels", (*h).ChannelsPage, signedIn},
		{get, "/teams/:team/new-channel", (*h).NewChannelPage, signedIn},
		{post, "/teams/:team/new-channel", (*h).SubmitNewChannel, signedIn},
		{get, "/teams/:team/channels/:channel", (*h).ChannelsPage, signedIn},
		{post, "/teams/:team/channels/:channel", (*h).SubmitChannel, signedIn},
		{post, "/teams/:team/channels/:channel/test", (*h).SubmitTestChannel, signedIn},
		{post, "/teams/:team/channels/:channel/delete", (*h).SubmitDeleteChannel, signedIn},
	}
}
