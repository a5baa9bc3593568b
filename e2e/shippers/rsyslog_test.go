package shippers_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestRsyslogWithTheConfigurationFromThePage(t *testing.T) {
	for bulkMode, count := range map[string]int{"on": 100, "off": 10} {
		t.Run("bulkmode "+bulkMode, func(t *testing.T) {
			s := newSite(t)
			s.lines = count
			s.rsyslog(strings.Replace(s.snippetAfter("<summary>rsyslog"), `bulkmode="on"`, fmt.Sprintf("bulkmode=%q", bulkMode), 1))
			s.wantLines(func(int) map[string]any { return map[string]any{"domain": "shop", "app": "shop", "facility": "user"} })
		})
	}
}

// rsyslog has it read the lines from a file, and be refused at first.
func (s *site) rsyslog(output string) {
	program, err := exec.LookPath("rsyslogd")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/rsyslogd")
	}
	need(s.t, err, "install rsyslog and rsyslog-elasticsearch")
	dir := s.t.TempDir()
	var input strings.Builder
	for n := range s.lines {
		fmt.Fprintf(&input, "<12>1 %s web-1 shop - - - "+text+"\n", s.timeOf(n).Format(time.RFC3339Nano), n)
	}
	config := fmt.Sprintf(`global(workDirectory=%q)
		module(load="imfile")
		input(type="imfile" file="%[1]s/input" tag="shop" needParse="on")
		if $programname != "shop" then stop
		`, dir) + output
	require.NoError(s.t, os.WriteFile(filepath.Join(dir, "input"), []byte(input.String()), 0o600))
	require.NoError(s.t, os.WriteFile(filepath.Join(dir, "conf"), []byte(config), 0o600))
	said, err := exec.CommandContext(s.t.Context(), program, "-N1", "-f", filepath.Join(dir, "conf")).CombinedOutput()
	if strings.Contains(string(said), "could not load module") {
		need(s.t, fmt.Errorf("%s", said), "install rsyslog-elasticsearch")
	}
	require.NoError(s.t, err, "%s", said)

	s.refuseAtFirst()
	cmd := exec.CommandContext(s.t.Context(), program, "-n", "-i", "NONE", "-f", filepath.Join(dir, "conf"))
	cmd.Stderr = s.t.Output()
	require.NoError(s.t, cmd.Start())
	s.t.Cleanup(func() { _ = cmd.Wait() }) // the end of the test has killed it
}
