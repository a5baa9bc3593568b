package notify_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/alerting/notify"
)

// Check only judges: nothing here is dialled.
func TestTheGuardPassesOnlyPublicAndAllowedAddresses(t *testing.T) {
	for _, text := range strings.Fields(`127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 255.255.255.255
		:: ::1 fe80::1 fe80::1%eth0 fd00::1 ff02::1 ::ffff:10.1.2.3 ::10.1.2.3 64:ff9b::a01:203 2002:a01:203::1`) {
		assert.ErrorContains(t, notify.Guard{}.Check(netip.MustParseAddr(text)), "--allow-destination", text)
	}
	for _, text := range strings.Fields("93.184.215.14 172.32.0.1 ::ffff:93.184.215.14 64:ff9b::5db8:d70e 2606:2800::1") {
		assert.NoError(t, notify.Guard{}.Check(netip.MustParseAddr(text)), text)
	}
	guard := notify.Guard{netip.MustParsePrefix("10.1.0.0/16"), netip.MustParsePrefix("fd00::/8")}
	for text, passes := range map[string]bool{"10.1.2.3": true, "::ffff:10.1.2.3": true, "fd00::1": true, "10.2.0.1": false, "::1": false} {
		assert.Equal(t, passes, guard.Check(netip.MustParseAddr(text)) == nil, text)
	}
}

func TestNoTypeReachesLoopbackUnlessItIsAllowed(t *testing.T) {
	receiver := newMock(t, answering(http.StatusOK, `{"errcode":0}`))
	for _, kind := range notify.Types() {
		if !kind.Has("url") {
			continue
		}
		to := target(kind.Name, receiver.url, "key")
		before := len(receiver.all())
		failure := notify.NewSender(nil, nil, portal).Send(t.Context(), to, &notify.Delivery{Message: message(1, 0)})
		require.NotNil(t, failure, kind.Name)
		assert.True(t, failure.Permanent)
		assert.Contains(t, failure.Reason, "--allow-destination 127.0.0.1/32")
		assert.Len(t, receiver.all(), before)
		assert.Nil(t, notify.NewSender(loopback(), nil, portal).Send(t.Context(), to, &notify.Delivery{Message: message(1, 0)}), kind.Name)
	}
}

func TestAReceiverThatIsDownIsTriedAgainThoughItsNameHasARefusedAddressToo(t *testing.T) {
	receiver := httptest.NewServer(nil)
	receiver.Close()
	failure := send(t, target("webhook", strings.Replace(receiver.URL, "127.0.0.1", "localhost", 1), ""), message(1, 0))
	assert.False(t, failure.Permanent, failure.Reason)
}

func TestARedirectIsNotFollowed(t *testing.T) {
	elsewhere := newMock(t, answering(http.StatusOK, ""))
	receiver := newMock(t, func(w http.ResponseWriter, c call) {
		http.Redirect(w, c.Request, elsewhere.url, http.StatusTemporaryRedirect)
	})
	failure := send(t, target("webhook", receiver.url, ""), message(1, 0))
	require.NotNil(t, failure)
	assert.True(t, failure.Permanent)
	assert.Contains(t, failure.Reason, "redirect")
	assert.Empty(t, elsewhere.all())
}

func TestTheStatusSaysWhetherToTryAgain(t *testing.T) {
	for status, permanent := range map[int]bool{400: true, 401: true, 404: true, 410: true, 408: false, 429: false, 500: false, 503: false} {
		failure := send(t, target("webhook", newMock(t, answering(status, "because")).url, ""), message(1, 0))
		assert.Equal(t, &notify.Failure{Reason: fmt.Sprintf("The receiver answered with status %d.", status), Answer: "because", Permanent: permanent}, failure)
	}
	for header, wait := range map[string]time.Duration{
		"30": 30 * time.Second, "999999": time.Hour, "-5": 0, "soon": 0, time.Now().Add(48 * time.Hour).UTC().Format(http.TimeFormat): time.Hour,
	} {
		receiver := newMock(t, func(w http.ResponseWriter, _ call) {
			w.Header().Set("Retry-After", header)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		assert.Equal(t, wait, send(t, target("slack", receiver.url, ""), message(1, 0)).RetryAfter, header)
	}
}

func TestAFailureShowsNoSecret(t *testing.T) {
	echo := newMock(t, func(w http.ResponseWriter, c call) {
		w.WriteHeader(http.StatusNotFound)
		fmt.Fprintln(w, "Cannot POST", c.URL, c.Header.Get("Authorization"), c.Header.Get("X-Key"))
	})
	hangUp := newMock(t, func(http.ResponseWriter, call) { panic(http.ErrAbortHandler) })
	for _, address := range []string{echo.url, hangUp.url, strings.Replace(echo.url, "http:", "https:", 1)} {
		to := target("webhook", strings.Replace(address, "://", "://me:hushword@", 1)+"/hook/hushpath?key=hush%2Fquery", "hushsecret")
		to.Headers = map[string]string{"X-Key": "Token hushheader"}
		failure := send(t, to, message(1, 0))
		require.NotNil(t, failure)
		assert.NotRegexp(t, "hush|127.0.0.1|bWU6", fmt.Sprintf("%+v", *failure))
		assert.Equal(t, address == echo.url, strings.Contains(failure.Answer, "Cannot POST"))
	}
	failure := send(t, target("dingtalk", echo.url+"/robot?access_token=hushtoken", "SEChush"), message(1, 0))
	assert.Regexp(t, `access_token=…&sign=…&`, failure.Answer)
}
