package e2e_test

import (
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
)

func TestAnAdministratorOpensASyslogPort(t *testing.T) {
	bay := apptest.New(t)
	bay.Admin.CreateTable(t, "logs", nil)
	b := newBrowser(t)
	b.signIn(bay.URL+"/syslog", apptest.AdminEmail, apptest.Password)
	b.waitForText(".listeners", "No listener yet")
	assert.False(t, evaluate[bool](b, `document.querySelector("#key").checkVisibility()`))

	b.fill("#address", strings.TrimPrefix(bay.URL, "http://"))
	b.follow(".listener-form button")
	b.waitForText("#address-note", "is taken")
	b.fill("#address", "127.0.0.1:0")
	b.follow(".listener-form button")
	b.waitForText("#listener-1 pre", `target="127.0.0.1"`)

	conn, err := net.Dial("tcp", strings.TrimPrefix(b.text("#listener-1 h2"), "TCP "))
	require.NoError(t, err)
	fmt.Fprint(conn, "<13>shop[1]: hello\nno header\n<13>1 2001-01-01T00:00:00Z - - - - - too old\n")
	conn.Close()
	require.Eventually(t, func() bool {
		return strings.Contains(bay.Admin.Call(t, http.MethodGet, "/syslog-listeners/1", nil).Body, `"rejected":1`)
	}, time.Minute, 20*time.Millisecond)

	b.follow(`#listener-1 a[href="/syslog/1"]`)
	b.checkAccessibility()
	b.fill("#domain", "<b>network</b>")
	b.follow(".listener-form button")
	b.waitForText("#listener-1", "<b>network</b>")
	b.waitForText("#listener-1", "3 received, 2 stored, 0 dropped")
	assert.True(t, evaluate[bool](b, `(document.querySelector("#protocol").value = "tls", document.querySelector("#key").checkVisibility())`))
	b.checkAccessibility()

	b.click(`[popovertarget="delete-listener-1"]`)
	b.follow("#delete-listener-1 .danger")
	b.waitForText(".listeners", "No listener yet")
}
