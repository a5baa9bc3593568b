package retention_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/models"
)

// Such a reader's field names come from a cache of their own.
func TestARestrictedReaderLosesAnErasedNameAtOnce(t *testing.T) {
	bay := apptest.New(t)
	admin := bay.Admin
	admin.CreateTable(t, "shared", nil)
	admin.Ingest(t, "shared", `{"msg":"leak","`+secret+`":1}`, "innocent")
	admin.Call(t, http.MethodPost, "/teams", object{"name": "other"}).Want(t, http.StatusCreated)
	reader := bay.Member(t, "reader@example.com", "other", "viewer")
	require.Less(t, admin.Call(t, http.MethodPut, "/tables/shared/grants/other", object{"hidden_fields": []string{"card"}}).Status, 300)
	require.Contains(t, reader.Get(t, "shared", "fields").Body, secret)

	await(t, bay, erase(t, admin, "shared", object{"query": secret + ":*"}), models.ErasureClearing)
	assert.NotContains(t, reader.Get(t, "shared", "fields").Want(t, http.StatusOK).Body, secret)
}
