package syslog

import (
	"fmt"
	"net"
	"slices"
	"strings"
)

// Rsyslog is a file for /etc/rsyslog.d that forwards everything to the listener. Senders reach the server at host.
func (l Listener) Rsyslog(host string) string {
	bound, port, _ := net.SplitHostPort(l.Address) // it has been checked
	if bound != "" && !net.ParseIP(bound).IsUnspecified() {
		host = bound
	}
	var text strings.Builder
	if l.Protocol == TLS {
		text.WriteString("# Needs the package rsyslog-gnutls, and the authority that signed the listener's certificate.\n")
		text.WriteString(`global(defaultNetstreamDriverCAFile="/etc/rsyslog.d/logbay-ca.pem"`)
		if l.ClientCA != "" {
			text.WriteString("\n" + `  defaultNetstreamDriverCertFile="/etc/rsyslog.d/logbay-client.pem"`)
			text.WriteString("\n" + `  defaultNetstreamDriverKeyFile="/etc/rsyslog.d/logbay-client.key"`)
		}
		text.WriteString(")\n")
	}
	fmt.Fprintf(&text, `action(type="omfwd" target=%q port=%q`, host, port)
	if l.Protocol == UDP {
		return text.String() + ` protocol="udp"` + "\n" + `  template="RSYSLOG_SyslogProtocol23Format")` + "\n"
	}
	text.WriteString(` protocol="tcp"` + "\n" + `  template="RSYSLOG_SyslogProtocol23Format" TCP_Framing="octet-counted"` + "\n")
	if l.Certificate != nil {
		fmt.Fprintf(&text, `  StreamDriver="gtls" StreamDriverMode="1"`+"\n"+`  StreamDriverAuthMode="x509/name" StreamDriverPermittedPeers=%q`+"\n", l.Certificate.nameFor(host))
	}
	fmt.Fprintf(&text, `  queue.type="LinkedList" queue.filename="logbay-%s" queue.maxDiskSpace="1g"`+"\n", port)
	text.WriteString(`  queue.saveOnShutdown="on" action.resumeRetryCount="-1" action.resumeInterval="5")` + "\n")
	return text.String()
}

// nameFor prefers a DNS name, the only kind that rsyslog compares.
func (c *Certificate) nameFor(host string) string {
	if len(c.Names) == 0 || net.ParseIP(host) == nil && slices.Contains(c.Names, host) {
		return host
	}
	return c.Names[0]
}
