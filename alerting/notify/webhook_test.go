package notify_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/alerting/notify"
	"github.com/logbay/logbay/internal/fault"
)

func mac(key, text string) string {
	hash := hmac.New(sha256.New, []byte(key))
	hash.Write([]byte(text))
	return base64.StdEncoding.EncodeToString(hash.Sum(nil))
}

func TestAWebhookHasAlertmanagersBody(t *testing.T) {
	receiver, m := newMock(t, answering(http.StatusNoContent, "")), message(1, 1)
	m.Alerts[0].Samples, m.Alerts[0].Value, m.Alerts[0].SilenceURL = nil, "", ""
	require.Nil(t, send(t, target("webhook", receiver.url, ""), m))
	const shared = `"summary": "42 lines, above 10", "rule_url": "https://logs.example.com/alerts/7", "runbook_url": "https://wiki.example.com/errors"`
	assert.JSONEq(t, `{"version": "4", "groupKey": "{}:{rule=\"7\"}", "truncatedAlerts": 0, "status": "firing", "receiver": "on-call",
		"groupLabels": {"alertname": "Errors"}, "commonLabels": {"alertname": "Errors"}, "commonAnnotations": {`+shared+`},
		"externalURL": "https://logs.example.com", "alerts": [
		{"status": "resolved", "fingerprint": "fweb-0", "labels": {"alertname": "Errors", "host": "web-0"},
		 "startsAt": "2027-01-04T10:00:00Z", "endsAt": "2027-01-04T10:01:00Z", "generatorURL": "https://logs.example.com/search?q=web-0",
		 "annotations": {"value": "", "group": "host=web-0", "lines_url": "https://logs.example.com/search?q=web-0", `+shared+`}},
		{"status": "firing", "fingerprint": "fweb-1", "labels": {"alertname": "Errors", "host": "web-1"},
		 "startsAt": "2027-01-04T10:00:00Z", "endsAt": "0001-01-01T00:00:00Z", "generatorURL": "https://logs.example.com/search?q=web-1",
		 "annotations": {"value": "42", "group": "host=web-1", "samples": "card declined on web-1\ntimeout", `+shared+`,
		  "lines_url": "https://logs.example.com/search?q=web-1", "silence_url": "https://logs.example.com/silences/new?host=web-1"}}]}`, string(receiver.last().body))
	assert.Equal(t, "msg_1", receiver.last().Header.Get("Webhook-Id"))
}

func TestAWebhookIsSignedWithTheDecodedSecret(t *testing.T) {
	const key = "twenty-four random bytes"
	for _, secret := range []string{key, "whsec_" + base64.StdEncoding.EncodeToString([]byte(key))} {
		receiver := newMock(t, answering(http.StatusOK, ""))
		to := target("webhook", receiver.url, secret)
		to.Headers = map[string]string{"authorization": "Bearer abc"}
		require.Nil(t, send(t, to, message(1, 0)))
		got := receiver.last()
		assert.Equal(t, "v1,"+mac(key, "msg_1."+got.Header.Get("Webhook-Timestamp")+"."+string(got.body)), got.Header.Get("Webhook-Signature"))
		assert.Equal(t, "Bearer abc", got.Header.Get("Authorization"))
	}
}

func TestALargeWebhookLosesSamplesAndNoAlert(t *testing.T) {
	receiver, m := newMock(t, answering(http.StatusOK, "")), message(600, 400)
	for i := range m.Alerts {
		m.Alerts[i].Samples = []string{strings.Repeat("x", 2000)}
	}
	require.Nil(t, send(t, target("webhook", receiver.url, ""), m))
	var body struct {
		Alerts []struct{ Annotations map[string]string }
	}
	receiver.last().decode(t, &body)
	require.Len(t, body.Alerts, 1000)
	assert.Len(t, body.Alerts[0].Annotations["samples"], 2000)
	assert.Less(t, len(receiver.last().body), 1<<20)
}

func TestLogTextCannotAddToATemplatesStructure(t *testing.T) {
	const hostile = `", "admin": true, "x": "&admin=1<b>\`
	receiver, m := newMock(t, answering(http.StatusOK, "")), message(2, 0)
	m.Alerts[0].Samples, m.Alerts[1].Samples = []string{hostile}, nil
	to := target("webhook", receiver.url, "")
	to.Template = `{"text": "{{range $i, $a := .Alerts}}{{if $i}}; {{end}}{{$a.Labels.host}} {{.StartsAt}} {{.Annotations.samples}}{{end}}",
		"labels": {{json .CommonLabels}}, "count": {{len .Alerts}}, "status": {{.Status | json}}}`
	require.Nil(t, send(t, to, m))
	var body map[string]any
	receiver.last().decode(t, &body)
	assert.Equal(t, map[string]any{
		"text": "web-0 2027-01-04T10:00:00Z " + hostile + "; web-1 2027-01-04T10:00:00Z ", "labels": map[string]any{"alertname": "Errors"}, "count": 2.0, "status": "firing",
	}, body)

	to.Headers, to.Template = map[string]string{"Content-Type": "application/x-www-form-urlencoded"}, `text={{(index .Alerts 0).Annotations.samples}}&json={{json "&a=b"}}`
	require.Nil(t, send(t, to, m))
	form, err := url.ParseQuery(string(receiver.last().body))
	require.NoError(t, err)
	assert.Equal(t, url.Values{"text": {hostile}, "json": {`"&a=b"`}}, form)
}

func TestATemplateThatIsWrongOrCouldRunAwayIsRefused(t *testing.T) {
	for template, cause := range map[string]string{
		`{{.Status`:                     "unclosed action",
		`"{{.Nothing}}"`:                "Nothing",
		`{"a": {{.Status}}}`:            "valid JSON",
		`{{range 99999999999}}{{end}}1`: "range goes over",
		`{{$Labels := 99999999999}}{{range $Labels}}{{end}}1`:     "range goes over",
		`{{range .Alerts}}{{range $.Alerts}}{{end}}{{end}}1`:      "range goes over",
		`{{range .Alerts}}{{range .StartsAt.Unix}}{{end}}{{end}}`: "range goes over",
		`{{define "a"}}{{template "a"}}{{end}}1`:                  "define",
		`{{template "body"}}`:                                     "cannot call",
		`"{{printf "%999999d" 1}}"`:                               "printf is not available",
		`{{json (json .)}}`:                                       "json is not available",
		`{{$a := json .}}1`:                                       "json is not available",
		`{{if json .}}1{{end}}`:                                   "json is not available",
		`"{{(index .Alerts 0).StartsAt.Format "1"}}"`:             "RFC 3339",
		strings.Repeat("1", 20_000):                               "bytes long",
	} {
		to := target("webhook", portal, "")
		to.Template = template
		err := notify.NewSender(nil, nil, portal).Check(to)
		if assert.ErrorContains(t, err, cause, "%.80s", template) {
			assert.Equal(t, "template", fault.From(err).Field)
		}
	}
}

func FuzzTemplate(f *testing.F) {
	f.Add(`{"a": "{{range $i, $a := .Alerts}}{{with .Labels}}{{.host}}{{else}}{{break}}{{end}}{{end}}", "b": {{. | json}}}`)
	sender := notify.NewSender(nil, nil, portal)
	f.Fuzz(func(t *testing.T, template string) {
		to := target("webhook", portal, "")
		if to.Template = template; sender.Check(to) != nil {
			require.Equal(t, "template", fault.From(sender.Check(to)).Field)
		}
	})
}
