package accounts_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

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
	_, err = f.Users(t.Context(), owner, accounts.ListRequest{})
	assertFault(t, err, fault.Forbidden, "")

	created, err := f.CreateUser(t.Context(), f.admin, req)
	require.NoError(t, err)
	assert.Equal(t, models.User{ID: 3, Email: "deputy+logs@localhost", Name: "運用 Deputy", Admin: true, CreatedAt: f.now}, created)
	users, err := f.Users(t.Context(), f.admin, accounts.ListRequest{})
	require.NoError(t, err)
	require.Len(t, users.Items, 3)
	assert.Equal(t, created.Email, users.Items[1].Email)
	assert.Empty(t, users.Items[1].PasswordHash)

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

func TestUsersAreSearchedAndPaged(t *testing.T) {
	f := newFixture(t)
	crowd := make([]models.User, 2500)
	for i := range crowd {
		crowd[i] = models.User{Email: fmt.Sprintf("user%04d@example.com", i), Name: "Équipe " + fmt.Sprint(i%2), Disabled: i == 7}
	}
	require.NoError(t, f.db.Write(t.Context(), func(tx *gorm.DB) error { return tx.Create(crowd).Error }))
	for req, want := range map[accounts.ListRequest]string{
		{}:                                  "2501 of 2501, admin to user2499",
		{Offset: 1, Limit: 50}:              "50 of 2501, user0000 to user0049",
		{Query: "éQUIPE  user24", Limit: 5}: "5 of 100, user2400 to user2404",
		{Query: "disabled"}:                 "1 of 1, user0007 to user0007",
		{Query: "administrator"}:            "1 of 1, admin to admin",
		{Query: "*"}:                        "0 of 0",
		{Query: "user[0-9]"}:                "0 of 0",
		{Offset: 2500}:                      "1 of 2501, user2499 to user2499",
		{Query: "%"}:                        "0 of 0",
		{Offset: 1 << 62, Limit: 1 << 62}:   "0 of 2501",
	} {
		page, err := f.Users(t.Context(), f.admin, req)
		require.NoError(t, err)
		got := fmt.Sprintf("%d of %d", len(page.Items), page.Matching)
		if len(page.Items) > 0 {
			got += fmt.Sprintf(", %s to %s", page.Items[0].Email, page.Items[len(page.Items)-1].Email)
		}
		assert.Equal(t, want, strings.ReplaceAll(got, "@example.com", ""), req)
	}
	_, err := f.Users(t.Context(), f.admin, accounts.ListRequest{Offset: -1})
	assertFault(t, err, fault.Invalid, "")
}
