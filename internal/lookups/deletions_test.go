package lookups_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/lookups"
	"github.com/logbay/logbay/models"
)

func TestOldDeletionsAreForgottenWithoutBringingRowsBack(t *testing.T) {
	bay := withHosts(t)
	create(t, bay.Admin, lookups.Settings{Name: "many", Key: "host", Version: "v"})
	write(t, bay.Admin, "many", "host,v\na,1\nb,1")
	assert.Equal(t, map[string]float64{"1": 3, "<nil>": 1}, counts(t, bay.Admin, "lookup.many.v"))
	bay.Admin.Call(t, http.MethodDelete, "/lookups/many/rows?key=a", nil).Want(t, http.StatusNoContent)
	var file strings.Builder
	for i := range 2 * lookups.MaxRows {
		fmt.Fprintf(&file, "%d,1,true\n", i)
	}
	write(t, bay.Admin, "many", "host,v,_deleted\n"+file.String())

	assert.Equal(t, map[string]float64{"1": 1, "<nil>": 3}, counts(t, bay.Admin, "lookup.many.v"))
	var remembered int64
	require.NoError(t, bay.Records(t).Read(t.Context()).Model(&models.LookupRow{}).Where("deleted").Count(&remembered).Error)
	assert.EqualValues(t, lookups.MaxRows, remembered)
}
