package access_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/internal/metadb/metadbtest"
	"github.com/logbay/logbay/models"
)

const (
	adminID = iota + 1
	ownerID
	editorID
	viewerID
	strangerID
)

// newControl holds team Payments with tables checkout and audit, and the stranger's team web with table site.
func newControl(t testing.TB) (*access.Control, *metadb.DB) {
	t.Helper()
	db := metadbtest.New(t)
	require.NoError(t, db.Change(t.Context(), func(tx *gorm.DB) error {
		for _, records := range []any{
			[]models.User{
				{ID: adminID, Email: "admin@example.com", Admin: true, PasswordHash: "hash"},
				{ID: ownerID, Email: "owner@example.com"},
				{ID: editorID, Email: "editor@example.com"},
				{ID: viewerID, Email: "viewer@example.com"},
				{ID: strangerID, Email: "stranger@example.com"},
			},
			[]models.Team{{ID: 1, Name: "Payments"}, {ID: 2, Name: "web"}},
			[]models.Membership{
				{TeamID: 1, UserID: ownerID, Role: models.Owner},
				{TeamID: 1, UserID: editorID, Role: models.Editor},
				{TeamID: 1, UserID: viewerID, Role: models.Viewer},
				{TeamID: 2, UserID: strangerID, Role: models.Owner},
				{TeamID: 2, UserID: editorID, Role: models.Viewer},
			},
			[]models.Table{{ID: 7, Name: "checkout", TeamID: 1}, {ID: 8, Name: "site", TeamID: 2}, {ID: 9, Name: "audit", TeamID: 1}},
			[]models.IngestToken{{ID: "shipper", TableID: 7, Domain: "cart", CreatedBy: ownerID}},
		} {
			if err := tx.Create(records).Error; err != nil {
				return err
			}
		}
		return nil
	}))
	control, err := access.New(db, time.Now)
	require.NoError(t, err)
	return control, db
}

func change(t *testing.T, db *metadb.DB, statement string) {
	t.Helper()
	require.NoError(t, db.Change(t.Context(), func(tx *gorm.DB) error { return tx.Exec(statement).Error }))
}

func codeOf(err error) fault.Code {
	if err == nil {
		return ""
	}
	return fault.From(err).Code
}

func TestEachCallerAgainstEachAction(t *testing.T) {
	control, _ := newControl(t)
	const ok, no, unknown, out = fault.Code(""), fault.Forbidden, fault.NotFound, fault.SignedOut
	type readWriteManage [3]fault.Code
	for _, tc := range []struct {
		name        string
		who         access.Principal
		table, team readWriteManage
		admin       fault.Code
	}{
		{"administrator", access.User(adminID), readWriteManage{}, readWriteManage{}, ok},
		{"owner", access.User(ownerID), readWriteManage{}, readWriteManage{}, no},
		{"editor", access.User(editorID), readWriteManage{ok, ok, no}, readWriteManage{ok, ok, no}, no},
		{"viewer", access.User(viewerID), readWriteManage{ok, no, no}, readWriteManage{ok, no, no}, no},
		{"stranger", access.User(strangerID), readWriteManage{unknown, unknown, unknown}, readWriteManage{unknown, unknown, unknown}, no},
		{"token", access.IngestToken("shipper"), readWriteManage{no, ok, no}, readWriteManage{no, no, no}, no},
		{"nobody", access.Principal{}, readWriteManage{out, out, out}, readWriteManage{out, out, out}, out},
		{"user without a record", access.User(99), readWriteManage{out, out, out}, readWriteManage{out, out, out}, out},
	} {
		t.Run(tc.name, func(t *testing.T) {
			for i, action := range []access.Action{access.Read, access.Write, access.Manage} {
				grant, err := control.Authorize(t.Context(), tc.who, action, "checkout")
				assert.Equal(t, tc.table[i], codeOf(err), "%s the table", action)
				assert.Equal(t, err == nil, grant.Allows(action))
				_, err = control.AuthorizeTeam(t.Context(), tc.who, action, "payments")
				assert.Equal(t, tc.team[i], codeOf(err), "%s the team", action)
			}
			assert.Equal(t, tc.admin, codeOf(control.AuthorizeAdmin(t.Context(), tc.who)))
		})
	}
}

func TestTokenWritesToItsOwnTableWithItsDomain(t *testing.T) {
	control, db := newControl(t)
	token := access.IngestToken("shipper")
	grant, err := control.Authorize(t.Context(), token, access.Write, "checkout")
	require.NoError(t, err)
	assert.EqualValues(t, 7, grant.TableID())
	assert.Equal(t, "cart", grant.Domain())
	assert.False(t, grant.Allows(access.Read))

	_, err = control.Authorize(t.Context(), token, access.Write, "audit")
	assert.Equal(t, fault.NotFound, codeOf(err))
	_, err = control.Readable(t.Context(), token)
	assert.Equal(t, fault.Forbidden, codeOf(err))

	change(t, db, "DELETE FROM ingest_tokens")
	_, err = control.Authorize(t.Context(), token, access.Write, "checkout")
	assert.Equal(t, fault.SignedOut, codeOf(err))
}

func TestHiddenLooksLikeMissing(t *testing.T) {
	control, db := newControl(t)
	ask := func() []error {
		_, table := control.Authorize(t.Context(), access.User(viewerID), access.Read, "site")
		_, byToken := control.Authorize(t.Context(), access.IngestToken("shipper"), access.Write, "site")
		_, team := control.AuthorizeTeam(t.Context(), access.User(viewerID), access.Read, "web")
		return []error{table, byToken, team}
	}
	hidden := ask()
	require.NotContains(t, hidden, nil)
	change(t, db, "DELETE FROM tables WHERE name = 'site'; DELETE FROM teams WHERE name = 'web'")
	assert.Equal(t, hidden, ask())
}

func TestRefusalNamesTheRoleNeeded(t *testing.T) {
	control, _ := newControl(t)
	_, err := control.Authorize(t.Context(), access.User(viewerID), access.Write, "checkout")
	require.ErrorContains(t, err, `needs the editor role in team "Payments", and yours is viewer`)
	_, err = control.AuthorizeTeam(t.Context(), access.User(editorID), access.Manage, "Payments")
	require.ErrorContains(t, err, "needs the owner role")
}

func TestReadableFollowsEveryChange(t *testing.T) {
	control, db := newControl(t)
	readable := func(id int64) (list []string) {
		grants, err := control.Readable(t.Context(), access.User(id))
		require.NoError(t, err)
		for _, g := range grants {
			list = append(list, g.TableName()+" "+g.TeamName()+" "+string(g.Role()))
		}
		return list
	}
	assert.Equal(t, []string{"audit Payments owner", "checkout Payments owner", "site web owner"}, readable(adminID))
	assert.Equal(t, []string{"audit Payments editor", "checkout Payments editor", "site web viewer"}, readable(editorID))

	change(t, db, "DELETE FROM memberships WHERE team_id = 1")
	assert.Equal(t, []string{"site web viewer"}, readable(editorID))
	assert.Empty(t, readable(ownerID))
}

func TestRecordsThatAreHandedOut(t *testing.T) {
	control, _ := newControl(t)
	user, err := control.AuthorizeUser(t.Context(), access.User(adminID))
	require.NoError(t, err)
	assert.Equal(t, "admin@example.com", user.Email)
	assert.Empty(t, user.PasswordHash)

	team, err := control.AuthorizeTeam(t.Context(), access.User(viewerID), access.Read, "PAYMENTS")
	require.NoError(t, err)
	assert.EqualValues(t, 1, team.ID)
	assert.Equal(t, "Payments", team.Name)
	assert.NotZero(t, team.CreatedAt)
}
