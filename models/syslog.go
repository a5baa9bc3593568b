package models

import "time"

// SyslogListener is a port whose syslog messages go into a table.
type SyslogListener struct {
	ID, TableID int64
	// Protocol is udp, tcp or tls.
	Protocol, Address string
	// Zone is that of times which name none. Domain, if set, is that of every line.
	Zone, Domain string
	// Allow holds the networks that may send, separated by commas. Empty lets in all.
	Allow string
	// Certificate and ClientCA are PEM. With a ClientCA, senders must show a certificate from it.
	Certificate string
	SealedKey   []byte
	ClientCA    string `gorm:"column:client_ca"`
	CreatedAt   time.Time
}
