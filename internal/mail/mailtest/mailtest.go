// Package mailtest is an SMTP server on loopback that keeps what it is sent.
package mailtest

import (
	"cmp"
	"crypto/tls"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/require"
)

// Refused is the one recipient that the server does not take.
const Refused = "nobody@example.com"

const user, password = "logbay", "p@ss/word"

// Greylisted is an address that the Server puts off once.
const Greylisted = "greylisted@example.com"

// Mail is a message as its recipient reads it.
type Mail struct {
	From, To, Subject, Text string
	Header                  mail.Header
}

// Server asks for a password, which its URL holds.
type Server struct {
	// URL is a value for --smtp.
	URL     string
	inbox   chan Mail
	greeted atomic.Bool
}

// Start returns a Server that stops with the test.
func Start(t testing.TB) *Server { return StartTLS(t, "smtp", nil) }

// StartTLS is Start for a server that offers TLS: after STARTTLS or, if scheme is smtps, from the start.
func StartTLS(t testing.TB, scheme string, certificate *tls.Config) *Server {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	if scheme == "smtps" {
		listener = tls.NewListener(listener, certificate)
	}
	address := url.URL{Scheme: scheme, User: url.UserPassword(user, password), Host: listener.Addr().String(), RawQuery: "from=logs@example.com"}
	s := &Server{URL: address.String(), inbox: make(chan Mail, 10_000)}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &session{inbox: s.inbox, greeted: &s.greeted}, nil }))
	server.TLSConfig, server.AllowInsecureAuth = certificate, certificate == nil
	go func() { _ = server.Serve(listener) }() // it fails once closed
	t.Cleanup(func() { _ = server.Close() })
	return s
}

// Next waits for the oldest mail that has not been read.
func (s *Server) Next(t testing.TB) Mail {
	t.Helper()
	select {
	case received := <-s.inbox:
		return received
	case <-time.After(time.Minute):
		require.FailNow(t, "no mail came")
		return Mail{}
	}
}

// Unread counts the mails that Next has not returned.
func (s *Server) Unread() int { return len(s.inbox) }

type session struct {
	inbox    chan<- Mail
	greeted  *atomic.Bool
	signedIn bool
	from, to string
}

func (s *session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, name, secret string) error {
		if s.signedIn = name == user && secret == password; !s.signedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *session) Mail(from string, _ *smtp.MailOptions) error {
	if s.from = from; !s.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	if s.to = to; to == Refused {
		return &smtp.SMTPError{Code: 550, Message: "no such mailbox"}
	}
	if to == Greylisted && !s.greeted.Swap(true) {
		return &smtp.SMTPError{Code: 451, Message: "try again later"}
	}
	return nil
}

func (s *session) Data(r io.Reader) error {
	message, err := mail.ReadMessage(r)
	if err != nil {
		return err
	}
	subject, subjectErr := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	text, textErr := io.ReadAll(quotedprintable.NewReader(message.Body))
	s.inbox <- Mail{From: s.from, To: s.to, Subject: subject, Text: strings.ReplaceAll(string(text), "\r\n", "\n"), Header: message.Header}
	return cmp.Or(subjectErr, textErr)
}

func (s *session) Reset()        {}
func (s *session) Logout() error { return nil }
