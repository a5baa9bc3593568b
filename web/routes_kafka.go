package web

func kafkaRoutes() []Route {
	return []Route{
		{get, api + "/brokers", (*h).ListBrokers, signedIn},
		{put, api + "/brokers/:broker", (*h).PutBroker, signedIn},
		{del, api + "/brokers/:broker", (*h).DeleteBroker, signedIn},
		{post, api + "/brokers/:broker/check", (*h).CheckBroker, signedIn},
		{get, api + "/tables/:table/topics", (*h).ListTopics, signedIn},
		{post, api + "/tables/:table/topics", (*h).AttachTopic, signedIn},
		{patch, api + "/tables/:table/topics/:topic", (*h).PatchTopic, signedIn},
		{del, api + "/tables/:table/topics/:topic", (*h).DetachTopic, signedIn},
		{get, "/brokers", (*h).BrokersPage, signedIn},
		{post, "/brokers", (*h).SubmitBroker, signedIn},
		{post, "/brokers/:broker/check", (*h).SubmitCheckBroker, signedIn},
		{post, "/brokers/:broker/delete", (*h).SubmitDeleteBroker, signedIn},
		{get, "/tables/:table/kafka", (*h).TopicsPage, signedIn},
		{post, "/tables/:table/kafka", (*h).SubmitTopic, signedIn},
		{post, "/tables/:table/kafka/:topic/pause", (*h).SubmitPauseTopic, signedIn},
		{post, "/tables/:table/kafka/:topic/detach", (*h).SubmitDetachTopic, signedIn},
	}
}
