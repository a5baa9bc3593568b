package accounts

import (
	"cmp"
	"context"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/mail"
	"github.com/logbay/logbay/models"
)

const (
	usualInvitationLifetime, maxInvitationLifetime = 7 * day, 90 * day
	maxInvitedAtOnce                               = 1000
	// mailPatience bounds the mailing of one request. Whatever is left then gets a link to pass on.
	mailPatience = 45 * time.Second
)

// InviteRequest brings people into a team. The Role defaults to viewer, and may be guest.
type InviteRequest struct {
	Emails    Addresses   `json:"emails" form:"emails"`
	Role      models.Role `json:"role" form:"role"`
	ExpiresIn string      `json:"expires_in" form:"expires_in"`
	// NoMail asks for links to pass on, though mail could be sent.
	NoMail bool `json:"no_mail" form:"no_mail"`
}

// Outcome is what became of one address.
type Outcome string

// The outcomes.
const (
	Added     Outcome = "added"     // had an account, and is a member now
	Unchanged Outcome = "unchanged" // was a member already or, as a guest, had an account
	Disabled  Outcome = "disabled"
	Mailed    Outcome = "mailed"
	Linked    Outcome = "link" // the caller must pass the link on
)

// Invited is one address of an InviteResult.
type Invited struct {
	Email   string  `json:"email"`
	Outcome Outcome `json:"outcome"`
	// ID is the invitation's, if one was made. Link is a path on this server.
	ID   string `json:"id,omitempty"`
	Link string `json:"link,omitempty"`
}

// InviteResult accounts for all that was pasted.
type InviteResult struct {
	People []Invited `json:"people"`
	// Unread is the text that held no address.
	Unread    []string  `json:"unread"`
	ExpiresAt time.Time `json:"expires_at"`
	// MailFailed says that some links are to be passed on because the mail server did not take them.
	MailFailed bool `json:"mail_failed"`
}

// Invite adds those who have an account, and makes each of the others a link of their own. It is for owners.
func (s *Service) Invite(ctx context.Context, who access.Principal, teamName string, req InviteRequest) (InviteResult, error) {
	team, err := s.access.AuthorizeTeam(ctx, who, access.Manage, teamName)
	if err != nil {
		return InviteResult{}, err
	}
	me, meErr := s.access.AuthorizeUser(ctx, who)
	emails, unread, emailsErr := req.Emails.clean()
	terms, termsErr := s.newTerms(who, team, req.Role, req.ExpiresIn)
	if err := cmp.Or(meErr, emailsErr, termsErr); err != nil {
		return InviteResult{}, err
	}
	terms.Mailed = s.mail != nil && !req.NoMail
	result := InviteResult{People: make([]Invited, len(emails)), Unread: unread, ExpiresAt: terms.ExpiresAt}
	err = s.db.Change(ctx, func(tx *gorm.DB) error {
		for i, email := range emails {
			if result.People[i], err = invite(roster{tx, who, team}, terms, email); err != nil {
				return err
			}
		}
		return tx.Delete(&models.Invitation{}, "expires_at < ?", s.moment().Add(-expiredShown)).Error
	})
	if err == nil && terms.Mailed {
		result.MailFailed, err = s.mailInvitations(context.WithoutCancel(ctx), me, team, terms, result.People)
	}
	return result, err
}

// newTerms is an invitation that lacks only its address and its secret.
func (s *Service) newTerms(who access.Principal, team models.Team, role models.Role, lifetime string) (terms models.Invitation, err error) {
	terms = models.Invitation{TeamID: team.ID, Role: models.Guest, CreatedBy: who.UserID(), CreatedAt: s.moment()}
	if !strings.EqualFold(string(role), string(models.Guest)) {
		if terms.Role, err = cleanRole(cmp.Or(role, models.Viewer)); err != nil {
			return terms, err
		}
	}
	terms.ExpiresAt, err = s.expiry(lifetime, usualInvitationLifetime, maxInvitationLifetime)
	return terms, err
}

// invite does not add an unconfirmed account outright: it may not be the person's, so the person gets a link.
func invite(members roster, invitation models.Invitation, email string) (Invited, error) {
	user, err := userAt(members.tx, email)
	if err != nil {
		return Invited{}, err
	}
	membership, err := members.current(user)
	switch {
	case err != nil:
		return Invited{}, err
	case user.Disabled:
		return Invited{Email: email, Outcome: Disabled}, nil
	case membership.Role != "" || user.ID != 0 && invitation.Role == models.Guest:
		return Invited{Email: email, Outcome: Unchanged}, nil
	case user.ID != 0 && !user.Unconfirmed:
		_, err := members.admit(user, invitation.Role)
		return Invited{Email: email, Outcome: Added}, err
	}
	if err := members.tx.Delete(&models.Invitation{}, "team_id = ? AND email = ?", members.team.ID, email).Error; err != nil {
		return Invited{}, err
	}
	invitation.Email = email
	link, err := insertInvitation(members, &invitation)
	return Invited{Email: email, Outcome: Linked, ID: invitation.ID, Link: link}, err
}

// mailInvitations takes each link that it has mailed out of people.
func (s *Service) mailInvitations(ctx context.Context, from models.User, team models.Team, terms models.Invitation, people []Invited) (failed bool, err error) {
	var letters []mail.Message
	var readers []*Invited
	for i, person := range people {
		switch terms.Email = person.Email; person.Outcome {
		case Linked:
			letters, readers = append(letters, s.invitationLetter(from, team, terms, person.Link)), append(readers, &people[i])
		case Added:
			letters, readers = append(letters, s.addedLetter(from, team, person.Email, terms.Role)), append(readers, &people[i])
		}
	}
	if len(letters) == 0 {
		return false, nil
	}
	sending, cancel := context.WithTimeout(ctx, mailPatience)
	defer cancel()
	failures := s.mail.SendAll(sending, letters)
	if err := cmp.Or(failures...); err != nil {
		s.log.Warn("not every invitation could be mailed", "err", err)
	}
	var unsent []string
	for i, person := range readers {
		switch {
		case person.Outcome == Linked && failures[i] == nil:
			person.Outcome, person.Link = Mailed, ""
		case person.Outcome == Linked:
			unsent = append(unsent, person.ID)
		}
	}
	return len(unsent) > 0, s.db.Write(ctx, func(tx *gorm.DB) error {
		return tx.Model(&models.Invitation{}).Where("id IN ?", unsent).Update("mailed", false).Error
	})
}
