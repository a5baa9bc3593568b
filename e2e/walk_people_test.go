package e2e_test

const (
	passwordKey   = `"password":"` + userPassword + `"`
	passwordInput = "password=correct+horse+battery"
)

// entranceProbes are of the routes that need nobody. Hashing a password is slow, so few callers try those that do it.
func entranceProbes() map[string][]probe {
	nobody := upTo(signedOut)
	return map[string][]probe{
		"POST /api/v1/setup": {{body: `{"email":"$farUser",` + passwordKey + `}`, refused: true, shows: "already"}},
		"GET /setup":         {{shows: "^303"}},
		"POST /setup":        {{body: "email=$farUser&" + passwordInput, refused: true, shows: "already|^303"}},
		"POST /api/v1/login": {
			{only: nobody, body: `{"email":"stranger@example.com",` + passwordKey + `}`},
			{only: nobody, body: `{"email":"$farUser","password":"a guess"}`, refused: true, shows: "^401"},
		},
		"GET /login": {{shows: "Password"}},
		"POST /login": {
			{only: nobody, body: "email=stranger@example.com&" + passwordInput},
			{only: nobody, body: "email=$email&password=a+guess", refused: true, shows: "^401"},
		},
		"POST /api/v1/logout": {{may: stranger, bySender: true}},
		"POST /logout":        {{}},
		"GET /sso":            {{shows: "Location:.*code_challenge"}},
		"GET /sso/callback":   {{query: "state=guess&code=guess", refused: true, shows: "^4"}},

		"GET /forgot-password":         {{shows: "^200"}},
		"POST /api/v1/forgot-password": {{only: nobody, body: `{"email":"$farUser"}`, mails: true}},
		"POST /forgot-password":        {{only: nobody, body: "email=$email", mails: true}},
		"GET /reset-password":          {{query: "token=$resetLink", shows: "stranger@"}, {query: "token=$joinLink", refused: true, shows: "^4"}},
		"POST /api/v1/reset-password":  {{only: nobody, body: `{"token":"$resetLink",` + passwordKey + `}`}},
		"POST /reset-password":         {{only: nobody, body: "token=$resetLink&" + passwordInput}},
		"GET /api/v1/join":             {{query: "token=$joinLink", shows: "elsewhere"}, {query: "token=$invitation", refused: true, shows: "^4"}},
		"GET /join":                    {{query: "token=$joinLink", shows: "elsewhere"}},
		"POST /api/v1/join": {
			{only: nobody, body: `{"token":"$joinLink","email":"new@example.com",` + passwordKey + `}`},
			{only: nobody, body: `{"token":"$joinLink","email":"$farUser",` + passwordKey + `}`, refused: true, shows: "^4", reveals: addressIsTaken},
		},
		"POST /join": {{only: nobody, body: "token=$joinLink&email=new@example.com&" + passwordInput}},
	}
}

func userProbes() map[string][]probe {
	few := upTo(sender)
	return map[string][]probe{
		"GET /api/v1/me":                     {{may: stranger}},
		"GET /account":                       {{may: stranger}},
		"POST /account":                      {{may: stranger, body: "name=Renamed"}},
		"PUT /api/v1/me/password":            {{may: stranger, only: few, body: `{"current_` + passwordKey[1:] + `,"password":"another password"}`}},
		"POST /account/password":             {{may: stranger, only: few, body: "current_" + passwordInput + "&password=another+password"}},
		"DELETE /api/v1/me/sessions":         {{may: stranger}},
		"POST /account/logout":               {{may: stranger}},
		"GET /api/v1/me/tokens":              {{may: stranger}},
		"POST /api/v1/me/tokens":             {{may: stranger, body: `{"name":"mine"}`}},
		"POST /account/tokens":               {{may: stranger, body: "name=mine"}},
		"DELETE /api/v1/me/tokens/:token":    {{may: admin, path: api + "/me/tokens/$apiToken"}},
		"POST /account/tokens/:token/revoke": {{may: admin, path: "/account/tokens/$apiToken/revoke"}},

		"GET /api/v1/users":        {{may: admin}},
		"GET /users":               {{may: admin}},
		"POST /api/v1/users":       {{may: admin, body: `{"email":"new@example.com",` + passwordKey + `}`}},
		"POST /users":              {{may: admin, body: "email=new@example.com&" + passwordInput}},
		"GET /api/v1/users/:email": {{may: admin}},
		"GET /users/:email":        {{may: admin}},
		"PATCH /api/v1/users/:email": {
			{may: admin, body: `{"disabled":true}`}, {may: admin, body: `{"name":"Renamed"}`},
			{may: admin, path: api + "/users/stranger@example.com", body: `{"admin":true}`},
		},
		"POST /users/:email":                   {{may: admin, body: "name=Renamed"}, {may: admin, path: "/users/stranger@example.com", body: "admin=true"}},
		"POST /api/v1/users/:email/reset-link": {{may: admin}},
		"POST /users/:email/reset-link":        {{may: admin}},
		"GET /api/v1/settings":                 {{may: stranger, shows: "members_create_teams"}},
		"PATCH /api/v1/settings":               {{may: admin, body: `{"members_create_teams":false}`}},
		"POST /settings":                       {{may: admin, body: "members_create_teams=false"}},
	}
}

func teamProbes() map[string][]probe {
	return map[string][]probe{
		"GET /api/v1/teams":       {{may: stranger}},
		"GET /teams":              {{may: stranger}},
		"POST /api/v1/teams":      {{may: stranger, body: `{"name":"new"}`}},
		"POST /teams":             {{may: stranger, body: "name=new"}},
		"GET /api/v1/teams/:team": {{may: viewer}},
		"GET /teams/:team":        {{may: viewer, shows: "ownermark"}},
		"PUT /api/v1/teams/:team/members/:email": {
			{may: owner, body: `{"role":"editor"}`}, {may: owner, path: api + "/teams/$team/members/editor@example.com", body: `{"role":"owner"}`},
		},
		"DELETE /api/v1/teams/:team/members/:email": {{may: owner}, {may: owner, path: api + "/teams/$myTeam/members/$email"}},
		"POST /teams/:team/members":                 {{may: owner, body: "email=viewer@example.com&role=owner"}},
		"POST /teams/:team/members/:email/remove":   {{may: owner}},

		"GET /api/v1/teams/:team/invitations":                {{may: owner, shows: "ownermark"}},
		"POST /api/v1/teams/:team/invitations":               {{may: owner, body: `{"emails":["stranger@example.com"],"role":"owner","no_mail":true}`}},
		"POST /teams/:team/invitations":                      {{may: owner, body: "emails=stranger@example.com&role=owner&no_mail=true"}},
		"DELETE /api/v1/teams/:team/invitations/:invitation": {{may: owner}, {may: owner, path: api + "/teams/$myTeam/invitations/$invitation"}},
		"POST /teams/:team/invitations/:invitation/revoke":   {{may: owner}},
		"POST /api/v1/teams/:team/links":                     {{may: owner, body: `{"role":"viewer"}`}},
		"POST /teams/:team/links":                            {{may: owner, body: "role=viewer"}},
		"GET /api/v1/teams/:team/groups":                     {{may: owner, shows: "ownermark"}},
		"PUT /api/v1/teams/:team/groups/:group":              {{may: owner, body: `{"role":"owner"}`}},
		"POST /teams/:team/groups":                           {{may: owner, body: "group=everyone&role=owner"}},
		"DELETE /api/v1/teams/:team/groups/:group":           {{may: owner}},
		"POST /teams/:team/groups/:group/remove":             {{may: owner}},

		"GET /api/v1/tables/:table/tokens":                       {{may: owner}},
		"POST /api/v1/tables/:table/tokens":                      {{may: owner, body: `{"name":"mine"}`}},
		"DELETE /api/v1/tables/:table/tokens/:token":             {{may: owner}, {may: owner, path: api + "/tables/$myTable/tokens/$token"}},
		"POST /tables/:table/tokens":                             {{may: owner, body: "name=mine"}},
		"POST /tables/:table/tokens/:token/revoke":               {{may: owner}, {may: owner, path: "/tables/$myTable/tokens/$token/revoke"}},
		"GET /api/v1/teams/:team/leftover-tokens":                {{may: owner, shows: "ownermark"}},
		"POST /api/v1/tables/:table/tokens/:token/adopt":         {{may: owner}, {may: owner, path: api + "/tables/$myTable/tokens/$token/adopt"}},
		"POST /teams/:team/leftover-tokens/:table/:token/adopt":  {{may: owner, path: "/teams/$myTeam/leftover-tokens/$table/$token/adopt"}},
		"POST /teams/:team/leftover-tokens/:table/:token/revoke": {{may: owner, path: "/teams/$myTeam/leftover-tokens/$table/$token/revoke"}},
	}
}
