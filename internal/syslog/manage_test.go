package syslog_test

import (
	"crypto/tls"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/syslog"
)

func TestMessagesBecomeLines(t *testing.T) {
	b := newBay(t)
	l := b.listen(syslog.TCP, object{"tz": "+05:45"})
	at := time.Now().Add(-time.Minute).Truncate(time.Second)
	stamp := at.In(time.FixedZone("", 345*60)).Format(time.Stamp)
	b.send(l, "<35>"+stamp+" web sshd[7]: no entry\r\n"+
		`<14>1 - web shop - - [cart@1 id="9"] {"msg":"paid","level":"WARN","sum":12}`+"\nnot syslog \xff\n"+"<14>1 2001-01-01T00:00:00Z - - - - - old\n")

	status := b.await(l, func(s syslog.Status) bool { return s.Stored+s.Rejected == 4 })
	assert.Equal(t, []int64{4, 3, 1, 1}, []int64{status.Received, status.Stored, status.Unparsed, status.Rejected})
	assert.Contains(t, status.LastRejection, "older than the retention")
	rows := b.rows("")
	require.Len(t, rows, 3)
	hasFields(t, rows[0], object{"message": "no entry", "level": "error", "severity": "err", "facility": "auth", "domain": "sshd", "host": "web", "pid": "7"})
	stored, err := time.Parse(time.RFC3339, rows[0]["timestamp"].(string))
	require.NoError(t, err)
	assert.Equal(t, at.UTC(), stored)
	hasFields(t, rows[1], object{"message": "paid", "level": "warn", "domain": "shop"})
	hasFields(t, rows[2], object{"message": "not syslog \ufffd", "host": "127.0.0.1", "peer": "127.0.0.1"})
	assert.Len(t, b.rows("sum=12 sd.cart@1.id=9"), 1)
}

func TestAListenerChangesLiveAndOutlastsARestart(t *testing.T) {
	b := newBay(t)
	b.Admin.CreateTable(t, "first", nil)
	l := b.listen(syslog.TCP, object{"table": "first"})
	conn := b.dial(l)
	fmt.Fprintln(conn, "<13>before")
	b.awaitStored(l, 1)
	b.Admin.Call(t, http.MethodPatch, l.path(), object{"table": "logs", "domain": "network"}).Want(t, http.StatusOK)
	fmt.Fprintln(conn, "<13>app[1]: just before the stop")
	b.Restart(t)
	b.send(l, "<13>after the start\n")
	b.awaitStored(l, 1)
	assert.Len(t, b.rows("domain=network"), 2)
	assert.Equal(t, 1, b.Admin.Search(t, "first", "").Total)

	b.Admin.Call(t, http.MethodDelete, l.path(), nil).Want(t, http.StatusNoContent)
	free, err := net.Listen("tcp", l.Address)
	require.NoError(t, err)
	free.Close()
	trail := b.Admin.Call(t, http.MethodGet, "/audit", nil).Want(t, http.StatusOK).Body
	assert.Equal(t, 3, strings.Count(trail, `"action":"syslog_listener.`), trail)
}

func TestAClosedListenerSaysWhyAndOpensAgain(t *testing.T) {
	b := newBay(t)
	l := b.listen(syslog.UDP, nil)
	require.NoError(t, b.Stop())
	other, err := net.ListenPacket("udp", l.Address)
	require.NoError(t, err)
	b.Restart(t)
	assert.Equal(t, syslog.Status{Problem: l.Address + " is taken, by another listener or another program. Stop that, or choose another port."}, b.refreshed(l).Status)
	other.Close()
	b.Admin.Call(t, http.MethodPatch, l.path(), object{}).Want(t, http.StatusOK)
	assert.True(t, b.refreshed(l).Status.Listening)

	require.Less(t, b.Admin.Call(t, http.MethodDelete, "/tables/logs", nil).Status, 300)
	b.Admin.Call(t, http.MethodPatch, l.path(), object{}).Want(t, http.StatusOK)
	assert.Contains(t, b.refreshed(l).Status.Problem, "table has been deleted")
}

func TestBadSettingsAreRefusedWithTheirCause(t *testing.T) {
	b := newBay(t)
	taken := b.listen(syslog.TCP, nil)
	certificate, key := selfSigned(t, "a.test")
	_, otherKey := selfSigned(t, "b.test")
	for says, change := range map[string]object{
		"is taken":            {"address": taken.Address},
		"udp, tcp or tls":     {"protocol": "relp"},
		"Give a port":         {"address": "70000"},
		"an IP address":       {"address": "logs.test:514"},
		"no table":            {"table": "absent"},
		"Name the table":      {"table": nil},
		"is not known":        {"tz": "Mars"},
		"one line":            {"domain": "a\nb"},
		"or a network":        {"allow": []string{"10.0.0.0/33"}},
		"needs a certificate": {"protocol": "tls"},
		"does not match":      {"protocol": "tls", "certificate": certificate, "key": otherKey},
		"no PEM certificate":  {"protocol": "tls", "certificate": certificate, "key": key, "client_ca": "ours"},
		"Only a tls listener": {"certificate": certificate},
	} {
		request := object{"protocol": "tcp", "address": "127.0.0.1:0", "table": "logs"}
		maps.Copy(request, change)
		answer := b.Admin.Call(t, http.MethodPost, listeners, request)
		assert.Contains(t, []int{http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusConflict}, answer.Status, says)
		assert.Contains(t, answer.Body, says)
	}
}

func TestOnlyAllowedSendersAreHeard(t *testing.T) {
	b := newBay(t)
	elsewhere := object{"allow": []string{"10.0.0.0/8", "127.0.0.2"}}
	udp := b.listen(syslog.UDP, elsewhere)
	b.send(udp, "<13>no")
	assert.Contains(t, b.await(udp, func(s syslog.Status) bool { return s.TurnedAway == 1 }).LastTurnedAway, "127.0.0.1")

	tcp := b.listen(syslog.TCP, object{"allow": []string{"127.0.0.1"}})
	conn := b.dial(tcp)
	fmt.Fprintln(conn, "<13>yes")
	b.awaitStored(tcp, 1)
	b.Admin.Call(t, http.MethodPatch, tcp.path(), elsewhere).Want(t, http.StatusOK)
	require.NoError(t, conn.SetReadDeadline(time.Now().Add(time.Minute)))
	_, err := conn.Read(make([]byte, 1))
	require.ErrorIs(t, err, io.EOF, "a sender who is no longer allowed is hung up on")
	fmt.Fprintln(b.dial(tcp), "<13>no")
	b.await(tcp, func(s syslog.Status) bool { return s.TurnedAway == 1 })
	assert.Len(t, b.rows(""), 1)
}

func TestTLSKeepsItsKeySealedAndChecksSenders(t *testing.T) {
	b := newBay(t)
	certificate, key := selfSigned(t, "logs.test")
	authority, _ := selfSigned(t, "sender.test")
	l := b.listen(syslog.TLS, object{"certificate": certificate + key, "key": key, "client_ca": authority})
	b.Restart(t)
	assert.Empty(t, apptest.FilesHolding(t, b.Config.Data, strings.Split(key, "\n")[2]))

	conn, err := tls.Dial("tcp", l.Address, &tls.Config{InsecureSkipVerify: true})
	require.NoError(t, err)
	defer conn.Close()
	assert.Equal(t, []string{"logs.test"}, conn.ConnectionState().PeerCertificates[0].DNSNames)
	fmt.Fprintln(conn, "<13>without a certificate")
	status := b.await(l, func(s syslog.Status) bool { return s.TurnedAway == 1 })
	assert.Contains(t, status.LastTurnedAway, "certificate")
	assert.Zero(t, status.Received)
}

func TestLinesOverAQuotaWaitWhileOthersPass(t *testing.T) {
	b := newBay(t)
	b.Admin.Call(t, http.MethodPut, "/tables/logs/limits", object{"domain_quotas": object{"noisy": 1}}).Want(t, http.StatusOK)
	b.Admin.Ingest(t, "logs", `{"domain":"noisy","message":"uses up the quota"}`)
	l := b.listen(syslog.TCP, nil)
	b.send(l, strings.Repeat("<13>noisy[1]: a\n<13>calm[2]: b\n", 50))
	status := b.await(l, func(s syslog.Status) bool { return s.Held == 50 && s.Stored == 50 })
	assert.Contains(t, status.Problem, "quota")

	b.Admin.Call(t, http.MethodPut, "/tables/logs/limits", object{}).Want(t, http.StatusOK)
	status = b.await(l, func(s syslog.Status) bool { return s.Held == 0 && s.Problem == "" })
	assert.Equal(t, []int64{100, 0, 0}, []int64{status.Stored, status.Rejected, status.Dropped})
	assert.Equal(t, []int{50, 50}, []int{len(b.rows("app=noisy")), len(b.rows("app=calm"))})
}
