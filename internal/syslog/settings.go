package syslog

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net/netip"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

const (
	notAllowed  = "its address is not among those allowed"
	maxNetworks = 256
)

// settings is a listener's record, ready for use. A change makes new settings, and leaves the socket open.
type settings struct {
	models.SyslogListener
	table    string
	zone     *time.Location
	networks []netip.Prefix
	tls      *tls.Config
	// admitting ends when the rules for senders change, so that the connected ones are checked again.
	admitting context.Context
	readmit   context.CancelFunc
}

func (s *Service) compile(listener stored) (*settings, error) {
	zone, err := record.ParseZone(listener.Zone)
	if err != nil {
		return nil, err
	}
	compiled := &settings{SyslogListener: listener.SyslogListener, table: listener.Table, zone: zone}
	if compiled.networks, err = parseNetworks(listener.Allow); err != nil {
		return nil, err
	}
	if listener.Protocol == TLS {
		key, err := s.cfg.Secrets.Open(listener.SealedKey)
		if err != nil {
			return nil, err
		}
		if compiled.tls, err = tlsConfig(listener.Certificate, key, listener.ClientCA); err != nil {
			return nil, err
		}
	}
	compiled.admitting, compiled.readmit = context.WithCancel(context.Background())
	return compiled, nil
}

func (l *listener) change(next *settings) {
	old := l.settings.Load()
	if old.Allow == next.Allow && old.ClientCA == next.ClientCA {
		next.admitting, next.readmit = old.admitting, old.readmit
	} else {
		defer old.readmit()
	}
	l.settings.Store(next)
}

func (s *settings) allows(peer netip.Addr) bool {
	peer = peer.WithZone("")
	return len(s.networks) == 0 || slices.ContainsFunc(s.networks, func(network netip.Prefix) bool { return network.Contains(peer) })
}

func parseNetworks(list string) (networks []netip.Prefix, err error) {
	for text := range strings.FieldsFuncSeq(list, func(c rune) bool { return c == ',' || unicode.IsSpace(c) }) {
		network, err := netip.ParsePrefix(text)
		if single, isSingle := netip.ParseAddr(text); isSingle == nil {
			network, err = single.Prefix(single.BitLen())
		}
		if err != nil {
			return nil, fault.InField("allow", "%.60q is not an address or a network, such as 10.0.0.0/8.", text)
		}
		if networks = append(networks, network.Masked()); len(networks) > maxNetworks {
			return nil, fault.InField("allow", "A listener can allow up to %d networks. Use wider ones.", maxNetworks)
		}
	}
	return networks, nil
}

func tlsConfig(certificate, key, clientCA string) (*tls.Config, error) {
	pair, err := tls.X509KeyPair([]byte(certificate), []byte(key))
	if err != nil {
		return nil, fault.InField("certificate", "TLS needs a certificate and its unencrypted key, both as PEM (%v).", err)
	}
	// A sender that never reads would reset its connection over an unread ticket, and lose its last messages.
	config := &tls.Config{Certificates: []tls.Certificate{pair}, SessionTicketsDisabled: true}
	if clientCA != "" {
		config.ClientAuth, config.ClientCAs = tls.RequireAndVerifyClientCert, x509.NewCertPool()
		if !config.ClientCAs.AppendCertsFromPEM([]byte(clientCA)) {
			return nil, fault.InField("client_ca", "This holds no PEM certificate. Paste that of the authority which signs the senders' certificates, or leave it empty.")
		}
	}
	return config, nil
}
