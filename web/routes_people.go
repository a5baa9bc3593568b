package web

func peopleRoutes() []Route {
	return []Route{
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
		{get, api + "/tables/:table/tokens", (*h).ListTokens, signedIn},
		{post, api + "/tables/:table/tokens", (*h).CreateToken, signedIn},
		{del, api + "/tables/:table/tokens/:token", (*h).RevokeToken, signedIn},
		{get, "/setup", (*h).SetupPage, open},
		{post, "/setup", (*h).SubmitSetup, open},
		{get, "/login", (*h).LoginPage, open},
		{post, "/login", (*h).SubmitLogin, open},
		{post, "/logout", (*h).SubmitLogout, open},
		{post, "/tables/:table/tokens", (*h).SubmitToken, signedIn},
		{post, "/tables/:table/tokens/:token/revoke", (*h).SubmitRevokeToken, signedIn},
		{get, "/teams", (*h).TeamsPage, signedIn},
		{post, "/teams", (*h).SubmitTeam, signedIn},
		{get, "/teams/:team", (*h).TeamPage, signedIn},
		{post, "/teams/:team/members", (*h).SubmitMember, signedIn},
		{post, "/teams/:team/members/:email/remove", (*h).SubmitRemoveMember, signedIn},
		{get, "/users", (*h).UsersPage, signedIn},
		{post, "/users", (*h).SubmitUser, signedIn},
	}
}
