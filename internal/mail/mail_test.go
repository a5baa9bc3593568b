package mail

import (
	"crypto/tls"
	"crypto/x509"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/mail/mailtest"
)

func TestARefusedRecipientCostsTheOthersNothing(t *testing.T) {
	server := mailtest.Start(t)
	mailer, err := New(server.URL, "example.com")
	require.NoError(t, err)
	text := "Größe\n.\n" + strings.Repeat("long ", 400) + "end\n"
	err = mailer.Send(t.Context(), Message{
		To: []string{"a@example.com", mailtest.Refused, "b@example.com"}, Subject: "Größe\r\nBcc: c@example.com", Text: text,
	})
	require.ErrorContains(t, err, mailtest.Refused)
	for _, to := range []string{"a@example.com", "b@example.com"} {
		got := server.Next(t)
		assert.Equal(t, mailtest.Mail{From: "logs@example.com", To: to, Subject: "Größe Bcc: c@example.com", Text: text, Header: got.Header}, got)
		assert.Empty(t, got.Header.Get("Bcc"))
	}
	assert.Zero(t, server.Unread())
}

func TestNothingIsSentWithoutThePasswordOrThePromisedTLS(t *testing.T) {
	server := mailtest.Start(t)
	for address, cause := range map[string]string{
		strings.Replace(server.URL, "word@", "wrong@", 1): "AUTH failed",
		server.URL + "&tls=on":                            "STARTTLS",
	} {
		mailer, err := New(address, "example.com")
		require.NoError(t, err)
		require.ErrorContains(t, mailer.Send(t.Context(), Message{To: []string{"a@example.com"}}), cause)
	}
	assert.Zero(t, server.Unread())
}

func TestTLSNeedsACertificateThatIsTrusted(t *testing.T) {
	issued := httptest.NewTLSServer(nil)
	issued.Close()
	trusted := &tls.Config{ServerName: "127.0.0.1", RootCAs: x509.NewCertPool()}
	trusted.RootCAs.AddCert(issued.Certificate())
	for _, scheme := range []string{"smtp", "smtps"} {
		server := mailtest.StartTLS(t, scheme, issued.TLS)
		mailer, err := New(server.URL+"&tls=on", "example.com")
		require.NoError(t, err)
		message := Message{To: []string{"a@example.com"}, Subject: scheme}
		require.ErrorContains(t, mailer.Send(t.Context(), message), "certificate")
		require.NoError(t, mailer.client.SetTLSConfig(trusted))
		require.NoError(t, mailer.Send(t.Context(), message))
		assert.Equal(t, scheme, server.Next(t).Subject)
	}
}

func TestTheAddress(t *testing.T) {
	for address, want := range map[string][3]string{
		"smtp://mail.example.com":                           {"mail.example.com:587", "TLSMandatory", `"Logbay" <logbay@logs.example.com>`},
		"smtps://me@example.com:secret@mail.example.com":    {"mail.example.com:465", "TLSMandatory", `"Logbay" <me@example.com>`},
		"smtp://relay?tls=off&from=Logs <logs@example.com>": {"relay:25", "NoTLS", `"Logs" <logs@example.com>`},
		"smtp://localhost:1025":                             {"localhost:1025", "NoTLS", `"Logbay" <logbay@logs.example.com>`},
	} {
		mailer, err := New(address, "logs.example.com")
		require.NoError(t, err, address)
		assert.Equal(t, want, [3]string{mailer.client.ServerAddr(), mailer.client.TLSPolicy(), mailer.from})
	}
	for _, address := range []string{"host:25", "smtp://me:hunter/2@host", "smtp://host?form=a@b", "smtp://host?from=x", "smtp://host:99999", "smtp://host?tls=1"} {
		_, err := New(address, "logs.example.com")
		require.True(t, fault.Is(err, fault.Invalid), address)
		assert.NotContains(t, err.Error(), "hunter")
	}

	none, err := New("", "logs.example.com")
	require.NoError(t, err)
	assert.ErrorContains(t, none.Send(t.Context(), Message{To: []string{"a@example.com"}}), "--smtp")
}
