package accounts_test

import (
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

func assertSignedOut(t *testing.T, service *accounts.Service, bearer string) {
	t.Helper()
	who, err := service.Authenticate(t.Context(), bearer)
	assertFault(t, err, fault.SignedOut, "")
	assert.Zero(t, who)
}

func TestSessionOutlivesARestartButNotItsExpiry(t *testing.T) {
	f := newFixture(t)
	f.now = f.session.ExpiresAt.Add(-time.Second)
	who, err := f.restarted(secret).Authenticate(t.Context(), f.session.Token)
	require.NoError(t, err)
	assert.Equal(t, f.admin, who)

	f.now = f.session.ExpiresAt.Add(time.Second)
	assertSignedOut(t, f.Service, f.session.Token)

	require.NoError(t, f.login(home, adminEmail, password))
	var kept int64
	require.NoError(t, f.db.Read(t.Context()).Model(&models.Session{}).Count(&kept).Error)
	assert.EqualValues(t, 1, kept, "a sign-in clears away expired sessions")
}

func TestLogoutEndsOneSessionOnEveryServer(t *testing.T) {
	f := newFixture(t)
	other, err := f.Login(t.Context(), home, accounts.LoginRequest{Email: adminEmail, Password: password})
	require.NoError(t, err)
	_, err = f.Authenticate(t.Context(), f.session.Token)
	require.NoError(t, err)

	require.NoError(t, f.restarted(secret).Logout(t.Context(), f.session.Token))
	assertSignedOut(t, f.Service, f.session.Token)
	require.NoError(t, f.Logout(t.Context(), f.session.Token))
	require.NoError(t, f.Logout(t.Context(), ""))
	_, err = f.Authenticate(t.Context(), other.Token)
	require.NoError(t, err)
}

func TestTokensThatThisServerDidNotSignAreRefused(t *testing.T) {
	f := newFixture(t)
	var claims jwt.RegisteredClaims
	_, _, err := jwt.NewParser().ParseUnverified(f.session.Token, &claims)
	require.NoError(t, err)
	signed := func(method jwt.SigningMethod, key any) string {
		token, err := jwt.NewWithClaims(method, claims).SignedString(key)
		require.NoError(t, err)
		return token
	}
	for name, bearer := range map[string]string{
		"unsigned":                              signed(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType),
		"signed with the bare secret":           signed(jwt.SigningMethodHS256, []byte(secret)),
		"from other records of the same secret": newFixture(t).session.Token,
		"cut short":                             f.session.Token[:len(f.session.Token)-4],
		"only dots":                             "..",
		"only a colon":                          ":",
		"not text":                              "\xff\x00:\xff",
		"huge":                                  strings.Repeat("a.", 1<<19),
	} {
		t.Run(name, func(t *testing.T) { assertSignedOut(t, f.Service, bearer) })
	}
	assertSignedOut(t, f.restarted("a new secret"), f.session.Token)
}

func TestNoTokenIsNobody(t *testing.T) {
	f := newFixture(t)
	who, err := f.Authenticate(t.Context(), "")
	require.NoError(t, err)
	_, err = f.Me(t.Context(), who)
	assertFault(t, err, fault.SignedOut, "")
}

func BenchmarkAuthenticate(b *testing.B) {
	f := newFixture(b)
	f.table("logs", "main")
	for name, bearer := range map[string]string{"session": f.session.Token, "ingest token": f.token("logs", "shipper", "").Token} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := f.Authenticate(b.Context(), bearer)
				require.NoError(b, err)
			}
		})
	}
}

func TestSignInsAreAuditedWithoutWhatWasTyped(t *testing.T) {
	f := newFixture(t)
	require.Error(t, f.login(home, adminEmail, "a guess"))
	require.Error(t, f.login(home, "my-p@ssword", "a guess"))
	other := f.signIn("admin")
	require.NoError(t, f.LogoutEverywhere(t.Context(), f.admin))
	assertSignedOut(t, f.Service, other.Token)
	assertSignedOut(t, f.Service, f.session.Token)
	assert.Equal(t, []string{
		"user.sign_in_failed admin: The e-mail address or the password is wrong.",
		"user.sign_in_failed an unknown address: The e-mail address or the password is wrong.",
		"admin user.sign_in admin: with a password",
		"admin user.sign_out admin: everywhere",
	}, f.audited("user.sign")[1:])
}
