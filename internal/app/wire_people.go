package app

import (
	"context"
	"net/url"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/mail"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/internal/sso"
)

// People is the flags of logbay serve about reaching and recognising people.
type People struct {
	SMTP string     `name:"smtp" placeholder:"URL" help:"The mail server, as smtp://user:password@host:587?from=logbay@example.com. Without one, people pass links on themselves."`
	OIDC sso.Config `embed:"" prefix:"oidc-"`
}

func (s *Server) wirePeople(ctx context.Context, meta *metadb.DB, control *access.Control, secret []byte) (*accounts.Service, *mail.Mailer, error) {
	public, err := url.Parse(s.URL)
	if err != nil {
		return nil, nil, err
	}
	mailer, err := mail.New(s.cfg.SMTP, public.Hostname())
	if err != nil {
		return nil, nil, err
	}
	provider, err := sso.New(s.cfg.OIDC, s.URL+accounts.SSOCallbackPath)
	if err != nil {
		return nil, nil, err
	}
	if s.cfg.PublicURL == "" && (mailer != nil || provider != nil) {
		s.cfg.Log.Warn("links in mail and single sign-on lead to this address; set --public-url if people use another", "url", s.URL)
	}
	people := accounts.New(accounts.Config{
		Meta: meta, Access: control, Secret: secret, URL: s.URL, Mail: mailer, SSO: provider, Log: s.cfg.Log, Now: s.cfg.Now,
	})
	s.onStop(people.Wait)
	return people, mailer, s.welcome(ctx, people)
}

// welcome makes the first administrator, or the link with which someone can.
func (s *Server) welcome(ctx context.Context, people *accounts.Service) error {
	if s.cfg.AdminEmail != "" {
		return people.EnsureAdmin(ctx, s.cfg.AdminEmail, s.cfg.AdminPassword)
	}
	token, err := people.SetupToken(ctx)
	if token != "" {
		s.SetupURL = s.URL + "/setup?token=" + url.QueryEscape(token)
	}
	return err
}
