package web

func sharingRoutes() []Route {
	return nil
}
