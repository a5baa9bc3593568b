package web

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/handlers"
	"github.com/logbay/logbay/static"
)

// Route is one row of the route table.
type Route struct {
	Method, Path string

	handle func(*handlers.Handlers, echo.Context) error
	kind   routeKind
}

type routeKind int

const (
	signedIn routeKind = iota // needs a user or a token; its use case decides the rest
	open                      // needs nobody
	streamed                  // as signedIn, and the body may be of any size
	shipped                   // another system's protocol, whose handler checks the token and limits the body
)

// These keep a row of the table to one short line.
type h = handlers.Handlers

const (
	get, post, put, patch, del = http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete

	api = handlers.APIPrefix
)

// Routes lists everything that the server answers.
func Routes() []Route {
	operations := []Route{
		{get, "/healthz", (*h).Health, open},
		{get, "/readyz", (*h).Ready, open},
		{get, "/metrics", (*h).Metrics, open},
		{get, static.Prefix + "*", (*h).Static, open},
	}
	return slices.Concat(operations, peopleRoutes(), tableRoutes(), pipelineRoutes(), intakeRoutes(), flowRoutes(), kafkaRoutes(), kibanaRoutes(), lookupRoutes(), syslogRoutes(), searchRoutes(), sqlRoutes(), sharingRoutes(), costRoutes(), oversightRoutes(), queryRoutes(), alertRoutes(), boardRoutes(), alertPageRoutes(), channelRoutes())
}

func (r Route) register(e *echo.Echo, h *handlers.Handlers) {
	var guards []echo.MiddlewareFunc
	if r.kind != open && r.kind != shipped {
		guards = append(guards, requireCaller)
	}
	if r.kind != streamed && r.kind != shipped {
		guards = append(guards, limitBody)
	}
	methods := []string{r.Method}
	if r.Method == http.MethodGet {
		methods = append(methods, http.MethodHead)
	}
	e.Match(methods, r.Path, func(c echo.Context) error { return r.handle(h, c) }, guards...)
}
