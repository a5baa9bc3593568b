package decode_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/decode"
)

// presetCases are a line, and its format with all that is found in it.
func presetCases() [][2]string {
	const at = "@2027-01-04T10:00:00"
	return [][2]string{
		{`10.0.0.1 - bob [04/Jan/2027:11:00:00 +0100] "GET /a?b=c HTTP/1.1" 502 12 "-" "curl/8 \"x\"" "10.1.1.1" 0.003`,
			`access ` + at + `Z level=error client_ip="10.0.0.1" user="bob" method="GET" path="/a?b=c" protocol="HTTP/1.1" status=502 bytes=12 ` +
				`user_agent="curl/8 \\\"x\\\"" forwarded_for="10.1.1.1"`},
		{`a.example:80 ::1 - - [04/Jan/2027:10:00:00 +0000] "\x16\x03" 400 -`, `access ` + at + `Z level=warn vhost="a.example:80" client_ip="::1" status=400`},
		{`2027/01/04 10:00:00 [crit] 7#7: *5 open() failed, client: 10.0.0.1, server: _, request: "GET /a HTTP/1.1", host: "x"`,
			`nginx-error ` + at + `Z level=fatal pid=7 connection=5 client_ip="10.0.0.1" server="_" method="GET" path="/a"`},
		{`[Mon Jan 04 10:00:00.5 2027] [core:error] [pid 9:tid 1] [client 10.0.0.1:555] AH00128: no file`,
			`apache-error ` + at + `.5Z level=error module="core" pid=9 client_ip="10.0.0.1" code="AH00128"`},
		{`Jan  4 10:00:00 web-1 sshd[22]: Accepted`, `syslog ` + at + `Z domain=sshd host=web-1 pid=22`},
		{`Dec 31 23:59:59 web-1 last message repeated`, `syslog @2026-12-31T23:59:59Z host=web-1`},
		{`2027-01-04T10:00:00.1+00:00 web-1 kernel: up`, `syslog ` + at + `.1Z domain=kernel host=web-1`},
		{`W0104 10:00:00.123456       1 server.go:12] slow`, `klog ` + at + `.123456Z level=warn thread=1 caller="server.go:12"`},
		{`ts=2027-01-04T10:00:00Z level=WARN msg="a b" n=3 v=1.10 ok=true err="a \"b\""`, `logfmt ` + at + `Z level=warn n=3 v="1.10" ok=true err="a \"b\""`},
		{`2027-01-04T10:00:00.123Z  INFO 12 --- [shop] [   main] c.e.App      : up`, `java ` + at + `.123Z level=info domain=shop pid=12 thread="main" logger="c.e.App"`},
		{"2027-01-04 10:00:00,5 [pool 1] ERROR c.e.App - no\n\tat a.B.c(B.java:1)", `java ` + at + `.5Z level=error thread="pool 1" logger="c.e.App"`},
		{`2027-01-04 10:00:00,5 - WARN  [Peer[id=1]/0] - late`, `java ` + at + `.5Z level=warn thread="Peer[id=1]/0"`},
		{`[2027-01-04T10:00:00,5][INFO ][o.e.Node   ] up`, `java ` + at + `.5Z level=info logger="o.e.Node"`},
		{`04-Jan-2027 10:00:00.5 SEVERE [main] org.a.B.log no`, `java ` + at + `.5Z level=error thread="main" logger="org.a.B.log"`},
		{`27/01/04 10:00:00 INFO Executor: up`, `java ` + at + `Z level=info logger="Executor"`},
		{`03/01/27 10:00:00 INFO Executor: up`, `java level=info logger="Executor"`},
		{`17/06/09 10:00:00 INFO Executor: up`, `java @2017-06-09T10:00:00Z level=info logger="Executor"`},
		{`2027-01-04 10:00:00 ERROR 1 --- [exec-1] o.a.[.[/].[servlet] : no`, `java ` + at + `Z level=error pid=1 thread="exec-1" logger="o.a.[.[/].[servlet]"`},
		{`2027-01-04 10:00:00 -1234 rows`, `generic ` + at + `Z`},
		{`2027-01-04 10:00:00,5 - app.db - WARNING - slow`, `python ` + at + `.5Z level=warn logger="app.db"`},
		{`CRITICAL:root:no`, `python level=fatal logger="root"`},
		{`[2027-01-04 10:00:00 +0000] [7] [INFO] Booting`, `python ` + at + `Z level=info pid=7`},
		{`2027-01-04 10:00:00 ERROR disk full`, `generic ` + at + `Z level=error`},
		{"2027-01-04T10:00:00Z\twarn\tslow", `generic ` + at + `Z level=warn`},
		{`2027/01/04 10:00:00 error rates are fine`, `generic ` + at + `Z`},
		{`[WARN] slow`, `generic level=warn`},
		{`2027-13-45 10:00:00 INFO no such day`, `generic level=info`},
		{`event=booking date=2019-05-01`, ``}, {`a=1 and so on`, ``}, {`INFORMATION is power`, ``}, {`2019-05-01 was a holiday`, ``},
	}
}

func readPreset(t *testing.T, opts decode.Options, body string) (found []string) {
	t.Helper()
	opts.Now = now()
	_, err := decode.Read(strings.NewReader(body), opts, func(line *decode.Line) error {
		text := strings.Replace(describe(line), fmt.Sprintf(" %q", line.Raw), "", 1) // so the message must be the whole line
		found = append(found, line.Layout.Format+strings.TrimLeft(text, "0123456789"))
		return nil
	})
	require.NoError(t, err)
	return found
}

func TestPresetsAreChosenLineByLine(t *testing.T) {
	var lines, want []string
	for _, tc := range presetCases() {
		lines, want = append(lines, tc[0]), append(want, tc[1])
	}
	assert.Equal(t, want, readPreset(t, decode.Options{Presets: decode.NewPresets()}, strings.Join(lines, "\n")))
}

func TestANamedFormatTriesNoOther(t *testing.T) {
	opts := decode.Options{Presets: decode.NewPresets(), Format: decode.FormatLogfmt}
	assert.Equal(t, []string{"", "logfmt a=1"}, readPreset(t, opts, "[WARN] slow\nso a=1"))
	opts.Format = decode.FormatNone
	assert.Equal(t, []string{""}, readPreset(t, opts, "[WARN] slow"))
}

func TestTimeFormats(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	require.NoError(t, err)
	for _, tc := range [][3]string{
		{"yyMMdd HHmmss", "270104 110000", "2027-01-04T10:00:00Z"}, {"dd/MM/yyyy h:mm:ss.SSS a", "03/01/2027 1:00:00.250 PM", "2027-01-03T12:00:00.25Z"},
		{"%Y-%m-%dT%H:%M:%S.%f%z", "2027-01-04T10:00:00.5+0000", "2027-01-04T10:00:00.5Z"}, {"01/02/06 15:04", "01/03/27 11:00", "2027-01-03T10:00:00Z"},
		{"MMM d HH:mm:ss", "Feb 29 11:00:00", "2024-02-29T10:00:00Z"}, {"yyyy-MM-dd'T'HH:mm:ssXXX", "2027-01-04T12:00:00+02:00", "2027-01-04T10:00:00Z"},
	} {
		format, err := decode.NewTimeFormat(tc[0])
		require.NoError(t, err)
		at, ok := format.Parse(tc[1], berlin, now())
		assert.True(t, ok, tc)
		assert.Equal(t, tc[2], at.UTC().Format(time.RFC3339Nano))
	}
	for format, want := range map[string]string{"HH:mm": "needs a month", "yyyy-MM-dd QQ": "not understood", "%Y %q": "not understood"} {
		_, err := decode.NewTimeFormat(format)
		assert.ErrorContains(t, err, want)
	}
}

// FuzzPresetsKeepTheLine compares with reading the same text without them.
func FuzzPresetsKeepTheLine(f *testing.F) {
	for _, tc := range presetCases() {
		f.Add(tc[0])
	}
	presets := decode.NewPresets()
	f.Fuzz(func(t *testing.T, text string) {
		messages := func(opts decode.Options) (all []string) {
			_, _ = decode.Read(strings.NewReader(text), opts, func(line *decode.Line) error { // a refusal is compared too
				all = append(all, strings.Clone(line.Record.Message))
				return nil
			})
			return all
		}
		assert.Equal(t, messages(decode.Options{}), messages(decode.Options{Presets: presets}))
		assert.Equal(t, messages(decode.Options{}), messages(decode.Options{Presets: presets, Format: decode.FormatLogfmt}))
	})
}

func FuzzTimeFormat(f *testing.F) {
	f.Add("MMM d HH:mm:ss,SSS Z", "Feb 29 11:00:00,5 +0100")
	f.Fuzz(func(t *testing.T, format, text string) {
		if parsed, err := decode.NewTimeFormat(format); err == nil {
			at, ok := parsed.Parse(text, nil, now())
			assert.True(t, !ok || at.Unix() >= 0)
		}
	})
}
