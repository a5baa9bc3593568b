package web

func costRoutes() []Route {
	return nil
}
