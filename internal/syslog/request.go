package syslog

import (
	"context"
	"encoding/pem"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
)

const maxDomainLength = 100

// Request is a new listener.
type Request struct {
	Protocol string `json:"protocol"`
	// Address is a port, or an IP address and a port. Port 0 takes a free one.
	Address string `json:"address"`
	Change
}

// Change holds the settings that can change. A nil one stays as it is.
type Change struct {
	Table  *string   `json:"table"`
	Domain *string   `json:"domain"`
	Zone   *string   `json:"tz"`
	Allow  *[]string `json:"allow"`
	// Certificate, Key and ClientCA are PEM, and only for TLS.
	Certificate *string `json:"certificate"`
	Key         *string `json:"key"`
	ClientCA    *string `json:"client_ca"`
}

// place checks the protocol, and returns the address as net.Listen takes it.
func (r Request) place() (string, error) {
	if r.Protocol != UDP && r.Protocol != TCP && r.Protocol != TLS {
		return "", fault.InField("protocol", "The protocol must be udp, tcp or tls.")
	}
	address := strings.TrimSpace(r.Address)
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, _ := net.SplitHostPort(address) // after a failure the port is empty
	_, badPort := strconv.ParseUint(port, 10, 16)
	if _, badHost := netip.ParseAddr(host); badPort != nil || host != "" && badHost != nil {
		return "", fault.InField("address", "Give a port such as 5514, or an IP address and a port such as 10.0.0.5:5514.")
	}
	return address, nil
}

// apply checks a change, and makes it to l.
func (s *Service) apply(ctx context.Context, who access.Principal, change Change, l *stored) error {
	if change.Table != nil {
		grant, err := s.cfg.Access.Authorize(ctx, who, access.Write, *change.Table)
		if fault.Is(err, fault.NotFound) {
			return fault.InField("table", "There is no table %.100q.", *change.Table)
		} else if err != nil {
			return err
		}
		l.TableID, l.Table, l.TeamID, l.TableDropped = grant.TableID(), grant.TableName(), grant.TeamID(), false
	} else if l.TableID == 0 {
		return fault.InField("table", "Name the table that the messages go into.")
	}
	set(&l.Zone, change.Zone)
	if set(&l.Domain, change.Domain); utf8.RuneCountInString(l.Domain) > maxDomainLength || strings.ContainsFunc(l.Domain, unicode.IsControl) {
		return fault.InField("domain", "The domain must be one line of up to %d characters.", maxDomainLength)
	}
	if change.Allow != nil {
		networks, err := parseNetworks(strings.Join(*change.Allow, ","))
		if err != nil {
			return err
		}
		texts := make([]string, len(networks))
		for i, network := range networks {
			texts[i] = network.String()
		}
		l.Allow = strings.Join(texts, ",")
	}
	if err := s.applyTLS(change, l); err != nil {
		return err
	}
	_, err := s.compile(*l)
	return err
}

func (s *Service) applyTLS(change Change, l *stored) error {
	var key string
	set(&key, change.Key)
	set(&l.Certificate, change.Certificate)
	set(&l.ClientCA, change.ClientCA)
	if l.Protocol != TLS {
		if key+l.Certificate+l.ClientCA != "" {
			return fault.InField("protocol", "Only a tls listener uses certificates. Choose tls, or leave them out.")
		}
		return nil
	}
	if key != "" || len(l.SealedKey) == 0 {
		l.SealedKey = s.cfg.Secrets.Seal(key)
	}
	l.Certificate = onlyCertificates(l.Certificate)
	if authorities := onlyCertificates(l.ClientCA); authorities != "" { // compile refuses anything else
		l.ClientCA = authorities
	}
	return nil
}

// onlyCertificates keeps a key that shares their file from being stored unsealed.
func onlyCertificates(text string) string {
	var kept []byte
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			kept = append(kept, pem.EncodeToMemory(block)...)
		}
	}
	return string(kept)
}

func set(setting, to *string) {
	if to != nil {
		*setting = strings.TrimSpace(*to)
	}
}
