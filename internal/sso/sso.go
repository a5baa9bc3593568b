// Package sso asks an OpenID Connect provider who a browser's user is, by the code flow with state, nonce and PKCE.
package sso

import (
	"context"
	"crypto/rand"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/logbay/logbay/internal/fault"
)

const providerPatience = 15 * time.Second

// Config is the flags of logbay serve that start with --oidc-.
type Config struct {
	Issuer       string   `placeholder:"URL" help:"An OpenID Connect provider, for single sign-on. Register PUBLIC-URL/sso/callback there."`
	ClientID     string   `name:"client-id" placeholder:"ID" help:"Logbay's name at the provider."`
	ClientSecret string   `placeholder:"S" help:"Its secret there. Prefer the variable."`
	Domains      []string `name:"domain" placeholder:"DOMAIN" help:"Let in only addresses at this domain. It can be repeated."`
	GroupsClaim  string   `default:"groups" placeholder:"NAME" help:"The claim that lists a user's groups (${default})."`
	Scopes       []string `name:"scope" placeholder:"NAME" help:"A further scope to ask for. It can be repeated."`
	TrustEmail   bool     `help:"Take an address as verified when the provider does not say. Only for a provider whose users cannot choose theirs."`
}

// Provider is the one provider of a Logbay.
type Provider struct {
	cfg      Config
	callback string
	client   *http.Client
	// found is filled at the first use, so that a provider that is down does not keep Logbay from starting.
	found atomic.Pointer[discovery]
}

type discovery struct {
	*oidc.Provider
	oauth *oauth2.Config
}

// New returns nil if cfg names no provider. Callback is where the provider sends browsers back to.
func New(cfg Config, callback string) (*Provider, error) {
	if cfg.Issuer == "" && cfg.ClientID == "" {
		return nil, nil
	}
	issuer, err := url.Parse(cfg.Issuer)
	if err != nil || issuer.Host == "" || cfg.ClientID == "" {
		return nil, fault.New(fault.Invalid, "Single sign-on needs --oidc-client-id, and --oidc-issuer as an address such as https://id.example.com.")
	}
	local := issuer.Hostname() == "localhost" || net.ParseIP(issuer.Hostname()).IsLoopback()
	if issuer.Scheme != "https" && (issuer.Scheme != "http" || !local) {
		return nil, fault.New(fault.Invalid, "Start --oidc-issuer with https://, or anyone on the way there could sign in as anyone.")
	}
	return &Provider{cfg: cfg, callback: callback, client: &http.Client{Timeout: providerPatience}}, nil
}

func (p *Provider) discover(ctx context.Context) (*discovery, error) {
	if found := p.found.Load(); found != nil {
		return found, nil
	}
	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, p.client), p.cfg.Issuer)
	var offered struct {
		Scopes []string `json:"scopes_supported"`
	}
	if err == nil {
		err = provider.Claims(&offered)
	}
	if err != nil {
		return nil, fault.Wrap(err, fault.Busy, "The provider of single sign-on cannot be reached, or is not the one in --oidc-issuer. The server's log has the details.")
	}
	scopes := append([]string{oidc.ScopeOpenID, "email", "profile"}, p.cfg.Scopes...)
	// Some providers name groups only when asked, and others refuse a scope that they do not know.
	if slices.Contains(offered.Scopes, "groups") && !slices.Contains(scopes, "groups") {
		scopes = append(scopes, "groups")
	}
	found := &discovery{provider, &oauth2.Config{
		ClientID: p.cfg.ClientID, ClientSecret: p.cfg.ClientSecret, Endpoint: provider.Endpoint(), RedirectURL: p.callback, Scopes: scopes,
	}}
	p.found.Store(found)
	return found, nil
}

// Attempt holds the secrets of one sign-in, which tie its end to the browser that began it.
type Attempt struct {
	State    string `json:"state"`
	Nonce    string `json:"nonce"`
	Verifier string `json:"verifier"`
}

// NewAttempt begins a sign-in.
func NewAttempt() Attempt {
	return Attempt{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier()}
}

// URL is the provider's page for attempt.
func (p *Provider) URL(ctx context.Context, attempt Attempt) (string, error) {
	found, err := p.discover(ctx)
	if err != nil {
		return "", err
	}
	return found.oauth.AuthCodeURL(attempt.State, oidc.Nonce(attempt.Nonce), oauth2.S256ChallengeOption(attempt.Verifier)), nil
}

// Answer is what the browser brings back from the provider.
type Answer struct {
	State       string `query:"state"`
	Code        string `query:"code"`
	Error       string `query:"error"`
	Description string `query:"error_description"`
}

// Identify says whom the provider vouches for. The caller has matched the answer's state with the attempt's.
// An Identity that is refused for its address is returned with the error.
func (p *Provider) Identify(ctx context.Context, attempt Attempt, answer Answer) (Identity, error) {
	if answer.Error != "" {
		return Identity{}, fault.New(fault.SignedOut, "Your provider did not sign you in (%.60s). %.300s", answer.Error, answer.Description)
	}
	found, err := p.discover(ctx)
	if err != nil {
		return Identity{}, err
	}
	said, err := p.ask(oidc.ClientContext(ctx, p.client), found, attempt, answer.Code)
	if err != nil {
		return Identity{}, fault.Wrap(err, fault.SignedOut, "Your provider's answer could not be confirmed. Try again; the server's log has the details.")
	}
	return p.identity(said)
}
