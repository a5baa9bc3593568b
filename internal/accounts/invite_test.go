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
	"github.com/logbay/logbay/internal/mail/mailtest"
	"github.com/logbay/logbay/models"
)

// invite returns the secret of a link that lets name@example.com into team main.
func (f *fixture) invite(who access.Principal, name string, role models.Role) string {
	result, err := f.Invite(f.t.Context(), who, "main", accounts.InviteRequest{Emails: accounts.Addresses(name + "@example.com"), Role: role, NoMail: true})
	require.NoError(f.t, err)
	return tokenIn(f.t, result.People[0].Link)
}

func (f *fixture) teamLink(who access.Principal) string {
	link, err := f.CreateTeamLink(f.t.Context(), who, "main", accounts.TeamLinkRequest{Role: models.Editor})
	require.NoError(f.t, err)
	return tokenIn(f.t, link.Link)
}

// join accepts an invitation as a new user.
func (f *fixture) join(token, name string) (accounts.JoinResult, error) {
	return f.Join(f.t.Context(), access.Principal{}, accounts.JoinRequest{Token: token, Email: name + "@example.com", Password: password})
}

func (f *fixture) works(token string) bool {
	_, err := f.Offer(f.t.Context(), token)
	if err != nil {
		assertFault(f.t, err, fault.NotFound, "")
	}
	return err == nil
}

func TestALeadInvitesAListByMail(t *testing.T) {
	f := newFixture(t)
	inbox, lead, known := f.withMail(), f.member("lead", models.Owner), f.user("known")
	f.user("gone")
	require.NoError(t, f.change(f.admin, "gone", accounts.AccountRequest{Disabled: new(true)}))
	result, err := f.Invite(t.Context(), lead, "main", accounts.InviteRequest{
		Emails: "new@example.com; " + mailtest.Refused + "; known@example.com; lead@example.com; gone@example.com; half@", Role: models.Editor,
	})
	require.NoError(t, err)
	var outcomes []string
	for _, person := range result.People {
		outcomes = append(outcomes, fmt.Sprint(person.Outcome, " ", person.Link != ""))
	}
	assert.Equal(t, []string{"mailed false", "link true", "added false", "unchanged false", "disabled false"}, outcomes)
	assert.Equal(t, []string{"half@"}, result.Unread)
	assert.True(t, result.MailFailed)
	assert.Equal(t, []string{"main editor"}, f.roles(known))
	assert.Equal(t, []string{"main owner"}, f.roles(lead))

	letter := inbox.Next(t)
	assert.Equal(t, "new@example.com", letter.To)
	assert.Contains(t, letter.Text, "\n"+publicURL+"/join?token=")
	assert.Equal(t, "known@example.com", inbox.Next(t).To)
	joined, err := f.join(tokenIn(t, letter.Text), "new")
	require.NoError(t, err)
	assert.Equal(t, []string{"main editor"}, f.roles(joined.Principal))
	assert.False(t, f.account("new").Unconfirmed)

	_, err = f.join(tokenIn(t, result.People[1].Link), "nobody")
	require.NoError(t, err)
	assert.True(t, f.account("nobody").Unconfirmed, "the lead has seen this link")
}

func TestAnInvitationIsForOnePersonOnce(t *testing.T) {
	f := newFixture(t)
	replaced, token := f.invite(f.admin, "new", models.Owner), f.invite(f.admin, "new", models.Viewer)
	assert.False(t, f.works(replaced))
	_, err := f.join(token, "other")
	assertFault(t, err, fault.Forbidden, "")
	_, err = f.Join(t.Context(), f.user("stranger"), accounts.JoinRequest{Token: token})
	assertFault(t, err, fault.Forbidden, "")
	_, err = f.Join(t.Context(), access.Principal{}, accounts.JoinRequest{Token: token, Password: "short"})
	assertFault(t, err, fault.Invalid, "password")

	assert.Equal(t, map[fault.Code]int{"": 1, fault.NotFound: 2}, together(3, func(int) error {
		_, err := f.join(token+".", "new")
		return err
	}))
	assert.Equal(t, models.Viewer, f.account("new").Teams[0].Role)
}

func TestInvitationsExpireAndCanBeRevoked(t *testing.T) {
	f := newFixture(t)
	revoked, late := f.invite(f.admin, "a", ""), f.invite(f.admin, "b", "")
	listed, err := f.Invitations(t.Context(), f.admin, "main")
	require.NoError(t, err)
	require.Len(t, listed, 2)

	editor := f.member("editor", models.Editor)
	_, err = f.CreateTeam(t.Context(), editor, accounts.TeamRequest{Name: "own"})
	require.NoError(t, err)
	assertFault(t, f.RevokeInvitation(t.Context(), editor, "main", listed[0].ID), fault.Forbidden, "")
	assertFault(t, f.RevokeInvitation(t.Context(), editor, "own", listed[0].ID), fault.NotFound, "")
	require.NoError(t, f.RevokeInvitation(t.Context(), f.admin, "main", listed[0].ID))
	assert.False(t, f.works(revoked))

	f.now = f.now.Add(7*24*time.Hour - time.Second)
	assert.True(t, f.works(late))
	f.now = f.now.Add(time.Second)
	assert.False(t, f.works(late))
	listed, err = f.Invitations(t.Context(), f.admin, "main")
	require.NoError(t, err)
	assert.True(t, listed[0].Expired)

	for _, lifetime := range []string{"0s", "-1d", "91d", "soon", "99999999999999999999d"} {
		_, err := f.Invite(t.Context(), f.admin, "main", accounts.InviteRequest{Emails: "c@example.com", ExpiresIn: lifetime})
		assertFault(t, err, fault.Invalid, "expires_in")
	}
}

func TestOneLinkLetsManyInAndOpensNoAccount(t *testing.T) {
	f := newFixture(t)
	token, known, viewer := f.teamLink(f.admin), f.user("known"), f.member("viewer", models.Viewer)
	_, err := f.join(token, "new")
	require.NoError(t, err)
	assert.True(t, f.account("new").Unconfirmed)
	_, err = f.join(token, "known")
	assertFault(t, err, fault.Conflict, "email")
	for who, want := range map[access.Principal]string{known: "main editor", viewer: "main viewer"} {
		joined, err := f.Join(t.Context(), who, accounts.JoinRequest{Token: token})
		require.NoError(t, err)
		assert.Nil(t, joined.Session)
		assert.Equal(t, []string{want}, f.roles(who))
	}
	listed, err := f.Invitations(t.Context(), f.admin, "main")
	require.NoError(t, err)
	assert.Equal(t, 2, listed[0].Uses)
	_, err = f.CreateTeamLink(t.Context(), f.admin, "main", accounts.TeamLinkRequest{Role: models.Owner})
	assertFault(t, err, fault.Invalid, "role")
}

func TestAGuestGetsAnAccountAndNoTeam(t *testing.T) {
	f := newFixture(t)
	token := f.invite(f.member("lead", models.Owner), "contractor", models.Guest)
	joined, err := f.join(token, "contractor")
	require.NoError(t, err)
	assert.Empty(t, f.roles(joined.Principal))
	assert.False(t, f.works(token))
}

func TestAnUnconfirmedAccountDoesNotGetAnotherTeamsInvitation(t *testing.T) {
	f := newFixture(t)
	joined, err := f.join(f.invite(f.member("lead", models.Owner), "chief", ""), "chief")
	require.NoError(t, err)
	_, err = f.CreateTeam(t.Context(), f.admin, accounts.TeamRequest{Name: "payroll"})
	require.NoError(t, err)
	result, err := f.Invite(t.Context(), f.admin, "payroll", accounts.InviteRequest{Emails: "chief@example.com"})
	require.NoError(t, err)
	assert.Equal(t, []string{"main viewer"}, f.roles(joined.Principal))

	_, err = f.Join(t.Context(), joined.Principal, accounts.JoinRequest{Token: tokenIn(t, result.People[0].Link)})
	require.NoError(t, err)
	assert.Equal(t, []string{"main viewer", "payroll viewer"}, f.roles(joined.Principal))
	assert.False(t, f.account("chief").Unconfirmed, "an administrator passed this link on")
}

func TestWhoeverLosesARoleKeepsNoLinkBackToIt(t *testing.T) {
	for name, lose := range map[string]func(*fixture) error{
		"removed":  func(f *fixture) error { return f.RemoveMember(t.Context(), f.admin, "main", "lead@example.com") },
		"disabled": func(f *fixture) error { return f.change(f.admin, "lead", accounts.AccountRequest{Disabled: new(true)}) },
		"demoted":  func(f *fixture) error { return f.setRole(f.admin, "lead", models.Editor) },
	} {
		f := newFixture(t)
		lead := f.member("lead", models.Owner)
		own, others, shared := f.invite(lead, "alias", models.Owner), f.invite(f.admin, "new", ""), f.teamLink(f.admin)
		require.NoError(t, lose(f))
		assert.Equal(t, []bool{false, true, name == "demoted"}, []bool{f.works(own), f.works(others), f.works(shared)}, name)
	}
}
