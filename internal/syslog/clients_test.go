package syslog_test

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/syslog"
)

func program(t *testing.T, name string) string {
	path, _ := exec.LookPath(name)
	system, _ := exec.LookPath("/usr/sbin/" + name)
	if path = cmp.Or(path, system); path == "" {
		require.NotEqual(t, "true", os.Getenv("CI"), "%s is not installed", name)
		t.Skip(name, "is not installed")
	}
	return path
}

func numbered(count int) (lines string) {
	for n := range count {
		lines += fmt.Sprintf("line %d é\n", n)
	}
	return lines
}

func (b bay) wantNumbered(query string, count int, fields object) {
	var got []string
	for _, row := range b.rows(query) {
		got = append(got, fmt.Sprint(row["message"]))
		hasFields(b.t, row, fields)
	}
	assert.ElementsMatch(b.t, strings.Split(strings.TrimSpace(numbered(count)), "\n"), got, query)
}

func runLogger(t *testing.T, count int, args ...string) {
	cmd := exec.Command(program(t, "logger"), append(args, "--priority", "local3.warning", "--id=42")...)
	cmd.Stdin, cmd.Env = strings.NewReader(numbered(count)), append(os.Environ(), "TZ=UTC")
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, string(output))
}

func TestLoggerDelivers(t *testing.T) {
	const count = 50
	b := newBay(t)
	for tag, flags := range map[string][]string{
		"udp3164": {"--udp", "--rfc3164"}, "udp5424": {"--udp", "--rfc5424"}, "tcp3164": {"--tcp", "--rfc3164"},
		"tcp5424": {"--tcp", "--rfc5424", "--octet-count", "--msgid", "M1", "--sd-id", "zoo@123", "--sd-param", `tiger="a \"b\" \]"`},
	} {
		l := b.listen(tag[:3], nil)
		host, port, _ := net.SplitHostPort(l.Address)
		runLogger(t, count, append(flags, "--server", host, "--port", port, "--tag", tag)...)
		assert.Zero(t, b.awaitStored(l, count).Unparsed)
		want := object{"level": "warn", "facility": "local3", "pid": "42", "original.timestamp": nil}
		if tag == "tcp5424" {
			want["msgid"], want["sd.zoo@123.tiger"] = "M1", `a "b" ]`
		}
		b.wantNumbered("domain="+tag, count, want)
	}
}

// The configurations are those that the page shows, and also rsyslog's defaults: RFC 3164, ended by line feeds.
func TestRsyslogForwards(t *testing.T) {
	const count = 150 // few enough for the smallest usual UDP buffer
	rsyslogd, b, folder := program(t, "rsyslogd"), newBay(t), t.TempDir()
	certificate, key := selfSigned(t, "logs.test")
	sender, senderKey := selfSigned(t, "sender.test")
	forwards := map[string]listener{
		"udp": b.listen(syslog.UDP, object{"domain": "udp"}), "tcp": b.listen(syslog.TCP, object{"domain": "tcp"}),
		"tls":     b.listen(syslog.TLS, object{"domain": "tls", "certificate": certificate, "key": key, "client_ca": sender}),
		"default": b.listen(syslog.TCP, object{"domain": "default"}),
	}
	socket := filepath.Join(folder, "log")
	config := fmt.Sprintf(`global(workDirectory=%q localHostname="web-01")
		module(load="imuxsock" SysSock.Use="off") input(type="imuxsock" socket=%q)
		if $programname != "shop" then stop
		%s%s%s*.* @@%s`+"\n", folder, socket, forwards["udp"].Rsyslog, forwards["tcp"].Rsyslog, forwards["tls"].Rsyslog, forwards["default"].Address)
	for name, content := range map[string]string{
		"rsyslog.conf": strings.ReplaceAll(config, "/etc/rsyslog.d", folder), "logbay-ca.pem": certificate, "logbay-client.pem": sender, "logbay-client.key": senderKey,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	daemon := exec.Command(rsyslogd, "-n", "-f", filepath.Join(folder, "rsyslog.conf"), "-i", filepath.Join(folder, "pid"))
	daemon.Stderr, daemon.Env = t.Output(), append(os.Environ(), "TZ=UTC")
	require.NoError(t, daemon.Start())
	defer func() {
		_ = daemon.Process.Kill()
		_ = daemon.Wait()
	}()
	require.Eventually(t, func() bool { _, err := os.Stat(socket); return err == nil }, time.Minute, 10*time.Millisecond)

	runLogger(t, count, "--socket", socket, "--tag", "shop")
	for domain, l := range forwards {
		assert.Zero(t, b.awaitStored(l, count).Unparsed)
		b.wantNumbered("domain="+domain, count, object{"host": "web-01", "app": "shop", "pid": "42", "level": "warn", "facility": "local3", "original.timestamp": nil})
	}
}
