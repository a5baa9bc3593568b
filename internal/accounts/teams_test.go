package accounts_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

func (f *fixture) roles(who access.Principal) (roles []string) {
	teams, err := f.Teams(f.t.Context(), who)
	require.NoError(f.t, err)
	for _, team := range teams {
		roles = append(roles, team.Name+" "+string(team.Role))
	}
	return roles
}

func TestAMemberOfAnyTeamMayFoundAnother(t *testing.T) {
	f := newFixture(t)
	user := f.user("user")
	_, err := f.CreateTeam(t.Context(), user, accounts.TeamRequest{Name: "Edge"})
	assertFault(t, err, fault.Forbidden, "")

	require.NoError(t, f.setRole(f.admin, "user", models.Viewer))
	team, err := f.CreateTeam(t.Context(), user, accounts.TeamRequest{Name: "Edge"})
	require.NoError(t, err)
	assert.Equal(t, []accounts.Member{{Email: "user@example.com", Name: "user", Role: models.Owner}}, team.Members)
	assert.Equal(t, []string{"Edge owner", "main viewer"}, f.roles(user))
	assert.Equal(t, []string{"Edge owner", "main owner"}, f.roles(f.admin))
}

func TestTeamNames(t *testing.T) {
	f := newFixture(t)
	create := func(name string) error {
		_, err := f.CreateTeam(t.Context(), f.admin, accounts.TeamRequest{Name: name})
		return err
	}
	for _, name := range []string{"a", "7", "Site-Reliability", "eu.west_1~b", " padded ", strings.Repeat("x", 64)} {
		assert.NoError(t, create(name), name)
	}
	for _, name := range []string{"", " ", ".", "..", "two words", "a/b", "a%2f", "<b>", "équipe", "\xff", strings.Repeat("x", 65)} {
		assertFault(t, create(name), fault.Invalid, "name")
	}
	assertFault(t, create("MAIN"), fault.Conflict, "name")
}

func TestOnlyOwnersChangeMembersButAnyoneMayLeave(t *testing.T) {
	f := newFixture(t)
	owner, editor, stranger := f.member("owner", models.Owner), f.member("editor", models.Editor), f.user("stranger")

	assertFault(t, f.setRole(editor, "editor", models.Owner), fault.Forbidden, "")
	assertFault(t, f.RemoveMember(t.Context(), editor, "main", "owner@example.com"), fault.Forbidden, "")
	assertFault(t, f.setRole(stranger, "stranger", models.Viewer), fault.NotFound, "")
	assertFault(t, f.RemoveMember(t.Context(), stranger, "main", "editor@example.com"), fault.NotFound, "")
	_, err := f.Team(t.Context(), stranger, "main")
	assertFault(t, err, fault.NotFound, "")

	assertFault(t, f.setRole(owner, "editor", "administrator"), fault.Invalid, "role")
	assertFault(t, f.setRole(owner, "unknown", models.Viewer), fault.NotFound, "email")
	assertFault(t, f.RemoveMember(t.Context(), owner, "main", "stranger@example.com"), fault.NotFound, "")

	require.NoError(t, f.setRole(owner, "EDITOR", "Viewer"))
	require.NoError(t, f.setRole(owner, "stranger", models.Editor))
	assert.Equal(t, []string{"main viewer"}, f.roles(editor))
	assert.Equal(t, []string{"main editor"}, f.roles(stranger))

	require.NoError(t, f.RemoveMember(t.Context(), owner, "main", "Stranger@example.com"))
	require.NoError(t, f.RemoveMember(t.Context(), editor, "main", "editor@example.com"))
	assert.Empty(t, f.roles(stranger))
	assert.Empty(t, f.roles(editor))
}

func TestATeamNeverLosesItsLastOwner(t *testing.T) {
	f := newFixture(t)
	assertFault(t, f.setRole(f.admin, "admin", models.Editor), fault.Conflict, "")
	assertFault(t, f.RemoveMember(t.Context(), f.admin, "main", adminEmail), fault.Conflict, "")

	f.member("owner", models.Owner)
	emails := []string{adminEmail, "owner@example.com"}
	outcomes := together(2, func(i int) error { return f.RemoveMember(t.Context(), f.admin, "main", emails[i]) })
	assert.Equal(t, map[fault.Code]int{"": 1, fault.Conflict: 1}, outcomes)
	team, err := f.Team(t.Context(), f.admin, "main")
	require.NoError(t, err)
	require.Len(t, team.Members, 1)
	assert.Equal(t, models.Owner, team.Members[0].Role)
}

func TestAnAdministratorCanStopOthersCreatingTeams(t *testing.T) {
	f := newFixture(t)
	owner := f.member("owner", models.Owner)
	allow := func(who access.Principal, allowed bool) error {
		_, err := f.ChangeSettings(t.Context(), who, accounts.SettingsRequest{MembersCreateTeams: &allowed})
		return err
	}
	create := func(who access.Principal, name string) error {
		_, err := f.CreateTeam(t.Context(), who, accounts.TeamRequest{Name: name})
		return err
	}
	assertFault(t, allow(owner, false), fault.Forbidden, "")
	require.NoError(t, create(owner, "before"))
	require.NoError(t, allow(f.admin, false))
	assertFault(t, create(owner, "during"), fault.Forbidden, "")
	require.NoError(t, create(f.admin, "during"))
	require.NoError(t, allow(f.admin, true))
	require.NoError(t, create(owner, "after"))
	assert.Equal(t, "admin settings.change members_create_teams: to false", f.audited("settings")[0])
}

func TestChangesOfMembersAreAudited(t *testing.T) {
	f := newFixture(t)
	user := f.member("user", models.Viewer)
	require.NoError(t, f.setRole(f.admin, "user", models.Editor))
	require.NoError(t, f.setRole(f.admin, "user", models.Editor))
	require.NoError(t, f.RemoveMember(t.Context(), user, "main", "user@example.com"))
	assert.Equal(t, []string{
		"admin user.create admin: the first administrator",
		"admin team.create main",
		"admin member.add admin: as owner",
		"admin user.sign_in admin: with the setup link",
		"admin user.create user",
		"admin member.add user: as viewer",
		"admin member.change user: from viewer to editor",
		"user member.remove user: was editor",
	}, f.audited(""))
}
