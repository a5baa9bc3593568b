package accounts_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

func (f *fixture) apiToken(who access.Principal) accounts.NewAPIToken {
	token, err := f.CreateAPIToken(f.t.Context(), who, accounts.APITokenRequest{Name: "laptop", ExpiresIn: "2d"})
	require.NoError(f.t, err)
	_, err = f.Authenticate(f.t.Context(), token.Token)
	require.NoError(f.t, err)
	return token
}

func TestDisablingEndsEveryWayInAndKeepsTheRoles(t *testing.T) {
	f := newFixture(t)
	user := f.member("user", models.Editor)
	session, token, reset := f.signIn("user"), f.apiToken(user), f.resetToken(f.admin, "user")
	require.NoError(t, f.change(f.admin, "user", accounts.AccountRequest{Disabled: new(true)}))
	_, err := f.Me(t.Context(), user)
	assertFault(t, err, fault.SignedOut, "")
	require.ErrorContains(t, f.login(home, "user@example.com", password), "disabled")
	require.ErrorContains(t, f.login(home, "user@example.com", "a guess"), "wrong")

	require.NoError(t, f.change(f.admin, "user", accounts.AccountRequest{Disabled: new(false)}))
	assertSignedOut(t, f.Service, session.Token)
	assertSignedOut(t, f.Service, token.Token)
	assertFault(t, f.reset(reset), fault.NotFound, "")
	assert.Equal(t, []string{"main editor"}, f.roles(f.signIn("user").Principal))
	assert.Equal(t, []string{"admin member.disable user: editor"}, f.audited("member.disable"))
}

func TestAUserChangesOnlyTheirOwnName(t *testing.T) {
	f := newFixture(t)
	owner := f.member("owner", models.Owner)
	assertFault(t, f.change(owner, "owner", accounts.AccountRequest{Admin: new(true)}), fault.Forbidden, "")
	for _, other := range []string{"admin", "nobody"} {
		assertFault(t, f.change(owner, other, accounts.AccountRequest{Name: new("x")}), fault.Forbidden, "")
	}
	assertFault(t, f.change(owner, "owner", accounts.AccountRequest{Name: new("a\nb")}), fault.Invalid, "name")
	require.NoError(t, f.change(owner, "owner", accounts.AccountRequest{Name: new(" Team Lead ")}))
	assert.Equal(t, "Team Lead", f.account("owner").Name)
	f.signIn("owner")
}

func TestThereIsAlwaysAnAdministrator(t *testing.T) {
	f := newFixture(t)
	promote, demote := accounts.AccountRequest{Admin: new(true)}, accounts.AccountRequest{Admin: new(false)}
	deputy := f.user("deputy")
	require.NoError(t, f.change(f.admin, "deputy", accounts.AccountRequest{Admin: new(true), Disabled: new(true)}))
	assertFault(t, f.change(f.admin, "admin", demote), fault.Conflict, "")
	assertFault(t, f.change(f.admin, "admin", accounts.AccountRequest{Disabled: new(true), TakeOver: true}), fault.Conflict, "")
	require.NoError(t, f.change(f.admin, "deputy", accounts.AccountRequest{Disabled: new(false)}))

	invitation, reset := f.invite(deputy, "alias", models.Owner), f.resetToken(deputy, "admin")
	require.NoError(t, f.change(f.admin, "deputy", demote))
	assert.Empty(t, f.roles(deputy))
	assert.False(t, f.works(invitation))
	assertFault(t, f.reset(reset), fault.NotFound, "")

	require.NoError(t, f.change(f.admin, "deputy", promote))
	callers, names := []access.Principal{f.admin, deputy}, []string{"admin", "deputy"}
	assert.Equal(t, map[fault.Code]int{"": 1, fault.Conflict: 1}, together(2, func(i int) error { return f.change(callers[i], names[i], demote) }))
}

func TestDisablingLeavesNoTeamWithoutAnOwner(t *testing.T) {
	f := newFixture(t)
	f.member("first", models.Owner)
	f.member("second", models.Owner)
	require.NoError(t, f.RemoveMember(t.Context(), f.admin, "main", adminEmail))
	disable := accounts.AccountRequest{Disabled: new(true)}
	require.NoError(t, f.change(f.admin, "first", disable))
	require.ErrorContains(t, f.change(f.admin, "second", disable), "last owner of main")
	assertFault(t, f.setRole(f.admin, "second", models.Viewer), fault.Conflict, "")
	assertFault(t, f.RemoveMember(t.Context(), f.admin, "main", "second@example.com"), fault.Conflict, "")

	disable.TakeOver = true
	require.NoError(t, f.change(f.admin, "second", disable))
	assert.True(t, f.account("admin").Teams[0].LastOwner)
	require.NoError(t, f.RemoveMember(t.Context(), f.admin, "main", "second@example.com"))
}

func TestAnAPITokenActsAsItsUserUntilItExpiresOrIsRevoked(t *testing.T) {
	f := newFixture(t)
	user := f.member("user", models.Viewer)
	token, revoked := f.apiToken(user), f.apiToken(user)
	who, err := f.Authenticate(t.Context(), token.Token)
	require.NoError(t, err)
	assert.Equal(t, []string{"main viewer"}, f.roles(who))
	_, err = f.CreateAPIToken(t.Context(), who, accounts.APITokenRequest{Name: "heir"})
	assertFault(t, err, fault.Forbidden, "")
	assertSignedOut(t, f.Service, token.Token+"A")

	assertFault(t, f.RevokeAPIToken(t.Context(), f.admin, revoked.ID), fault.NotFound, "")
	require.NoError(t, f.RevokeAPIToken(t.Context(), user, revoked.ID))
	assertSignedOut(t, f.Service, revoked.Token)

	lastUse := token.ExpiresAt.Add(-time.Second)
	f.now = lastUse
	_, err = f.Authenticate(t.Context(), token.Token)
	require.NoError(t, err)
	f.now = token.ExpiresAt
	assertSignedOut(t, f.Service, token.Token)
	listed, err := f.APITokens(t.Context(), user)
	require.NoError(t, err)
	require.Len(t, listed, 1)
	assert.True(t, listed[0].Expired)
	assert.WithinDuration(t, lastUse, *listed[0].LastUsedAt, 0)
}

func TestTheRecordsHoldNoSecretOfATokenOrALink(t *testing.T) {
	f := newFixture(t)
	token := f.apiToken(f.admin).Token
	secrets := []string{token[len(token)-26:], f.invite(f.admin, "new", ""), f.teamLink(f.admin), f.resetToken(f.admin, "admin")}
	for _, table := range []string{"api_tokens", "invitations", "password_resets", "audit_entries"} {
		var rows []map[string]any
		require.NoError(t, f.db.Read(t.Context()).Table(table).Find(&rows).Error)
		require.NotEmpty(t, rows)
		for _, secret := range secrets {
			assert.NotContains(t, fmt.Sprint(rows), secret)
		}
	}
}
