package kafka_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl/plain"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/app/kafkatest"
	"github.com/logbay/logbay/internal/kafka"
)

// loopbackCertificate borrows the one that httptest has for 127.0.0.1.
func loopbackCertificate(t *testing.T) (pair tls.Certificate, certificate, key string) {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	pair = server.TLS.Certificates[0]
	der, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	require.NoError(t, err)
	encode := func(kind string, der []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	return pair, encode("CERTIFICATE", pair.Certificate[0]), encode("PRIVATE KEY", der)
}

func TestSASLAndTLS(t *testing.T) {
	const password = "hush-hush-pass"
	pair, certificate, key := loopbackCertificate(t)
	cluster, bay := start(t, kfake.TLS(&tls.Config{Certificates: []tls.Certificate{pair}, ClientAuth: tls.RequireAnyClientCert}), kfake.EnableSASL(),
		kfake.Superuser("PLAIN", "logbay", password), kfake.Superuser("SCRAM-SHA-256", "logbay", password), kfake.Superuser("SCRAM-SHA-512", "logbay", password))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(certificate))
	cluster.ProduceNumbered(30, kgo.SASL(plain.Auth{User: "logbay", Pass: password}.AsMechanism()),
		kgo.DialTLSConfig(&tls.Config{RootCAs: roots, Certificates: []tls.Certificate{pair}}))
	settings := func(name string, value any) object {
		all := object{"sasl": "scram-sha-512", "username": "logbay", "password": password, "tls": true, "ca": certificate, "client_certificate": certificate, "client_key": key}
		all[name] = value
		return all
	}
	check := func(changed object) (outcome kafka.Check) {
		cluster.Register(bay.Admin, changed).Want(t, http.StatusOK)
		bay.Admin.Call(t, http.MethodPost, kafkatest.BrokerPath+"/check", nil).Want(t, http.StatusOK).Decode(t, &outcome)
		return outcome
	}
	cluster.Attach(bay.Admin, settings("password", "wrong"))
	cluster.AwaitLag(bay.Admin, "password", nil)
	assert.Contains(t, check(settings("ca", "")).Problem, "not trusted")
	assert.Contains(t, check(object{}).Problem, "TLS")
	for _, mechanism := range kafka.Mechanisms() {
		assert.Equal(t, kafka.Check{OK: true, Nodes: 2, Topics: 1}, check(settings("sasl", mechanism)), mechanism)
	}

	kept := settings("password", "")
	delete(kept, "client_key")
	assert.True(t, check(kept).OK, "secrets that are left out stay")
	kept["addresses"] = cluster.ListenAddrs()[:1]
	assert.Contains(t, cluster.Register(bay.Admin, kept).Want(t, http.StatusBadRequest).Body, "Enter the password again")
	cluster.AwaitCommitted(bay.Admin, 30)
	cluster.WantEachOnce(bay.Admin)

	seen := bay.Admin.Call(t, http.MethodGet, "/brokers", nil).Want(t, http.StatusOK).Body
	for _, name := range []string{"logbay.db", "logbay.db-wal"} {
		file, err := os.ReadFile(filepath.Join(bay.Config.Data, name))
		require.NoError(t, err)
		seen += string(file)
	}
	assert.NotRegexp(t, password+"|PRIVATE KEY", seen)
}

func TestATeamReadsOnlyTheTopicsThatItIsGiven(t *testing.T) {
	cluster, bay := start(t)
	owner := bay.Member(t, "owner@example.com", apptest.Team, "owner")
	attach := func(topic string, status int) string {
		return owner.Call(t, http.MethodPost, kafkatest.TopicsPath, object{"broker": "main", "topic": topic}).Want(t, status).Body
	}
	unknown := attach(kafkatest.Topic, http.StatusBadRequest)
	cluster.Register(bay.Admin, object{"teams": nil}).Want(t, http.StatusCreated)
	assert.Equal(t, unknown, attach(kafkatest.Topic, http.StatusBadRequest))
	cluster.Register(bay.Admin, object{"teams": object{"*": []string{"*"}}}).Want(t, http.StatusOK)
	attach("__consumer_offsets", http.StatusBadRequest)
	cluster.Register(bay.Admin, nil).Want(t, http.StatusOK)
	assert.Contains(t, attach("appXlogs", http.StatusBadRequest), "may read only app.*")
	attach(kafkatest.Topic, http.StatusCreated)
	attach(kafkatest.Topic, http.StatusConflict)
	bay.Admin.Call(t, http.MethodDelete, kafkatest.BrokerPath, nil).Want(t, http.StatusConflict)

	bay.Admin.Call(t, http.MethodPost, "/teams", object{"name": "others"}).Want(t, http.StatusCreated)
	bay.Admin.Call(t, http.MethodPatch, "/tables/logs", object{"team": "others"}).Want(t, http.StatusOK)
	cluster.AwaitLag(bay.Admin, "may no longer read", nil)
	cluster.ProduceNumbered(3)
	cluster.Register(bay.Admin, object{"teams": object{"Others": []string{kafkatest.Topic}}}).Want(t, http.StatusOK)
	cluster.AwaitCommitted(bay.Admin, 3)

	for words, bad := range map[string]object{
		"1 to 32 addresses": {"addresses": nil}, "not a host and a port": {"addresses": []string{"no-port"}}, "must be one of": {"sasl": "gssapi"},
		"needs a password": {"sasl": "plain", "username": "u"}, "Choose a kind": {"password": "p"}, "Turn TLS on": {"ca": "x"},
		"holds no certificate": {"tls": true, "ca": "x"}, "needs its key": {"tls": true, "client_certificate": "x"},
		"belong together": {"tls": true, "client_certificate": "x", "client_key": "y"}, "cannot change": {"group_prefix": "other"},
		"no team": {"teams": object{"ghosts": []string{"a"}}}, "is no topic": {"teams": object{"*": []string{"[a"}}}, "at least one": {"teams": object{"*": nil}},
	} {
		assert.Contains(t, cluster.Register(bay.Admin, bad).Want(t, http.StatusBadRequest).Body, words)
	}
	bay.Admin.Call(t, http.MethodDelete, "/tables/logs", nil)
	bay.Admin.Call(t, http.MethodDelete, kafkatest.BrokerPath, nil).Want(t, http.StatusNoContent)
}
