package web

func oversightRoutes() []Route {
	return nil
}
