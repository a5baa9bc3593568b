package accounts_test

import (
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/mail"
	"github.com/logbay/logbay/internal/mail/mailtest"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/internal/metadb/metadbtest"
	"github.com/logbay/logbay/internal/sso"
	"github.com/logbay/logbay/models"
)

const (
	adminEmail = "admin@example.com"
	password   = "correct horse"
	secret     = "the installation's secret"
	home       = "192.0.2.1"
	publicURL  = "https://logs.example.com"
)

type fixture struct {
	*accounts.Service
	t        testing.TB
	db       *metadb.DB
	control  *access.Control
	now      time.Time
	admin    access.Principal
	session  accounts.Session
	mailer   *mail.Mailer
	provider *sso.Provider
}

func newEmpty(t testing.TB) *fixture {
	t.Helper()
	f := &fixture{t: t, db: metadbtest.New(t), now: time.Date(2027, 1, 4, 10, 0, 0, 0, time.UTC)}
	var err error
	f.control, err = access.New(f.db, time.Now)
	require.NoError(t, err)
	f.Service = f.restarted(secret)
	return f
}

// newFixture has been set up: it has an administrator, who owns team main.
func newFixture(t testing.TB) *fixture {
	t.Helper()
	f := newEmpty(t)
	result, err := f.Setup(t.Context(), f.setupRequest())
	require.NoError(t, err)
	f.session, f.admin = result.Session, result.Principal
	return f
}

// restarted is another server on the same records.
func (f *fixture) restarted(secret string) *accounts.Service {
	return accounts.New(accounts.Config{
		Meta: f.db, Access: f.control, Secret: []byte(secret), URL: publicURL, Mail: f.mailer, SSO: f.provider, Now: func() time.Time { return f.now },
	})
}

// withMail gives the fixture a mail server.
func (f *fixture) withMail() *mailtest.Server {
	server := mailtest.Start(f.t)
	var err error
	f.mailer, err = mail.New(server.URL, "example.com")
	require.NoError(f.t, err)
	f.Service = f.restarted(secret)
	return server
}

// tokenIn finds the secret of the link in a text.
func tokenIn(t testing.TB, text string) string {
	t.Helper()
	found := regexp.MustCompile(`\?token=(\w+)`).FindStringSubmatch(text)
	require.NotNil(t, found, text)
	return found[1]
}

func (f *fixture) signIn(name string) accounts.Session {
	session, err := f.Login(f.t.Context(), home, accounts.LoginRequest{Email: name + "@example.com", Password: password})
	require.NoError(f.t, err)
	return session
}

func (f *fixture) change(who access.Principal, name string, req accounts.AccountRequest) error {
	_, err := f.ChangeAccount(f.t.Context(), who, name+"@example.com", req)
	return err
}

func (f *fixture) account(name string) accounts.Account {
	account, err := f.Account(f.t.Context(), f.admin, name+"@example.com")
	require.NoError(f.t, err)
	return account
}

// audited lists the entries whose action starts with prefix, as "actor action target: detail", without the domain.
func (f *fixture) audited(prefix string) (lines []string) {
	require.NoError(f.t, f.db.Read(f.t.Context()).Table("audit_entries").Where("action LIKE ?", prefix+"%").Order("id").
		Pluck("replace(trim(actor || ' ' || action || ' ' || target || ': ' || detail, ': '), '@example.com', '')", &lines).Error)
	return lines
}

func (f *fixture) setupRequest() accounts.SetupRequest {
	token, err := f.SetupToken(f.t.Context())
	require.NoError(f.t, err)
	return accounts.SetupRequest{Token: token, Email: adminEmail, Password: password}
}

func (f *fixture) login(address, email, password string) error {
	_, err := f.Login(f.t.Context(), address, accounts.LoginRequest{Email: email, Password: password})
	return err
}

// user makes name@example.com, in no team.
func (f *fixture) user(name string) access.Principal {
	user, err := f.CreateUser(f.t.Context(), f.admin, accounts.UserRequest{Email: name + "@example.com", Password: password})
	require.NoError(f.t, err)
	return access.User(user.ID)
}

// member makes name@example.com, with a role in team main.
func (f *fixture) member(name string, role models.Role) access.Principal {
	who := f.user(name)
	require.NoError(f.t, f.setRole(f.admin, name, role))
	return who
}

func (f *fixture) setRole(who access.Principal, name string, role models.Role) error {
	_, err := f.SetMember(f.t.Context(), who, "main", accounts.MemberRequest{Email: name + "@example.com", Role: role})
	return err
}

func (f *fixture) table(name, teamName string) {
	team, err := f.control.AuthorizeTeam(f.t.Context(), f.admin, access.Manage, teamName)
	require.NoError(f.t, err)
	require.NoError(f.t, f.db.Change(f.t.Context(), func(tx *gorm.DB) error {
		return tx.Create(&models.Table{Name: name, TeamID: team.ID}).Error
	}))
}

func assertFault(t testing.TB, err error, code fault.Code, field string) {
	t.Helper()
	if assert.Error(t, err) {
		assert.Equal(t, code, fault.From(err).Code, "%v", err)
		assert.Equal(t, field, fault.From(err).Field, "%v", err)
	}
}

// together runs n calls at once, and counts them by fault code. Successes count under "".
func together(n int, call func(i int) error) map[fault.Code]int {
	errs := make([]error, n)
	var calls sync.WaitGroup
	for i := range n {
		calls.Go(func() { errs[i] = call(i) })
	}
	calls.Wait()
	counts := map[fault.Code]int{}
	for _, err := range errs {
		if err == nil {
			counts[""]++
		} else {
			counts[fault.From(err).Code]++
		}
	}
	return counts
}
