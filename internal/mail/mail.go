// Package mail sends e-mail through the operator's SMTP server.
package mail

import (
	"context"
	"errors"
	"fmt"
	"strings"

	gomail "github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"github.com/logbay/logbay/internal/fault"
)

// Mailer sends mail. A nil one stands for a server that was started without --smtp.
type Mailer struct {
	client *gomail.Client
	from   string
}

// Message is a mail in plain text.
type Message struct {
	To            []string
	Subject, Text string
	// ID, if set, is the Message-ID, by which a mailbox can tell a repeat.
	ID string
}

// ReplyCode is the code with which the server refused a mail, or 0 if err has another cause.
func ReplyCode(err error) int {
	if refusal, ok := errors.AsType[*gomail.SendError](err); ok {
		return refusal.ErrorCode()
	}
	return 0
}

// Send gives each recipient a copy of their own, so an address that the server refuses costs the others nothing.
// A nil Mailer fails.
func (m *Mailer) Send(ctx context.Context, message Message) error {
	return errors.Join(m.SendAll(ctx, []Message{message})...)
}

// SendAll is Send for many messages over one connection. It returns each one's error, or nil, in their order.
func (m *Mailer) SendAll(ctx context.Context, messages []Message) []error {
	failures := make([]error, len(messages))
	connection, unreachable := m.dial(ctx)
	if unreachable == nil {
		defer m.client.CloseWithSMTPClient(connection) //nolint:errcheck // the server has the mail by then
	}
	for i, message := range messages {
		if failures[i] = unreachable; unreachable != nil {
			continue
		}
		for _, to := range message.To {
			if err := m.deliver(ctx, connection, to, message); err != nil {
				failures[i] = errors.Join(failures[i], fmt.Errorf("mail %s: %w", to, err))
			}
		}
	}
	return failures
}

func (m *Mailer) dial(ctx context.Context) (*smtp.Client, error) {
	if m == nil {
		return nil, fault.New(fault.Conflict, "This Logbay sends no mail. Its operator can start it with --smtp.")
	}
	connection, err := m.client.DialToSMTPClientWithContext(ctx)
	if err != nil {
		return nil, fmt.Errorf("reach the mail server %s: %w", m.client.ServerAddr(), err)
	}
	return connection, nil
}

func (m *Mailer) deliver(ctx context.Context, connection *smtp.Client, to string, message Message) error {
	mail := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	if err := errors.Join(ctx.Err(), mail.From(m.from), mail.To(to)); err != nil {
		return err
	}
	mail.Subject(strings.Join(strings.Fields(message.Subject), " "))
	mail.SetGenHeader("Auto-Submitted", "auto-generated") // spares the sender out-of-office replies
	if message.ID != "" {
		mail.SetMessageIDWithValue(message.ID)
	}
	mail.SetBodyString(gomail.TypeTextPlain, message.Text)
	return m.client.SendWithSMTPClient(connection, mail)
}
