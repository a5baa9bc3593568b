package accounts_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

func TestSetupMakesASignedInAdministratorAndATeam(t *testing.T) {
	f := newEmpty(t)
	req := f.setupRequest()
	req.Email, req.Team = " Admin@Example.com ", " Payments "
	result, err := f.Setup(t.Context(), req)
	require.NoError(t, err)
	assert.Equal(t, "Payments", result.Team)

	who, err := f.Authenticate(t.Context(), result.Token)
	require.NoError(t, err)
	assert.Equal(t, result.Principal, who)
	me, err := f.Me(t.Context(), who)
	require.NoError(t, err)
	assert.True(t, me.Admin)
	team, err := f.Team(t.Context(), who, "Payments")
	require.NoError(t, err)
	assert.Equal(t, []accounts.Member{{Email: adminEmail, Name: "admin", Role: models.Owner}}, team.Members)
}

func TestSetupLinkSurvivesMistakes(t *testing.T) {
	f := newEmpty(t)
	for _, tc := range []struct {
		spoil func(*accounts.SetupRequest)
		code  fault.Code
		field string
	}{
		{func(r *accounts.SetupRequest) { r.Token = "" }, fault.Forbidden, ""},
		{func(r *accounts.SetupRequest) { r.Token = r.Token[1:] }, fault.Forbidden, ""},
		{func(r *accounts.SetupRequest) { r.Token = newEmpty(t).setupRequest().Token }, fault.Forbidden, ""},
		{func(r *accounts.SetupRequest) { r.Email = "admin" }, fault.Invalid, "email"},
		{func(r *accounts.SetupRequest) { r.Password = "short" }, fault.Invalid, "password"},
		{func(r *accounts.SetupRequest) { r.Team = "a/b" }, fault.Invalid, "team"},
	} {
		req := f.setupRequest()
		tc.spoil(&req)
		_, err := f.Setup(t.Context(), req)
		assertFault(t, err, tc.code, tc.field)
	}
	_, err := f.Setup(t.Context(), f.setupRequest())
	require.NoError(t, err)
}

func TestSetupLinkWorksOnceEvenInARace(t *testing.T) {
	f := newEmpty(t)
	req := f.setupRequest()
	outcomes := together(4, func(i int) error {
		mine := req
		mine.Email, mine.Team = fmt.Sprintf("user%d@example.com", i), fmt.Sprint("team", i)
		_, err := f.Setup(t.Context(), mine)
		return err
	})
	assert.Equal(t, map[fault.Code]int{"": 1, fault.Conflict: 3}, outcomes)
	assertFault(t, f.CheckSetup(t.Context(), req.Token), fault.Conflict, "")
	assert.Empty(t, f.setupRequest().Token)
}

func TestEnsureAdminActsOnlyAtTheFirstStart(t *testing.T) {
	f := newEmpty(t)
	assertFault(t, f.EnsureAdmin(t.Context(), adminEmail, ""), fault.Invalid, "password")
	require.NoError(t, f.EnsureAdmin(t.Context(), adminEmail, password))
	require.NoError(t, f.EnsureAdmin(t.Context(), adminEmail, "another password"))
	require.NoError(t, f.EnsureAdmin(t.Context(), "second@example.com", password))
	assert.Empty(t, f.setupRequest().Token)

	session, err := f.Login(t.Context(), home, accounts.LoginRequest{Email: adminEmail, Password: password})
	require.NoError(t, err)
	users, err := f.Users(t.Context(), session.Principal, accounts.ListRequest{})
	require.NoError(t, err)
	assert.Len(t, users.Items, 1)
	_, err = f.CreateTeam(t.Context(), session.Principal, accounts.TeamRequest{Name: "first"})
	require.NoError(t, err)
}
