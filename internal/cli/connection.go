package cli

import (
	"cmp"
	"net"
	"net/url"
	"strings"

	"github.com/logbay/logbay/internal/fault"
)

const defaultURL = "http://127.0.0.1:8080"

// Connection holds the flags that every client command takes.
type Connection struct {
	URL   string `help:"The server's address. The default is that of the last login, else http://127.0.0.1:8080."`
	Token string `help:"A token to use in place of the one that login remembered."`
}

// connect returns a client that has a token.
func (c Connection) connect() (*client, error) {
	var saved logins
	if c.URL == "" || c.Token == "" {
		var err error
		if saved, err = loadLogins(); err != nil {
			return nil, err
		}
	}
	address, err := normalAddress(cmp.Or(c.URL, saved.URL, defaultURL))
	if err != nil {
		return nil, err
	}
	token := cmp.Or(c.Token, saved.Tokens[address])
	if token == "" {
		return nil, fault.New(fault.SignedOut, "You are not signed in to %s. Run logbay login %s, or pass --token.", address, address)
	}
	return newClient(address, token)
}

// normalAddress gives one spelling to each server. Without a scheme, only this machine gets plain HTTP.
func normalAddress(text string) (string, error) {
	text = strings.TrimSpace(text)
	bare := !strings.Contains(text, "://")
	if bare {
		text = "https://" + text
	}
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" ||
		address.User != nil || address.RawQuery != "" {
		return "", fault.New(fault.Invalid, "The server's address is not valid. Write it as https://logs.example.com or %s.", defaultURL)
	}
	if bare && (address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()) {
		address.Scheme = "http"
	}
	return address.Scheme + "://" + strings.ToLower(address.Host) + strings.TrimRight(address.EscapedPath(), "/"), nil
}
