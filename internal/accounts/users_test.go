package accounts_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

func TestOnlyAdministratorsCreateAndListUsers(t *testing.T) {
	f := newFixture(t)
	owner := f.member("owner", models.Owner)
	req := accounts.UserRequest{Email: "Deputy+Logs@localhost", Name: " 運用 Deputy ", Password: "12345678", Admin: true}
	_, err := f.CreateUser(t.Context(), owner, req)
	assertFault(t, err, fault.Forbidden, "")
	_, err = f.Users(t.Context(), owner)
	assertFault(t, err, fault.Forbidden, "")

	created, err := f.CreateUser(t.Context(), f.admin, req)
	require.NoError(t, err)
	assert.Equal(t, models.User{ID: 3, Email: "deputy+logs@localhost", Name: "運用 Deputy", Admin: true, CreatedAt: f.now}, created)
	users, err := f.Users(t.Context(), f.admin)
	require.NoError(t, err)
	require.Len(t, users, 3)
	assert.Equal(t, created.Email, users[1].Email)
	assert.Empty(t, users[1].PasswordHash)

	var stored models.User
	require.NoError(t, f.db.Read(t.Context()).Take(&stored, created.ID).Error)
	assert.Regexp(t, `^\$argon2id\$v=19\$m=19456,t=2,p=1\$`, stored.PasswordHash)
}

func TestBadUsersAreRefusedByField(t *testing.T) {
	f := newFixture(t)
	refuses := func(code fault.Code, field string, req accounts.UserRequest) {
		t.Helper()
		_, err := f.CreateUser(t.Context(), f.admin, req)
		assertFault(t, err, code, field)
	}
	for _, email := range []string{"", "user", "@example.com", "a b@example.com", "User <a@example.com>", "a@b, c@d", "a\u009b@b", strings.Repeat("a", 253) + "@b"} {
		refuses(fault.Invalid, "email", accounts.UserRequest{Email: email, Password: password})
	}
	for _, password := range []string{"", "1234567", "ééééééé", strings.Repeat("x", 1025)} {
		refuses(fault.Invalid, "password", accounts.UserRequest{Email: "user@example.com", Password: password})
	}
	for _, name := range []string{"two\nlines", "\x1b[31m", "\xff", strings.Repeat("x", 256)} {
		refuses(fault.Invalid, "name", accounts.UserRequest{Email: "user@example.com", Name: name, Password: password})
	}
	refuses(fault.Conflict, "email", accounts.UserRequest{Email: strings.ToUpper(adminEmail), Password: password})
}
