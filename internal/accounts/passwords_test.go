package accounts_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const newPassword = "battery staple"

func (f *fixture) resetToken(who access.Principal, name string) string {
	link, err := f.CreateResetLink(f.t.Context(), who, name+"@example.com")
	require.NoError(f.t, err)
	return tokenIn(f.t, link.Link)
}

func (f *fixture) reset(token string) error {
	_, err := f.ResetPassword(f.t.Context(), accounts.ResetRequest{Token: token, Password: newPassword})
	return err
}

func TestChangingThePasswordEndsEverySessionAndResetLink(t *testing.T) {
	f := newFixture(t)
	other, token, reset := f.signIn("admin"), f.apiToken(f.admin), f.resetToken(f.admin, "admin")
	change := func(current, next string) (accounts.Session, error) {
		return f.ChangePassword(t.Context(), f.admin, home, accounts.PasswordRequest{Current: current, Password: next})
	}
	_, err := change("a guess", newPassword)
	assertFault(t, err, fault.Invalid, "current_password")
	_, err = change(password, "short")
	assertFault(t, err, fault.Invalid, "password")
	session, err := change(password, newPassword)
	require.NoError(t, err)

	assertSignedOut(t, f.Service, f.session.Token)
	assertSignedOut(t, f.Service, other.Token)
	assertFault(t, f.reset(reset), fault.NotFound, "")
	for _, bearer := range []string{session.Token, token.Token} {
		_, err = f.Authenticate(t.Context(), bearer)
		require.NoError(t, err)
	}
	assertFault(t, f.login(home, adminEmail, password), fault.SignedOut, "")
	require.NoError(t, f.login(home, adminEmail, newPassword))
}

func TestAnAdministratorsResetLinkWorksOnce(t *testing.T) {
	f := newFixture(t)
	owner := f.member("owner", models.Owner)
	_, err := f.CreateResetLink(t.Context(), owner, "owner@example.com")
	assertFault(t, err, fault.Forbidden, "")
	assertFault(t, f.ForgotPassword(t.Context(), home, "owner@example.com"), fault.Conflict, "")

	replaced, link := f.resetToken(f.admin, "owner"), f.resetToken(f.admin, "owner")
	session, token := f.signIn("owner"), f.apiToken(owner)
	assertFault(t, f.reset(replaced), fault.NotFound, "")
	assert.Equal(t, map[fault.Code]int{"": 1, fault.NotFound: 1}, together(2, func(int) error { return f.reset(link) }))
	assertSignedOut(t, f.Service, session.Token)
	assertSignedOut(t, f.Service, token.Token)
	require.NoError(t, f.login(home, "owner@example.com", newPassword))
}

func TestAForgottenPasswordIsResetByMail(t *testing.T) {
	f := newFixture(t)
	inbox := f.withMail()
	ask := func(email string) error {
		defer f.Wait()
		return f.ForgotPassword(t.Context(), home, email)
	}
	for _, email := range []string{"stranger@example.com", " Admin@example.com"} {
		for range 3 {
			require.NoError(t, ask(email))
		}
		assertFault(t, ask(email), fault.Limited, "")
	}
	require.Equal(t, 3, inbox.Unread())
	first := inbox.Next(t)
	assert.Equal(t, adminEmail, first.To)
	assert.Contains(t, first.Text, "\n"+publicURL+"/reset-password?token=")

	f.now = f.now.Add(time.Hour)
	assertFault(t, f.reset(tokenIn(t, first.Text)), fault.NotFound, "")
	f.now = f.now.Add(-time.Second)
	require.NoError(t, f.reset(tokenIn(t, first.Text)), "a later request, which anyone can make, leaves the link alone")
	assertFault(t, f.reset(tokenIn(t, inbox.Next(t).Text)), fault.NotFound, "")
}

func TestRecoveryEnablesAUserAndPromotesOnlyIfAsked(t *testing.T) {
	f := newFixture(t)
	f.user("user")
	require.NoError(t, f.change(f.admin, "user", accounts.AccountRequest{Disabled: new(true)}))
	_, err := f.Recover(t.Context(), "root@example.com", true)
	require.ErrorContains(t, err, "The administrators are "+adminEmail)
	for _, admin := range []bool{false, true} {
		fresh, err := f.Recover(t.Context(), "User@example.com", admin)
		require.NoError(t, err)
		require.NoError(t, f.login(home, "user@example.com", fresh))
		assert.Equal(t, admin, f.account("user").Admin)
	}
}
