package alerting_test

import (
	"net/http"
	"testing"

	"github.com/logbay/logbay/internal/app/apptest"
)

func TestARuleGroupsByALookupTableAsItIsNow(t *testing.T) {
	w := newWorld(t)
	w.call(http.StatusCreated, http.MethodPost, "/teams/"+apptest.Team+"/lookups", object{"name": "hosts", "key": "host"})
	own := func(host, owner string) {
		w.call(http.StatusOK, http.MethodPost, "/lookups/hosts/rows", object{"host": host, "owner": owner})
	}
	own("web-1", "shop")
	own("web-2", "shop")
	w.rule(object{"by": []string{"lookup.hosts.owner"}, "window": "5m"})
	w.minute("firing shop 3", from("web-1", "web-2", "web-2")...)
	for range 5 {
		w.minute("", from("web-1", "web-2", "web-2")...)
	}
	own("web-2", "search")
	w.minute("firing search 8")
}
