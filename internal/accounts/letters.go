package accounts

import (
	"fmt"

	"github.com/logbay/logbay/internal/mail"
	"github.com/logbay/logbay/models"
)

const letterTime = "2 January 2006, 15:04 UTC"

func letter(to, subject, format string, args ...any) mail.Message {
	return mail.Message{To: []string{to}, Subject: subject, Text: fmt.Sprintf(format, args...)}
}

// The letters name their sender by address, not by a name in which anything could be written.

func (s *Service) invitationLetter(from models.User, team models.Team, invitation models.Invitation, link string) mail.Message {
	offer := fmt.Sprintf("to join team %s in Logbay, as %s, and search its logs", team.Name, invitation.Role)
	if invitation.Role == models.Guest {
		offer = fmt.Sprintf("to Logbay, so that team %s can share logs with you", team.Name)
	}
	return letter(invitation.Email, fmt.Sprintf("%s invites you to %s in Logbay", from.Email, team.Name),
		"%s invites you %s. To accept, open this link:\n\n%s\n\nIt works once, until %s. If you did not expect it, ignore this mail.\n",
		from.Email, offer, s.url+link, invitation.ExpiresAt.Format(letterTime))
}

func (s *Service) addedLetter(from models.User, team models.Team, email string, role models.Role) mail.Message {
	return letter(email, fmt.Sprintf("You are now in %s in Logbay", team.Name),
		"%s has added you to team %s in Logbay, as %s:\n\n%s/teams/%s\n", from.Email, team.Name, role, s.url, team.Name)
}

func (s *Service) resetLetter(user models.User, link ResetLink) mail.Message {
	return letter(user.Email, "Reset your Logbay password",
		"To choose a new password for %s in Logbay, open this link:\n\n%s\n\n"+
			"It works once, until %s. If you did not ask for it, ignore this mail: your password stays as it is.\n",
		user.Email, s.url+link.Link, link.ExpiresAt.Format(letterTime))
}

func (s *Service) noPasswordLetter(user models.User) mail.Message {
	return letter(user.Email, "Sign in to Logbay",
		"Someone asked to reset the password of %s in Logbay. That account has none: it uses single sign-on.\n\n%s\n", user.Email, s.url+SSOPath)
}
