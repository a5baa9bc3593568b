package syslog_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/logbay/logbay/internal/syslog"
)

// BenchmarkTCP is one connection's way to the disk.
func BenchmarkTCP(b *testing.B) {
	const lines = 300_000
	server := newBay(b)
	l := server.listen(syslog.TCP, nil)
	var stream strings.Builder
	for n := range lines {
		fmt.Fprintf(&stream, "<38>%s web-%02d sshd[%d]: Accepted publickey for deploy from 10.0.%d.7 port %d ssh2\n", time.Now().UTC().Format(time.Stamp), n%40, n%30_000, n%250, n%60_000)
	}
	sent := 0
	for b.Loop() {
		server.send(l, stream.String())
		sent += lines
		server.awaitStored(l, sent)
	}
	b.ReportMetric(float64(sent)/b.Elapsed().Seconds(), "lines/s")
}
