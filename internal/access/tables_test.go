package access_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
)

func TestOneTableAndTheListAgree(t *testing.T) {
	control, db := newControl(t)
	change(t, db, "INSERT INTO shares (table_id, team_id, filter, created_at) VALUES (7, 2, 'level:error', '2027-01-01 00:00:00')")
	for id, tables := range map[int64]int{adminID: 3, editorID: 3, viewerID: 2, strangerID: 2} {
		grants, err := control.Readable(t.Context(), access.User(id))
		require.NoError(t, err)
		require.Len(t, grants, tables)
		for _, listed := range grants {
			alone, err := control.Authorize(t.Context(), access.User(id), access.Read, listed.TableName())
			require.NoError(t, err)
			assert.Equal(t, listed, alone)
			assert.Equal(t, id == strangerID && listed.TableName() == "checkout", alone.Restricted(), "a share does not narrow a member")
		}
	}

	change(t, db, "UPDATE users SET disabled = true")
	for _, id := range []int64{adminID, viewerID, strangerID} {
		_, err := control.Authorize(t.Context(), access.User(id), access.Read, "checkout")
		assert.Equal(t, fault.SignedOut, codeOf(err))
		_, err = control.Readable(t.Context(), access.User(id))
		assert.Equal(t, fault.SignedOut, codeOf(err))
	}
}
