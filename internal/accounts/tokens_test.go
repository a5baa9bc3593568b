package accounts_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

func (f *fixture) token(table, name, domain string) accounts.NewToken {
	token, err := f.CreateToken(f.t.Context(), f.admin, table, accounts.TokenRequest{Name: name, Domain: domain})
	require.NoError(f.t, err)
	return token
}

func TestTokenWritesUntilItIsRevoked(t *testing.T) {
	f := newFixture(t)
	f.table("logs", "main")
	token, other := f.token("logs", "shipper", " cart "), f.token("logs", "other", "")

	who, err := f.Authenticate(t.Context(), token.Token)
	require.NoError(t, err)
	grant, err := f.control.Authorize(t.Context(), who, access.Write, "logs")
	require.NoError(t, err)
	assert.Equal(t, "cart", grant.Domain())
	_, err = f.CreateToken(t.Context(), who, "logs", accounts.TokenRequest{Name: "offspring"})
	assertFault(t, err, fault.Forbidden, "")
	_, err = f.CreateTeam(t.Context(), who, accounts.TeamRequest{Name: "machines"})
	assertFault(t, err, fault.Forbidden, "")

	assertSignedOut(t, f.Service, token.ID+":")
	assertSignedOut(t, f.Service, strings.Replace(other.Token, other.ID, token.ID, 1))

	require.NoError(t, f.restarted(secret).RevokeToken(t.Context(), f.admin, "logs", token.ID))
	assertSignedOut(t, f.Service, token.Token)
	_, err = f.Authenticate(t.Context(), other.Token)
	require.NoError(t, err)
}

func TestTokenSecretIsShownOnceAndNotStored(t *testing.T) {
	f := newFixture(t)
	f.table("logs", "main")
	token := f.token("logs", "shipper", "")
	answer, err := json.Marshal(token)
	require.NoError(t, err)
	assert.JSONEq(t, fmt.Sprintf(`{"id": %q, "token": %q, "name": "shipper", "created_at": "2027-01-04T10:00:00Z"}`, token.ID, token.Token), string(answer))
	require.Regexp(t, "^"+token.ID+":[A-Z2-7]{26,}$", token.Token)

	var stored map[string]any
	require.NoError(t, f.db.Read(t.Context()).Table("ingest_tokens").Take(&stored).Error)
	assert.NotContains(t, fmt.Sprint(stored), strings.TrimPrefix(token.Token, token.ID+":"))
	listed, err := f.Tokens(t.Context(), f.admin, "logs")
	require.NoError(t, err)
	require.Len(t, listed, 1)
	assert.Equal(t, token.ID, listed[0].ID)
	assert.Empty(t, listed[0].SecretHash)
}

func TestTokensBelongToTheirTablesOwners(t *testing.T) {
	f := newFixture(t)
	editor, stranger := f.member("editor", models.Editor), f.user("stranger")
	_, err := f.CreateTeam(t.Context(), editor, accounts.TeamRequest{Name: "own"})
	require.NoError(t, err)
	f.table("logs", "main")
	f.table("mine", "own")
	token := f.token("logs", "shipper", "")

	for who, code := range map[access.Principal]fault.Code{editor: fault.Forbidden, stranger: fault.NotFound, {}: fault.SignedOut} {
		_, err := f.CreateToken(t.Context(), who, "logs", accounts.TokenRequest{Name: "x"})
		assertFault(t, err, code, "")
		_, err = f.Tokens(t.Context(), who, "logs")
		assertFault(t, err, code, "")
		assertFault(t, f.RevokeToken(t.Context(), who, "logs", token.ID), code, "")
	}
	assertFault(t, f.RevokeToken(t.Context(), editor, "mine", token.ID), fault.NotFound, "")
	listed, err := f.Tokens(t.Context(), editor, "mine")
	require.NoError(t, err)
	assert.Empty(t, listed)
}

func TestBadTokenRequestsAreRefusedByField(t *testing.T) {
	f := newFixture(t)
	f.table("logs", "main")
	for field, req := range map[string]accounts.TokenRequest{"name": {Name: " "}, "domain": {Name: "shipper", Domain: "a\nb"}} {
		_, err := f.CreateToken(t.Context(), f.admin, "logs", req)
		assertFault(t, err, fault.Invalid, field)
	}
}

func TestOwnersSeeTheTokensOfThoseWhoAreGone(t *testing.T) {
	f := newFixture(t)
	f.table("logs", "main")
	tokens := map[string]accounts.NewToken{}
	for _, name := range []string{"disabled", "left", "stays"} {
		token, err := f.CreateToken(t.Context(), f.member(name, models.Owner), "logs", accounts.TokenRequest{Name: name})
		require.NoError(t, err)
		tokens[name] = token
	}
	leftovers := func() (found []string) {
		list, err := f.LeftoverTokens(t.Context(), f.admin, "main")
		require.NoError(t, err)
		for _, token := range list {
			found = append(found, token.Table+" "+token.Creator)
		}
		return found
	}
	assert.Empty(t, leftovers())
	require.NoError(t, f.RemoveMember(t.Context(), f.admin, "main", "left@example.com"))
	require.NoError(t, f.change(f.admin, "disabled", accounts.AccountRequest{Disabled: new(true)}))
	assert.Equal(t, []string{"logs disabled@example.com", "logs left@example.com"}, leftovers())
	_, err := f.LeftoverTokens(t.Context(), f.member("editor", models.Editor), "main")
	assertFault(t, err, fault.Forbidden, "")

	require.NoError(t, f.RevokeToken(t.Context(), f.admin, "logs", tokens["left"].ID))
	require.NoError(t, f.AdoptToken(t.Context(), f.admin, "logs", tokens["disabled"].ID))
	assert.Empty(t, leftovers())
	assertSignedOut(t, f.Service, tokens["left"].Token)
	_, err = f.Authenticate(t.Context(), tokens["disabled"].Token)
	require.NoError(t, err, "a service must not stop because the person who set it up has gone")
	assert.Equal(t, []string{"admin token.revoke logs: left (" + tokens["left"].ID + ")"}, f.audited("token.revoke"))
}
