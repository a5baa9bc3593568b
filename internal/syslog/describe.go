package syslog

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"strings"
	"sync/atomic"
	"time"

	"github.com/logbay/logbay/internal/access"
)

// Listener is a listener's settings, without its key, and how it is doing.
type Listener struct {
	ID       int64  `json:"id"`
	Protocol string `json:"protocol"`
	Address  string `json:"address"`
	// Table is empty while the table is deleted.
	Table       string       `json:"table"`
	Domain      string       `json:"domain"`
	Zone        string       `json:"tz"`
	Allow       []string     `json:"allow"`
	Certificate *Certificate `json:"certificate,omitempty"`
	ClientCA    string       `json:"client_ca,omitempty"`
	Status      Status       `json:"status"`
}

// Certificate is the one that a TLS listener shows.
type Certificate struct {
	Names   []string  `json:"names"`
	Expires time.Time `json:"expires_at"`
}

// Status counts messages since the port was opened.
type Status struct {
	Listening bool `json:"listening"`
	// Problem says why the port is closed, or why lines are waiting.
	Problem     string    `json:"problem,omitempty"`
	Since       time.Time `json:"since,omitzero"`
	LastSeen    time.Time `json:"last_seen,omitzero"`
	Connections int64     `json:"connections"`
	Received    int64     `json:"received"`
	Stored      int64     `json:"stored"`
	// Unparsed messages were stored whole.
	Unparsed int64 `json:"unparsed"`
	// Dropped messages are lost. Held ones wait for room in a quota.
	Dropped int64 `json:"dropped"`
	Held    int64 `json:"held"`
	// Rejected messages are those that the table would not take.
	Rejected      int64  `json:"rejected"`
	LastRejection string `json:"last_rejection,omitempty"`
	// TurnedAway counts connections and datagrams.
	TurnedAway     int64  `json:"turned_away"`
	LastTurnedAway string `json:"last_turned_away,omitempty"`
}

func (s *Service) describe(l stored) Listener {
	described := Listener{
		ID: l.ID, Protocol: l.Protocol, Address: l.Address, Domain: l.Domain, Zone: l.Zone, ClientCA: l.ClientCA,
		Allow: strings.Fields(strings.ReplaceAll(l.Allow, ",", " ")), Certificate: describeCertificate(l.Certificate),
	}
	if !l.TableDropped {
		described.Table = l.Table
	}
	running, failures := s.state()
	if described.Status.Problem = failures[l.ID]; running[l.ID] != nil {
		described.Status = running[l.ID].status()
	}
	return described
}

func describeCertificate(chain string) *Certificate {
	block, _ := pem.Decode([]byte(chain))
	if block == nil {
		return nil
	}
	leaf, err := x509.ParseCertificate(block.Bytes)
	if err != nil {
		return nil
	}
	names := append([]string{}, leaf.DNSNames...)
	for _, address := range leaf.IPAddresses {
		names = append(names, address.String())
	}
	if len(names) == 0 && leaf.Subject.CommonName != "" {
		names = append(names, leaf.Subject.CommonName)
	}
	return &Certificate{Names: names, Expires: leaf.NotAfter}
}

func (l *listener) status() Status {
	c := &l.counts
	status := Status{
		Listening: true, Problem: textOf(&l.problem), Since: l.since.UTC(), Connections: c.connections.Load(),
		Received: c.received.Load(), Stored: c.stored.Load(), Unparsed: c.unparsed.Load(), Dropped: l.dropped(), Held: c.held.Load(),
		Rejected: c.rejected.Load(), LastRejection: textOf(&l.lastRejection), TurnedAway: c.turnedAway.Load(), LastTurnedAway: textOf(&l.lastTurnedAway),
	}
	if seconds := c.lastSeen.Load(); seconds != 0 {
		status.LastSeen = time.Unix(seconds, 0).UTC()
	}
	return status
}

func textOf(kept *atomic.Pointer[string]) string {
	if text := kept.Load(); text != nil {
		return *text
	}
	return ""
}

// Tables names those that who could bind a listener to.
func (s *Service) Tables(ctx context.Context, who access.Principal) (names []string, err error) {
	grants, err := s.cfg.Access.Readable(ctx, who)
	for _, grant := range grants {
		names = append(names, grant.TableName())
	}
	return names, err
}
