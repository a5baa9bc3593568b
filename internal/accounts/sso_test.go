package accounts_test

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/sso"
	"github.com/logbay/logbay/models"
)

type claims = map[string]any

// person is a user of the provider, with what the ID token and the user info say of them.
type person struct {
	subject     string
	token, info claims
}

func employee(name string, groups ...string) person {
	return person{subject: name, token: claims{"email": name + "@example.com", "email_verified": true, "groups": groups}}
}

func (p person) ID() string { return p.subject }

func (p person) Userinfo([]string) ([]byte, error) {
	info := claims{"sub": p.subject}
	maps.Copy(info, p.info)
	return json.Marshal(info)
}

func (p person) Claims(_ []string, base *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	all := jwt.MapClaims{"iss": base.Issuer, "sub": p.subject, "aud": base.Audience, "exp": base.ExpiresAt, "nonce": base.Nonce}
	maps.Copy(all, p.token)
	return all, nil
}

type ssoFixture struct {
	*fixture
	mock *mockoidc.MockOIDC
}

func withSSO(f *fixture, cfg sso.Config) ssoFixture {
	mock, err := mockoidc.Run()
	require.NoError(f.t, err)
	f.t.Cleanup(func() { _ = mock.Server.Close() })
	cfg.Issuer, cfg.ClientID, cfg.ClientSecret, cfg.GroupsClaim = mock.Issuer(), mock.ClientID, mock.ClientSecret, cmp.Or(cfg.GroupsClaim, "groups")
	f.provider, err = sso.New(cfg, publicURL+accounts.SSOCallbackPath)
	require.NoError(f.t, err)
	f.Service = f.restarted(secret)
	return ssoFixture{f, mock}
}

// visit goes to the provider as a browser would, and stops before the way back.
func (f ssoFixture) visit(user person) (accounts.SSOStart, sso.Answer) {
	start, err := f.StartSSO(f.t.Context(), "/next")
	require.NoError(f.t, err)
	f.mock.QueueUser(user)
	browser := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := browser.Get(start.URL)
	require.NoError(f.t, err)
	defer response.Body.Close()
	back, err := response.Location()
	require.NoError(f.t, err)
	return start, sso.Answer{State: back.Query().Get("state"), Code: back.Query().Get("code")}
}

func (f ssoFixture) try(user person) (accounts.Session, error) {
	start, answer := f.visit(user)
	session, _, err := f.FinishSSO(f.t.Context(), home, start.Ticket, answer)
	return session, err
}

func (f ssoFixture) signOn(user person) access.Principal {
	f.t.Helper()
	session, err := f.try(user)
	require.NoError(f.t, err)
	return session.Principal
}

func (f ssoFixture) setGroup(name string, role models.Role) {
	_, err := f.SetGroup(f.t.Context(), f.admin, "main", accounts.GroupRequest{Group: name, Role: role})
	require.NoError(f.t, err)
}

func TestASignOnEndsOnlyInTheBrowserThatBeganIt(t *testing.T) {
	f := withSSO(newFixture(t), sso.Config{})
	finish := func(ticket string, answer sso.Answer) error {
		_, _, err := f.FinishSSO(t.Context(), home, ticket, answer)
		return err
	}
	start, answer := f.visit(employee("user"))
	address, err := url.Parse(start.URL)
	require.NoError(t, err)
	assert.Equal(t, "S256", address.Query().Get("code_challenge_method"))
	assert.Equal(t, "openid email profile groups", address.Query().Get("scope"))

	other, stolen := f.visit(employee("other"))
	for _, ticket := range []string{"", other.Ticket, f.session.Token} {
		require.ErrorContains(t, finish(ticket, answer), "another browser")
	}
	require.ErrorContains(t, finish(start.Ticket, sso.Answer{State: answer.State, Code: stolen.Code}), "could not be confirmed")
	require.ErrorContains(t, finish(start.Ticket, sso.Answer{State: answer.State, Error: "access_denied"}), "access_denied")
	assertSignedOut(t, f.Service, start.Ticket)

	session, next, err := f.FinishSSO(t.Context(), home, start.Ticket, answer)
	require.NoError(t, err)
	assert.Equal(t, "/next", next)
	assert.Equal(t, f.now.Add(24*time.Hour), session.ExpiresAt)
	require.Error(t, finish(start.Ticket, answer), "a code works once")

	start, answer = f.visit(employee("user"))
	f.now = f.now.Add(accounts.SSOPatience)
	require.ErrorContains(t, finish(start.Ticket, answer), "too long")
}

func TestWhatAProviderMustSay(t *testing.T) {
	f := withSSO(newFixture(t), sso.Config{Domains: []string{"Example.com"}})
	for cause, changed := range map[string]claims{
		"nonce":              {"nonce": "another"},
		"audience":           {"aud": "another client"},
		"different provider": {"iss": "https://id.example.org"},
		"expired":            {"exp": time.Now().Add(-time.Hour).Unix()},
		"has not verified":   {"email_verified": "false"},
		"does not say":       {"email_verified": nil},
		"no e-mail address":  {"email": nil},
		"not at a domain":    {"email": "admin@not-example.com"},
		"not valid":          {"email": "a b@example.com"},
	} {
		user := employee("admin")
		maps.Copy(user.token, changed)
		_, err := f.try(user)
		require.ErrorContains(t, err, cause)
	}
	assert.Len(t, f.audited("user.sign_in_failed"), 9)
	assert.Empty(t, f.account("admin").SSOIssuer)

	_, err := f.try(person{"1", claims{"email": adminEmail}, claims{"email": "own@example.com", "email_verified": true}})
	require.ErrorContains(t, err, "does not say")
	_, err = f.try(person{"1", nil, claims{"sub": "2", "email": adminEmail, "email_verified": true}})
	require.ErrorContains(t, err, "another subject")
}

func TestProvidersSpellTheirClaimsDifferently(t *testing.T) {
	f := withSSO(newFixture(t), sso.Config{GroupsClaim: "realm.roles", TrustEmail: true})
	f.setGroup("/eng/on call", models.Editor)
	for _, user := range []person{
		{"path", claims{"email": "Path@Example.com", "realm": claims{"roles": []string{"/eng/on call", "/eng/on call"}}}, nil},
		{"lone", claims{"email": "lone@example.com", "email_verified": "true", "realm.roles": "/eng/on call"}, nil},
		{"thin", nil, claims{"email": "thin@example.com", "name": "Thin Token", "realm.roles": []string{"/eng/on call"}}},
	} {
		assert.Equal(t, []string{"main editor"}, f.roles(f.signOn(user)), user.subject)
	}
	assert.Equal(t, "Thin Token", f.account("thin").Name)
	_, err := f.try(person{"unverified", claims{"email": adminEmail, "email_verified": false}, nil})
	require.ErrorContains(t, err, "has not verified")
}

func TestRolesFollowGroups(t *testing.T) {
	f := withSSO(newFixture(t), sso.Config{})
	f.setGroup("engineers", models.Viewer)
	user := f.signOn(employee("user", "engineers", "on-call"))
	assert.Equal(t, []string{"main viewer"}, f.roles(user))
	f.setGroup("on-call", models.Editor)
	assert.Equal(t, []string{"main editor"}, f.roles(user))
	assertFault(t, f.setRole(f.admin, "user", models.Viewer), fault.Conflict, "")
	assert.Equal(t, []string{"main viewer"}, f.roles(f.signOn(employee("user", "engineers"))))
	assert.Empty(t, f.roles(f.signOn(employee("user"))))

	require.NoError(t, f.setRole(f.admin, "user", models.Viewer))
	assert.Equal(t, []string{"main editor"}, f.roles(f.signOn(employee("user", "on-call"))))
	require.NoError(t, f.RemoveGroup(t.Context(), f.admin, "main", "on-call"))
	assert.Equal(t, []string{"main viewer"}, f.roles(user), "a role that was given by hand stays")

	f.now = f.now.Add(25 * time.Hour)
	f.setGroup("on-call", models.Editor)
	assert.Equal(t, []string{"main viewer"}, f.roles(user), "they may have left the group since")
}

func TestALostGroupLeavesNoTeamWithoutAnOwner(t *testing.T) {
	f := withSSO(newFixture(t), sso.Config{})
	f.setGroup("leads", models.Owner)
	lead := f.signOn(employee("lead", "leads"))
	require.NoError(t, f.RemoveMember(t.Context(), f.admin, "main", adminEmail))
	assertFault(t, f.RemoveGroup(t.Context(), lead, "main", "leads"), fault.Conflict, "")
	assert.Equal(t, []string{"main owner"}, f.roles(f.signOn(employee("lead"))))
	assert.Len(t, f.audited("member.keep"), 1)

	assert.Equal(t, []string{"main owner"}, f.roles(f.signOn(employee("heir", "leads"))))
	assert.Empty(t, f.roles(lead))
}

func TestASignOnFindsTheAccount(t *testing.T) {
	f := newFixture(t)
	inbox := f.withMail()
	p := withSSO(f, sso.Config{})
	assert.Equal(t, f.admin, p.signOn(employee("admin")))
	f.signIn("admin")

	user := f.member("user", models.Editor)
	assert.Equal(t, user, p.signOn(employee("user")))
	assertFault(t, f.login(home, "user@example.com", password), fault.SignedOut, "")
	require.NoError(t, f.ForgotPassword(t.Context(), home, "user@example.com"))
	f.Wait()
	assert.NotContains(t, inbox.Next(t).Text, "token=")

	renamed := employee("user")
	renamed.token["email"] = "renamed@example.com"
	assert.Equal(t, user, p.signOn(renamed))
	_, err := p.try(employee("renamed"))
	assertFault(t, err, fault.Conflict, "")
	require.NoError(t, f.change(f.admin, "renamed", accounts.AccountRequest{UnlinkSSO: true}))
	assert.Equal(t, user, p.signOn(employee("renamed")))

	require.NoError(t, f.change(f.admin, "renamed", accounts.AccountRequest{Disabled: new(true)}))
	_, err = p.try(employee("renamed"))
	require.ErrorContains(t, err, "disabled")
}

func TestASignOnAcceptsInvitationsAndShutsOutAnImpostor(t *testing.T) {
	f := withSSO(newFixture(t), sso.Config{})
	impostor, err := f.join(f.teamLink(f.admin), "chief")
	require.NoError(t, err)
	token := f.apiToken(impostor.Principal)
	f.signOn(employee("chief"))
	assertSignedOut(t, f.Service, impostor.Token)
	assertSignedOut(t, f.Service, token.Token)
	assertFault(t, f.login(home, "chief@example.com", password), fault.SignedOut, "")

	f.invite(f.admin, "new", models.Editor)
	assert.Equal(t, []string{"main editor"}, f.roles(f.signOn(employee("new"))))
}

func TestASignOnDoesNotTakeThePlaceOfTheSetup(t *testing.T) {
	_, err := withSSO(newEmpty(t), sso.Config{}).try(employee("early"))
	require.ErrorContains(t, err, "setup link")
}

func TestAProviderThatIsDownIsAskedAgain(t *testing.T) {
	f := withSSO(newFixture(t), sso.Config{})
	f.mock.QueueError(&mockoidc.ServerError{Code: http.StatusServiceUnavailable})
	_, err := f.StartSSO(t.Context(), "/")
	assertFault(t, err, fault.Busy, "")
	f.signOn(employee("user"))
}
