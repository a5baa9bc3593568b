package sharing_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/logbay/logbay/internal/app/apptest"
)

func TestNoAccessIsLeftByOversight(t *testing.T) {
	bay := apptest.New(t)
	admin := bay.Admin
	admin.CreateTable(t, "shop", nil)
	admin.Ingest(t, "shop", `{"card":"1","order":{"card":"2"}}`)
	leaver := bay.Member(t, "leaver@example.com", apptest.Team, "viewer")

	stored := share(t, admin, "shop", "leaver@example.com", object{"hidden_fields": []string{"card"}})
	assert.Contains(t, strings.Join(stored.Warnings, " "), `does not hide "order.card"`)

	admin.Call(t, http.MethodDelete, "/teams/"+apptest.Team+"/members/leaver@example.com", nil).Want(t, http.StatusNoContent)
	leaver.Get(t, "shop", "search").Want(t, http.StatusNotFound)

	// What describes a table can be sent back as it is.
	admin.Call(t, http.MethodPatch, "/tables/shop", admin.Call(t, http.MethodGet, "/tables/shop", nil).Body).Want(t, http.StatusOK)
}
