package syslog

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/go-faster/jx"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/decode"
)

func asJSON(line string, arrival time.Time, zone *time.Location) (text string, known bool) {
	m, known := parse(line, arrival, zone)
	var out jx.Encoder
	m.write(&out, "10.0.0.9")
	return out.String(), known
}

func arrival() time.Time { return time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC) }

func TestMessagesOfEverySpelling(t *testing.T) {
	const at, user = `"timestamp":"2027-01-04T10:00:00Z",`, `"facility":"user","severity":"notice",`
	const peerIsHost = `"host":"10.0.0.9",`
	for line, want := range map[string]string{
		`<165>1 2027-01-04T10:00:00Z web shop 12 ID47 [a@1 x="q\"b\\c\]\n" y=""][b] ` + "\ufeffhi": at + `"message":"hi","host":"web","app":"shop","pid":"12",
			"msgid":"ID47","facility":"local4","severity":"notice","sd.a@1":{"x":"q\"b\\c]\\n","y":""},"sd.b":{},`,
		`<0>1 - - - - - -`:                      peerIsHost + `"facility":"kern","severity":"emerg",`,
		`<13>1 - web app - - - [not] data`:      user + `"host":"web","app":"app","message":"[not] data",`,
		`<13>1 - web app - - [broken x=1] text`: user + `"host":"web","app":"app","message":"[broken x=1] text",`,
		`<13>1 - web app - - no data at all`:    user + `"host":"web","app":"app","message":"no data at all",`,

		`<13>Jan  4 10:00:00 web sshd[7]: hello: you`:       at + user + `"host":"web","app":"sshd","pid":"7","message":"hello: you",`,
		`<13>Jan 04 10:00:00 web postfix/smtpd: hello`:      at + user + `"host":"web","app":"postfix/smtpd","message":"hello",`,
		`<13>Jan  4 10:00:00 sshd[7]: no host`:              at + user + peerIsHost + `"app":"sshd","pid":"7","message":"no host",`,
		`<13>Jan  4 10:00:00 fe80::1 cron: six`:             at + user + `"host":"fe80::1","app":"cron","message":"six",`,
		`<13>Jan  4 10:00:00 web last message repeated`:     at + user + `"host":"web","message":"last message repeated",`,
		`<13>Jan  4 10:00:00 web app:{"a":1}`:               at + user + `"host":"web","app":"app","message":"{\"a\":1}",`,
		`<13>Jan  4 10:00:00 web {"a": 1}`:                  at + user + `"host":"web","message":"{\"a\": 1}",`,
		`<13>Jan 04 2027 10:00:00: %ASA-6-302013: Built`:    at + user + peerIsHost + `"app":"%ASA-6-302013","message":"Built",`,
		`<13>2027-01-04T11:00:00+01:00 web app:   indented`: at + user + `"host":"web","app":"app","message":"  indented",`,
		`Jan  4 10:00:00 web app: no priority`:              at + `"host":"web","app":"app","message":"no priority",`,
		`<13>ERROR: no space`:                               user + peerIsHost + `"message":"ERROR: no space",`,
		`<13>app[3]: no time`:                               user + peerIsHost + `"app":"app","pid":"3","message":"no time",`,
	} {
		got, known := asJSON(line, arrival(), time.UTC)
		assert.True(t, known, line)
		assert.JSONEq(t, "{"+want+`"peer":"10.0.0.9"}`, got, line)
	}
}

func TestWhatDoesNotParseIsKeptWhole(t *testing.T) {
	for _, line := range []string{"plain text", "<192>too high", "<>", "<+1>x", "<13>1 cut short", "<13>1 of these six words is a time", "2027-01-04T10:00:00Z disk is full"} {
		m, known := parse(line, arrival(), time.UTC)
		assert.False(t, known, line)
		assert.Equal(t, message{priority: noPriority, text: line}, m)
	}
}

func TestATimeWithoutAYearGetsTheNearest(t *testing.T) {
	auckland, err := time.LoadLocation("Pacific/Auckland")
	require.NoError(t, err)
	for _, each := range []struct {
		sent, arrival string
		zone          *time.Location
		want          string
	}{
		{"Dec 31 23:59:59", "2027-01-01T00:00:01Z", time.UTC, "2026-12-31T23:59:59Z"},
		{"Jan  1 00:00:01", "2026-12-31T23:59:59Z", time.UTC, "2027-01-01T00:00:01Z"},
		{"Jan  1 00:30:00", "2026-12-31T11:30:00Z", auckland, "2026-12-31T11:30:00Z"},
		{"Jul  1 12:00:00.25", "2027-07-01T00:00:00Z", auckland, "2027-07-01T00:00:00.25Z"},
		{"Feb 29 10:00:00", "2028-02-29T10:00:01Z", time.UTC, "2028-02-29T10:00:00Z"},
		{"Feb 29 10:00:00", "2029-03-01T10:00:00Z", time.UTC, "2028-02-29T10:00:00Z"},
		{"Feb 29 10:00:00", "2030-03-01T10:00:00Z", time.UTC, "Feb 29 10:00:00"},
	} {
		now, err := time.Parse(time.RFC3339, each.arrival)
		require.NoError(t, err)
		m, _ := parse("<13>"+each.sent+" web app: text", now, each.zone)
		assert.Equal(t, message{priority: 13, timestamp: each.want, host: "web", app: "app", text: "text"}, m, each.arrival)
	}
}

func FuzzEveryMessageBecomesOneLine(f *testing.F) {
	for _, seed := range []string{
		`<165>1 2027-01-04T10:00:00Z web shop 12 ID47 [a@1 x="q\"\]"][b] hi`, "<13>Feb 29 10:00:00 web sshd[7]: \xff\n", "Jan 04 2027 10:00:00: a:{}",
		"<13>1 - - - - - [a" + strings.Repeat(` b="c"`, 2500) + "]", `{"msg":"x"}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		m, _ := parse(line, arrival(), time.UTC)
		require.True(t, strings.HasSuffix(line, m.text), "the text is the end of the line")
		text, _ := asJSON(line, arrival(), time.UTC)
		require.NotContains(t, text, "\n")
		lines := 0
		_, err := decode.Read(bytes.NewBufferString(text+"\n"), decode.Options{ContentType: decode.JSON}, func(line *decode.Line) error {
			lines++
			require.Empty(t, line.Rejected)
			return nil
		})
		require.NoError(t, err)
		require.Equal(t, 1, lines)
	})
}

func BenchmarkParse(b *testing.B) {
	var out jx.Encoder
	for b.Loop() {
		m, _ := parse("<38>Jan  4 10:00:00 web-01 sshd[7211]: Accepted publickey for deploy from 10.0.0.7 port 50122 ssh2", arrival(), time.UTC)
		out.Reset()
		m.write(&out, "10.0.0.9")
	}
}
