package notify

import (
	"fmt"
	netmail "net/mail"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/mail"
)

const (
	maxRecipients = 50 // each has a bit in Progress
	mailAlerts    = 100
)

func email() Type {
	return Type{Name: "email", Title: "E-mail", Needs: []string{"to"}, Parallel: 2, check: checkEmail, send: sendEmail}
}

func checkEmail(s *Sender, target Target) error {
	if s.mailer == nil {
		return fault.InField("type", "This Logbay sends no mail. Its operator can start it with --smtp.")
	}
	if len(target.To) > maxRecipients {
		return fault.InField("to", "A channel can have %d addresses at most. Use a mailing list for more.", maxRecipients)
	}
	for _, to := range target.To {
		if parsed, err := netmail.ParseAddress(to); err != nil || parsed.Address != to || len(to) > 254 {
			return fault.InField("to", "%.100q is not an e-mail address such as oncall@example.com.", to)
		}
	}
	return nil
}

// sendEmail writes to each recipient who does not have the message yet. It fails for good once all those left are refused for good.
func sendEmail(a *attempt) error {
	if a.mailer == nil {
		return &Failure{Reason: "This Logbay was started without --smtp, so it sends no mail."}
	}
	letter := fit(a.Message, mailAlerts, func(d digest) (mail.Message, bool) {
		return mail.Message{Subject: d.title, Text: d.text(func(text string) string { return text }, plainLinks) + "\n"}, true
	})
	var letters []mail.Message
	var places []int
	for i, to := range a.target.To {
		if a.Progress&(1<<i) == 0 {
			letter.ID, letter.To = fmt.Sprintf("%s.%d@logbay", a.ID, i), []string{to}
			letters, places = append(letters, letter), append(places, i)
		}
	}
	var last error
	waiting := false
	for i, err := range a.mailer.SendAll(a.ctx, letters) {
		switch code := mail.ReplyCode(err); {
		case err == nil:
			a.Progress |= 1 << places[i]
		case code == 0:
			last, waiting = &Failure{Reason: "The mail server could not be reached, or did not let Logbay sign in."}, true
		case code < 500:
			last, waiting = &Failure{Reason: fmt.Sprintf("The mail server put off the mail to %s with code %d.", letters[i].To[0], code)}, true
		case !waiting:
			last = permanent("The mail server refused the mail to %s with code %d.", letters[i].To[0], code)
		}
	}
	return last
}
