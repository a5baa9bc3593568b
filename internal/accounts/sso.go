package accounts

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/sso"
	"github.com/logbay/logbay/models"
)

const (
	// SSOPath starts a single sign-on.
	SSOPath = "/sso"
	// SSOCallbackPath is where the provider sends the browser back to.
	SSOCallbackPath = "/sso/callback"
	// SSOPatience is how long the user may take at the provider.
	SSOPatience = 15 * time.Minute

	// ssoLifetime is short, because only a new sign-in tells of a lost group or a closed account.
	ssoLifetime = day
)

// SSOStart is where to send a browser, and a Ticket for that browser alone to bring back with the State.
type SSOStart struct{ URL, State, Ticket string }

type ssoTicket struct {
	jwt.RegisteredClaims
	sso.Attempt
	Next string `json:"next"`
}

// StartSSO stores nothing, so strangers cannot fill the records. FinishSSO gives next back.
func (s *Service) StartSSO(ctx context.Context, next string) (SSOStart, error) {
	if s.provider == nil {
		return SSOStart{}, noSSO()
	}
	attempt := sso.NewAttempt()
	address, err := s.provider.URL(ctx, attempt)
	if err != nil {
		s.log.Warn("single sign-on failed", "err", err)
		return SSOStart{}, err
	}
	expiry := jwt.RegisteredClaims{ExpiresAt: jwt.NewNumericDate(s.now().Add(SSOPatience))}
	ticket, err := jwt.NewWithClaims(jwt.SigningMethodHS256, ssoTicket{expiry, attempt, next}).SignedString(s.ssoKey)
	return SSOStart{URL: address, State: attempt.State, Ticket: ticket}, err
}

func noSSO() error {
	return fault.New(fault.NotFound, "This Logbay has no single sign-on. Its operator can start it with --oidc-issuer.")
}

// FinishSSO signs in whom the provider vouches for, making their account if need be.
// Failures count against the client's address, past whose allowance they are no longer recorded.
func (s *Service) FinishSSO(ctx context.Context, address, ticket string, answer sso.Answer) (session Session, next string, err error) {
	if s.provider == nil {
		return Session{}, "", noSSO()
	}
	var begun ssoTicket
	if err := s.readJWT(ticket, s.ssoKey, &begun); err != nil || begun.State != answer.State {
		return Session{}, "", fault.New(fault.SignedOut, "This sign-in took too long, or was begun in another browser. Try again.")
	}
	identity, err := s.provider.Identify(ctx, begun.Attempt, answer)
	if err == nil {
		session, err = s.signInAs(ctx, identity)
	}
	if try := newAttempt(begun.State, address); err != nil && s.throttle.check(try, s.now()) == nil {
		s.throttle.failed(try, s.now())
		s.log.Warn("single sign-on failed", "err", err)
		s.recordFailedSignIn(ctx, cmp.Or(identity.Email, "single sign-on"), fault.From(err).Message)
	}
	return session, begun.Next, err
}

// signInAs tries a Write first. Most sign-ins change no right, and a Change would empty every cache.
func (s *Service) signInAs(ctx context.Context, identity sso.Identity) (session Session, err error) {
	needsChange := errors.New("the sign-in changes rights")
	attempt := func(mayChange bool) func(tx *gorm.DB) error {
		return func(tx *gorm.DB) error {
			user, changed, err := s.admit(tx, identity)
			if err != nil {
				return err
			}
			if changed && !mayChange {
				return needsChange
			}
			session, err = s.signIn(tx, user, "with single sign-on", ssoLifetime)
			return err
		}
	}
	if err = s.db.Write(ctx, attempt(false)); errors.Is(err, needsChange) {
		err = s.db.Change(ctx, attempt(true))
	}
	return session, err
}

// admit brings the records up to date with what the provider says.
func (s *Service) admit(tx *gorm.DB, identity sso.Identity) (user models.User, changed bool, err error) {
	if identity.Email, err = cleanEmail(identity.Email); err != nil {
		return user, false, fault.New(fault.Forbidden, "Your provider sent an e-mail address that is not valid.")
	}
	user, linked, err := s.link(tx, identity)
	if err != nil {
		return user, false, err
	}
	invited, err := s.acceptAllFor(tx, user)
	if err != nil {
		return user, false, err
	}
	moved, err := followGroups(tx, user, identity.Groups)
	return user, linked || invited || moved, err
}

// link finds the user by the provider's own name for them, which outlasts a change of address, and else by address.
func (s *Service) link(tx *gorm.DB, identity sso.Identity) (user models.User, changed bool, err error) {
	err = tx.Limit(1).Find(&user, "sso_subject <> '' AND sso_issuer = ? AND sso_subject = ?", identity.Issuer, identity.Subject).Error
	holder, holderErr := userAt(tx, identity.Email)
	if err := cmp.Or(err, holderErr); err != nil {
		return user, false, err
	}
	edit := accountEdit{tx: tx, user: cmp.Or(user, holder)}
	edit.by = access.User(edit.user.ID)
	switch {
	case edit.user.ID == 0:
		user, err = s.insertFromSSO(tx, identity)
		return user, true, err
	case edit.user.Disabled:
		return user, false, accountDisabled()
	case user.ID == holder.ID:
		return user, false, nil
	case holder.ID == 0:
		edit.user.Email = identity.Email
		err = edit.save("user.change_address", "from "+user.Email+", as the provider says")
	case user.ID != 0 || holder.SSOIssuer == identity.Issuer:
		return user, false, fault.New(fault.Conflict,
			"The address %s belongs to another account here. An administrator can unlink the old account from single sign-on.", identity.Email)
	default:
		err = edit.linkTo(identity)
	}
	return edit.user, true, err
}

// linkTo takes the password away, as it would outlast the account at the provider. An administrator keeps theirs,
// for when the provider is down. An unconfirmed account may be an impostor's, who keeps nothing.
func (e *accountEdit) linkTo(identity sso.Identity) error {
	e.user.SSOIssuer, e.user.SSOSubject = identity.Issuer, identity.Subject
	switch {
	case e.user.Unconfirmed:
		return e.reclaim("", "user.link_sso", "the password and the API tokens no longer work")
	case e.user.Admin:
		return e.save("user.link_sso", "")
	default:
		return e.setPassword("", "user.link_sso", "the password no longer works")
	}
}

func (s *Service) insertFromSSO(tx *gorm.DB, identity sso.Identity) (models.User, error) {
	if err := requireNoUsers(tx); !fault.Is(err, fault.Conflict) {
		return models.User{}, cmp.Or(err, error(fault.New(fault.Conflict, "Logbay has no administrator yet. Open the setup link first.")))
	}
	name, _ := cleanLabel("name", identity.Name) // an unusable one is left out
	user := models.User{
		Email: identity.Email, Name: nameOr(name, identity.Email), SSOIssuer: identity.Issuer, SSOSubject: identity.Subject, CreatedAt: s.now().UTC(),
	}
	err := insertUser(tx, access.Principal{}, &user, "by single sign-on")
	return user, err
}
