// Package accounts knows who is calling. It owns the first setup, users, passwords, sessions, single sign-on,
// teams, invitations and tokens. What a caller may do is left to access, and cookies to web.
package accounts

import (
	"cmp"
	"crypto/rand"
	"errors"
	"log/slog"
	"sync"
	"time"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/mail"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/internal/sso"
	"github.com/logbay/logbay/models"
)

const day = 24 * time.Hour

// Config is what a Service needs.
type Config struct {
	Meta   *metadb.DB
	Access *access.Control
	// Secret is what the keys that sign sessions are derived from.
	Secret []byte
	// URL starts every link in a mail. It is the operator's, never a request's, whose Host anyone can choose.
	URL string
	// Mail, SSO and Log may be nil.
	Mail *mail.Mailer
	SSO  *sso.Provider
	Log  *slog.Logger
	Now  func() time.Time
}

// Service holds the use cases about people and credentials.
type Service struct {
	db       *metadb.DB
	access   *access.Control
	url      string
	mail     *mail.Mailer
	provider *sso.Provider
	log      *slog.Logger
	now      func() time.Time

	setupToken         string
	signingKey, ssoKey []byte
	passwords          *hasher
	throttle           *throttle
	resetMails         resetThrottle
	mailing            sync.WaitGroup

	sessions  *metadb.Cache[string, models.Session]
	tokens    *metadb.Cache[string, models.IngestToken]
	apiTokens *metadb.Cache[string, *usedAPIToken]
	settings  *metadb.Cache[struct{}, Settings]
}

// New returns a Service.
func New(cfg Config) *Service {
	s := &Service{
		db: cfg.Meta, access: cfg.Access, url: cfg.URL, mail: cfg.Mail, provider: cfg.SSO, now: cfg.Now,
		log:        cmp.Or(cfg.Log, slog.New(slog.DiscardHandler)),
		setupToken: rand.Text(),
		signingKey: deriveKey(cfg.Secret, "logbay session signing"),
		ssoKey:     deriveKey(cfg.Secret, "logbay single sign-on"),
		passwords:  newHasher(),
		throttle:   newThrottle(),
		resetMails: newResetThrottle(),
	}
	s.sessions = metadb.NewCache(s.db, s.loadSession)
	s.tokens = metadb.NewCache(s.db, s.loadToken)
	s.apiTokens = metadb.NewCache(s.db, s.loadAPIToken)
	s.settings = metadb.NewCache(s.db, s.loadSettings)
	return s
}

// Abilities says what the operator has set up.
type Abilities struct {
	Mail bool
	// SSOURL is where single sign-on starts, if there is any. It is absolute, so that it starts on the host where it ends.
	SSOURL string
}

// Abilities is no secret: the sign-in page shows it.
func (s *Service) Abilities() Abilities {
	can := Abilities{Mail: s.mail != nil}
	if s.provider != nil {
		can.SSOURL = s.url + SSOPath
	}
	return can
}

// Wait returns once the mail that is sent in the background has gone.
func (s *Service) Wait() { s.mailing.Wait() }

// moment is now as the records hold it, so that SQLite, which compares times as text, orders them rightly.
func (s *Service) moment() time.Time { return s.now().UTC().Truncate(time.Second) }

func ignore(code fault.Code, err error) error {
	if fault.Is(err, code) {
		return nil
	}
	return err
}

// ifMissing explains a record that was not found, and leaves any other result alone.
func ifMissing(err, explanation error) error {
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return explanation
	}
	return err
}
