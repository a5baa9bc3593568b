package web

import (
	"net/http"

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
)

// Routes lists everything that the server answers.
func Routes() []Route {
	type h = handlers.Handlers
	const (
		get, post, put, patch, del = http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete

		api = handlers.APIPrefix
	)
	routes := []Route{
		{get, "/healthz", (*h).Health, open},
		{get, "/readyz", (*h).Ready, open},
		{get, "/metrics", (*h).Metrics, open},
		{get, static.Prefix + "*", (*h).Static, open},

		{post, api + "/setup", (*h).Setup, open},
		{post, api + "/login", (*h).Login, open},
		{post, api + "/logout", (*h).Logout, signedIn},
		{get, api + "/me", (*h).Me, signedIn},
		{get, api + "/users", (*h).ListUsers, signedIn},
		{post, api + "/users", (*h).CreateUser, signedIn},
		{get, api + "/teams", (*h).ListTeams, signedIn},
		{post, api + "/teams", (*h).CreateTeam, signedIn},
		{get, api + "/teams/:team", (*h).GetTeam, signedIn},
		{put, api + "/teams/:team/members/:email", (*h).SetMember, signedIn},
		{del, api + "/teams/:team/members/:email", (*h).RemoveMember, signedIn},
		{post, api + "/table-preview", (*h).PreviewTable, signedIn},
		{get, api + "/tables", (*h).ListTables, signedIn},
		{post, api + "/tables", (*h).CreateTable, signedIn},
		{get, api + "/tables/:table", (*h).GetTable, signedIn},
		{patch, api + "/tables/:table", (*h).UpdateTable, signedIn},
		{del, api + "/tables/:table", (*h).DeleteTable, signedIn},
		{get, api + "/tables/:table/tokens", (*h).ListTokens, signedIn},
		{post, api + "/tables/:table/tokens", (*h).CreateToken, signedIn},
		{del, api + "/tables/:table/tokens/:token", (*h).RevokeToken, signedIn},
		{post, api + "/tables/:table/ingest", (*h).Ingest, streamed},
		{post, api + "/tables/:table/samples", (*h).AddSamples, signedIn},
		{get, api + "/trace", (*h).Trace, signedIn},
		{get, api + "/saved-searches", (*h).ListSavedSearches, signedIn},
		{post, api + "/saved-searches", (*h).CreateSavedSearch, signedIn},
		{patch, api + "/saved-searches/:search", (*h).UpdateSavedSearch, signedIn},
		{del, api + "/saved-searches/:search", (*h).DeleteSavedSearch, signedIn},

		{get, "/setup", (*h).SetupPage, open},
		{post, "/setup", (*h).SubmitSetup, open},
		{get, "/login", (*h).LoginPage, open},
		{post, "/login", (*h).SubmitLogin, open},
		{post, "/logout", (*h).SubmitLogout, open},
		{get, "/", (*h).Home, signedIn},
		{post, "/samples", (*h).SubmitSampleTable, signedIn},
		{get, "/new-table", (*h).NewTablePage, signedIn},
		{post, "/new-table", (*h).SubmitNewTable, signedIn},
		{get, "/tables", (*h).TablesPage, signedIn},
		{get, "/tables/:table", (*h).TablePage, signedIn},
		{get, "/tables/:table/context", (*h).ContextPage, signedIn},
		{get, "/trace", (*h).TracePage, signedIn},
		{get, "/saved-searches", (*h).SavedSearchesPage, signedIn},
		{post, "/saved-searches", (*h).SubmitSavedSearch, signedIn},
		{post, "/saved-searches/:search/delete", (*h).SubmitDeleteSavedSearch, signedIn},
		{post, "/tables/:table/upload", (*h).Upload, streamed},
		{post, "/tables/:table/samples", (*h).SubmitSamples, signedIn},
		{post, "/tables/:table/tokens", (*h).SubmitToken, signedIn},
		{post, "/tables/:table/tokens/:token/revoke", (*h).SubmitRevokeToken, signedIn},
		{post, "/tables/:table/retention", (*h).SubmitRetention, signedIn},
		{post, "/tables/:table/delete", (*h).SubmitDeleteTable, signedIn},
		{get, "/teams", (*h).TeamsPage, signedIn},
		{post, "/teams", (*h).SubmitTeam, signedIn},
		{get, "/teams/:team", (*h).TeamPage, signedIn},
		{post, "/teams/:team/members", (*h).SubmitMember, signedIn},
		{post, "/teams/:team/members/:email/remove", (*h).SubmitRemoveMember, signedIn},
		{get, "/users", (*h).UsersPage, signedIn},
		{post, "/users", (*h).SubmitUser, signedIn},
	}
	// Each read takes one table from its path, or several from table=.
	for _, of := range []string{"/tables/:table", ""} {
		routes = append(routes, []Route{
			{get, api + of + "/search", (*h).Search, signedIn},
			{get, api + of + "/aggregate", (*h).Aggregate, signedIn},
			{get, api + of + "/values", (*h).Values, signedIn},
			{get, api + of + "/fields", (*h).Fields, signedIn},
			{get, api + of + "/facets", (*h).Facets, signedIn},
			{get, api + of + "/complete", (*h).Complete, signedIn},
			{get, api + of + "/hints", (*h).Hints, signedIn},
			{get, api + of + "/context", (*h).Context, signedIn},
			{get, api + of + "/patterns", (*h).Patterns, signedIn},
			{get, api + of + "/changes", (*h).Changes, signedIn},
			{get, api + of + "/tail", (*h).Tail, signedIn},
			{get, api + of + "/export", (*h).Export, signedIn},
			{get, of + "/search", (*h).SearchPage, signedIn},
			{get, of + "/tail", (*h).TailRows, signedIn},
		}...)
	}
	return routes
}

func (r Route) register(e *echo.Echo, h *handlers.Handlers) {
	var guards []echo.MiddlewareFunc
	if r.kind != open {
		guards = append(guards, requireCaller)
	}
	if r.kind != streamed {
		guards = append(guards, limitBody)
	}
	methods := []string{r.Method}
	if r.Method == http.MethodGet {
		methods = append(methods, http.MethodHead)
	}
	e.Match(methods, r.Path, func(c echo.Context) error { return r.handle(h, c) }, guards...)
}
