package mail

import (
	"cmp"
	"net"
	netmail "net/mail"
	"net/url"
	"strconv"

	gomail "github.com/wneessen/go-mail"

	"github.com/logbay/logbay/internal/fault"
)

// New reads the value of --smtp, and returns nil for an empty one. Without a sender in it,
// mail comes from the user name if that is an address, and else from logbay at domain.
func New(address, domain string) (*Mailer, error) {
	if address == "" {
		return nil, nil
	}
	// No error quotes the address, which may hold a password.
	server, err := url.Parse(address)
	if err != nil || server.Hostname() == "" || server.Scheme != "smtp" && server.Scheme != "smtps" {
		return nil, fault.New(fault.Invalid, "Write --smtp as smtp://user:password@host:587?from=logbay@example.com, or with smtps:// "+
			"for TLS from the start. In the password, write a sign such as / or # as %%2F or %%23.")
	}
	for name := range server.Query() {
		if name != "from" && name != "tls" {
			return nil, fault.New(fault.Invalid, "The address in --smtp takes only the parameters from and tls.")
		}
	}
	from, err := sender(server, domain)
	if err != nil {
		return nil, err
	}
	options, err := transport(server)
	if err != nil {
		return nil, err
	}
	client, err := gomail.NewClient(server.Hostname(), options...)
	if err != nil {
		return nil, fault.New(fault.Invalid, "The address in --smtp cannot be used: %v.", err)
	}
	return &Mailer{client: client, from: from}, nil
}

func sender(server *url.URL, domain string) (string, error) {
	from := server.Query().Get("from")
	if from == "" {
		from = server.User.Username()
		if _, err := netmail.ParseAddress(from); err != nil {
			from = "logbay@" + domain
		}
	}
	parsed, err := netmail.ParseAddress(from)
	if err != nil {
		return "", fault.New(fault.Invalid, "End --smtp with the sender's address, as in ?from=logbay@example.com.")
	}
	parsed.Name = cmp.Or(parsed.Name, "Logbay")
	return parsed.String(), nil
}

// transport insists on TLS beyond this machine, because the links in a mail open accounts.
func transport(server *url.URL) ([]gomail.Option, error) {
	local := server.Hostname() == "localhost" || net.ParseIP(server.Hostname()).IsLoopback()
	port, auth := "587", gomail.WithSMTPAuth(gomail.SMTPAuthAutoDiscover)
	var options []gomail.Option
	switch tls := server.Query().Get("tls"); {
	case tls != "" && tls != "on" && tls != "off":
		return nil, fault.New(fault.Invalid, "In --smtp, tls is on or off.")
	case server.Scheme == "smtps":
		port, options = "465", append(options, gomail.WithSSL())
	case tls == "off" || tls == "" && local:
		port, options = "25", append(options, gomail.WithTLSPolicy(gomail.NoTLS))
		if local {
			auth = gomail.WithSMTPAuth(gomail.SMTPAuthPlain)
		}
	}
	if password, ok := server.User.Password(); ok {
		options = append(options, auth, gomail.WithUsername(server.User.Username()), gomail.WithPassword(password))
	}
	number, _ := strconv.Atoi(cmp.Or(server.Port(), port)) // the client refuses one that is out of range
	return append(options, gomail.WithPort(number)), nil
}
