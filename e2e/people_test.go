package e2e_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/mail/mailtest"
)

func linkIn(mail mailtest.Mail) string { return regexp.MustCompile(`http\S+`).FindString(mail.Text) }

func TestLosingAccessEndsTheNextRequestAndOpenTails(t *testing.T) {
	bay := apptest.New(t)
	bay.Admin.CreateTable(t, "logs", nil)
	for name, lose := range map[string]func(user apptest.Client, email string) apptest.Answer{
		"removed": func(_ apptest.Client, email string) apptest.Answer {
			return bay.Admin.Call(t, "DELETE", "/teams/"+apptest.Team+"/members/"+email, nil)
		},
		"disabled": func(_ apptest.Client, email string) apptest.Answer {
			return bay.Admin.Call(t, "PATCH", "/users/"+email, `{"disabled": true}`)
		},
		"password": func(user apptest.Client, _ string) apptest.Answer {
			return user.Call(t, "PUT", "/me/password", map[string]any{"current_password": apptest.Password, "password": "another one"})
		},
		"logout":     func(user apptest.Client, _ string) apptest.Answer { return user.Call(t, "POST", "/logout", nil) },
		"everywhere": func(user apptest.Client, _ string) apptest.Answer { return user.Call(t, "DELETE", "/me/sessions", nil) },
		"api-token": func(user apptest.Client, _ string) apptest.Answer {
			return user.Call(t, "DELETE", "/me/tokens/"+strings.Split(user.Token, "_")[1], nil)
		},
	} {
		email := name + "@example.com"
		user := bay.Member(t, email, apptest.Team, "viewer")
		if name == "api-token" {
			user.Call(t, "POST", "/me/tokens", `{"name": "script"}`).Want(t, http.StatusCreated).Decode(t, &user)
		}
		tail := user.Open(t, "/tables/logs/tail", "")
		bay.Admin.Ingest(t, "logs", "before")
		assert.Contains(t, tail.Next(t).Data, "before", name)

		require.Less(t, lose(user, email).Status, 300, name)
		assert.Contains(t, []int{401, 404}, user.Get(t, "logs", "search").Status, name)
		bay.Admin.Ingest(t, "logs", "after")
		assert.Equal(t, "problem", tail.Next(t).Name, name)
	}
}

func TestLinksInMailIgnoreTheRequestsHost(t *testing.T) {
	inbox := mailtest.Start(t)
	bay := apptest.New(t, func(cfg *app.Config) { cfg.SMTP = inbox.URL })
	for path, body := range map[string]string{
		"/forgot-password":                        `{"email": "` + apptest.AdminEmail + `"}`,
		"/teams/" + apptest.Team + "/invitations": `{"emails": ["new@example.com"]}`,
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, bay.URL+"/api/v1"+path, strings.NewReader(body))
		require.NoError(t, err)
		request.Host = "elsewhere.example"
		request.Header = http.Header{"X-Forwarded-Host": {request.Host}, "Authorization": {"Bearer " + bay.Admin.Token}}
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		require.Less(t, response.StatusCode, 300)
		assert.Regexp(t, "^"+bay.URL+`/[\w-]+\?token=`, linkIn(inbox.Next(t)))
	}
}

func (b *browser) signOut() {
	b.t.Helper()
	b.click(".user-menu summary")
	b.follow(".user-menu button")
}

// confirm clicks a button that asks first, and says yes.
func (b *browser) confirm(button string) {
	b.t.Helper()
	b.click(button)
	b.follow(".confirm:popover-open .danger")
}

func TestALeadBringsPeopleInWithNoAdministrator(t *testing.T) {
	inbox, b := mailtest.Start(t), newBrowser(t)
	bay := apptest.New(t, func(cfg *app.Config) { cfg.SMTP = inbox.URL })
	lead, team := bay.Member(t, "lead@example.com", apptest.Team, "owner"), bay.URL+"/teams/"+apptest.Team
	lead.CreateTable(t, "checkout", nil)

	b.signIn(team, "lead@example.com", apptest.Password)
	b.fill("#emails", "On Call <on+call@example.com>; "+mailtest.Refused+"; half@")
	b.follow("#invite button")
	b.waitForText("#invited", "Invited by mail (1): on+call@example.com")
	b.waitForText("#invited", "could be read (1): half@")
	unsent := b.text("#invited pre")
	b.checkAccessibility()
	b.follow("#team-link button")
	shared := b.text("#new-link pre")
	b.confirm("#invitations tr:nth-child(2) .actions > button")
	b.open(unsent)
	b.waitForText("main", "used or withdrawn")

	b.open(linkIn(inbox.Next(t)))
	b.waitForText("main", "you are signed in as lead@example.com")
	b.follow("main form button")
	b.checkAccessibility()
	b.fill("#password", "the first one")
	b.follow("main form button")
	b.waitForText("main", "checkout")

	b.click(".user-menu summary")
	b.follow(".user-menu a")
	b.fill("#current_password", "the first one")
	b.fill("#password", "the second one")
	b.follow("#change-password button")
	b.waitForText(".notice", "password is changed")
	b.fill("#token-name", "laptop")
	b.follow("#api-tokens form button")
	script := apptest.Client{URL: bay.URL, Token: b.text("#new-token pre")}
	script.Search(t, "checkout", "")
	b.checkAccessibility()
	b.confirm("#api-tokens .actions > button")
	script.Get(t, "checkout", "search").Want(t, http.StatusUnauthorized)

	b.signOut()
	b.follow(`a[href="/forgot-password"]`)
	b.fill("#email", "on+call@example.com")
	b.follow("main form button")
	b.open(linkIn(inbox.Next(t)))
	b.fill("#password", apptest.Password)
	b.follow("main form button")
	apptest.SignIn(t, bay.URL, "on+call@example.com")

	b.signOut()
	b.disableScripts()
	b.open(shared)
	b.fill("#email", "late@example.com")
	b.fill("#password", apptest.Password)
	b.follow("main form button")
	b.waitForText("main", "checkout")
}

func TestAnAdministratorLooksAfterUsers(t *testing.T) {
	bay, b := apptest.New(t), newBrowser(t)
	lead := bay.Member(t, "lead+ops@example.com", apptest.Team, "viewer")
	lead.Call(t, "POST", "/teams", `{"name": "ops"}`).Want(t, http.StatusCreated)
	lead.CreateTable(t, "edge", map[string]any{"team": "ops"})
	shipper := apptest.Client{URL: bay.URL}
	lead.Call(t, "POST", "/tables/edge/tokens", `{"name": "shipper"}`).Decode(t, &shipper)

	b.signIn(bay.URL+"/teams", apptest.AdminEmail, apptest.Password)
	b.follow("#settings button")
	lead.Call(t, "POST", "/teams", `{"name": "another"}`).Want(t, http.StatusForbidden)

	b.open(bay.URL + "/users?q=ops")
	b.follow("tbody a")
	b.follow("#reset-link")
	assert.Contains(t, b.text("#new-link pre"), bay.URL+"/reset-password?token=")
	b.checkAccessibility()
	b.confirm(`[popovertarget="disable"]`)
	b.waitForText(".badge", "disabled")
	lead.Call(t, "GET", "/me", nil).Want(t, http.StatusUnauthorized)

	b.open(bay.URL + "/teams/ops")
	b.waitForText("#leftovers", "shipper")
	b.checkAccessibility()
	shipper.Ingest(t, "edge", "still flowing")
	b.confirm("#leftovers .actions > button")
	shipper.Call(t, "POST", "/tables/edge/ingest", "refused").Want(t, http.StatusUnauthorized)

	b.open(bay.URL + "/users/" + apptest.AdminEmail)
	b.confirm(`[popovertarget="demote"]`)
	b.waitForText(".notice", "last administrator")
}

func TestSingleSignOnInABrowser(t *testing.T) {
	b := newBrowser(t)
	provider, err := mockoidc.Run()
	require.NoError(t, err)
	t.Cleanup(func() { _ = provider.Server.Close() })
	bay := apptest.New(t, func(cfg *app.Config) {
		cfg.OIDC.Issuer, cfg.OIDC.ClientID, cfg.OIDC.ClientSecret = provider.Issuer(), provider.ClientID, provider.ClientSecret
	})
	team := bay.URL + "/teams/" + apptest.Team
	b.signIn(team, apptest.AdminEmail, apptest.Password)
	for _, group := range []string{"/eng/on call", "a/50% typo"} {
		b.fill("#group", group)
		b.follow("#groups form button")
	}
	b.confirm("#groups tr:last-child .actions > button")
	assert.JSONEq(t, `{"groups": [{"group": "/eng/on call", "role": "viewer"}]}`, bay.Admin.Call(t, "GET", "/teams/"+apptest.Team+"/groups", nil).Body)
	b.checkAccessibility()
	b.signOut()

	signOn := func(verified bool, groups ...string) {
		provider.QueueUser(&mockoidc.MockUser{Subject: "7", Email: "engineer@example.com", EmailVerified: verified, Groups: groups})
		b.open(team)
		b.follow("#sso")
	}
	signOn(false, "/eng/on call")
	b.waitForText(".notice", "engineer@example.com is verified")
	b.checkAccessibility()
	signOn(true, "/eng/on call")
	b.waitForText("#members", "by the group /eng/on call")
	b.signOut()
	signOn(true)
	b.waitForText("main", "no team")
}
