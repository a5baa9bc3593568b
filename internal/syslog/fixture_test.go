package syslog_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/engine/enginetest"
	"github.com/logbay/logbay/internal/syslog"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

const listeners = "/syslog-listeners"

type object = map[string]any

type bay struct {
	*apptest.Bay
	t testing.TB
}

type listener struct {
	syslog.Listener
	Rsyslog string
}

func (l listener) path() string { return fmt.Sprint(listeners, "/", l.ID) }

func newBay(t testing.TB) bay {
	b := bay{apptest.New(t), t}
	b.Admin.CreateTable(t, "logs", nil)
	return b
}

func (b bay) listen(protocol string, settings object) (added listener) {
	request := object{"protocol": protocol, "address": "127.0.0.1:0", "table": "logs"}
	maps.Copy(request, settings)
	b.Admin.Call(b.t, http.MethodPost, listeners, request).Want(b.t, http.StatusCreated).Decode(b.t, &added)
	return b.refreshed(added)
}

func (b bay) refreshed(l listener) (now listener) {
	b.Admin.Call(b.t, http.MethodGet, l.path(), nil).Want(b.t, http.StatusOK).Decode(b.t, &now)
	return now
}

func (b bay) await(l listener, reached func(syslog.Status) bool) syslog.Status {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		status := b.refreshed(l).Status
		if reached(status) {
			return status
		}
		require.True(b.t, time.Now().Before(deadline), "%+v", status)
	}
}

func (b bay) awaitStored(l listener, lines int) syslog.Status {
	b.t.Helper()
	return b.await(l, func(status syslog.Status) bool { return status.Stored >= int64(lines) })
}

func (b bay) rows(query string) []object {
	return b.Admin.AllRows(b.t, "logs", query, "order", "asc", "limit", "10000", "to", "now+1h")
}

func (b bay) dial(l listener) net.Conn {
	conn, err := net.Dial(l.Protocol, l.Address)
	require.NoError(b.t, err)
	b.t.Cleanup(func() { conn.Close() })
	return conn
}

func (b bay) send(l listener, text string) {
	conn := b.dial(l)
	_, err := io.WriteString(conn, text)
	require.NoError(b.t, err)
	require.NoError(b.t, conn.Close())
}

func hasFields(t testing.TB, row, want object) {
	t.Helper()
	for name, value := range want {
		assert.Equal(t, value, row[name], "%s of %v", name, row)
	}
}

// selfSigned makes a certificate for a server or a client, which is its own authority.
func selfSigned(t *testing.T, name string) (certificate, key string) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, DNSNames: []string{name}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	require.NoError(t, err)
	encoded, err := x509.MarshalPKCS8PrivateKey(private)
	require.NoError(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))
}
