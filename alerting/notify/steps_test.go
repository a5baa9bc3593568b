package notify_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/alerting/notify"
	"github.com/logbay/logbay/internal/mail"
	"github.com/logbay/logbay/internal/mail/mailtest"
)

func TestPagerDutyGetsAnEventForEachAlertAndARetryResumes(t *testing.T) {
	calls := 0
	receiver := newMock(t, func(w http.ResponseWriter, _ call) {
		if calls++; calls == 3 {
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		w.WriteHeader(http.StatusAccepted)
	})
	sender, to := notify.NewSender(loopback(), nil, portal), target("pagerduty", receiver.url, "routing-key")
	delivery := &notify.Delivery{Message: message(3, 1)}
	delivery.Message.Alerts[3].Summary = strings.Repeat("日", 2000)
	require.False(t, sender.Send(t.Context(), to, delivery).Permanent)
	require.Nil(t, sender.Send(t.Context(), to, delivery))

	var events []string
	for _, each := range receiver.all() {
		var event struct {
			Key     string `json:"routing_key"`
			Action  string `json:"event_action"`
			Dedup   string `json:"dedup_key"`
			Links   []struct{ Href string }
			Payload struct {
				Summary, Source, Severity string
				Details                   map[string]any `json:"custom_details"`
			}
		}
		each.decode(t, &event)
		events = append(events, event.Action+" "+event.Dedup)
		assert.Equal(t, "routing-key", event.Key)
		if event.Action == "trigger" {
			assert.Contains(t, event.Payload.Summary, "Errors, "+event.Payload.Source)
			assert.LessOrEqual(t, len(event.Payload.Summary), 1024)
			assert.Equal(t, "critical", event.Payload.Severity)
			assert.Equal(t, "42", event.Payload.Details["value"])
			assert.Len(t, event.Links, 4)
		}
	}
	assert.Equal(t, []string{"resolve logbay-fweb-0", "trigger logbay-fweb-1", "trigger logbay-fweb-2", "trigger logbay-fweb-2", "trigger logbay-fweb-3"}, events)
}

func TestEachRecipientGetsOneMailWhateverBecomesOfTheOthers(t *testing.T) {
	post := mailtest.Start(t)
	mailer, err := mail.New(post.URL, "example.com")
	require.NoError(t, err)
	sender, to := notify.NewSender(nil, mailer, portal), notify.Target{Type: "email", To: []string{mailtest.Greylisted, mailtest.Refused, "oncall@example.com"}}
	require.NoError(t, sender.Check(to))
	delivery := &notify.Delivery{ID: "msg_1", Message: message(150, 0)}
	delivery.Message.Rule.Name = "错误\r\nBcc: thief@example.com"

	assert.False(t, sender.Send(t.Context(), to, delivery).Permanent)
	first := post.Next(t)
	assert.Equal(t, "oncall@example.com", first.To)
	assert.Equal(t, "FIRING: 错误 Bcc: thief@example.com, 150 firing (critical, payments)", first.Subject)
	assert.Empty(t, first.Header.Get("Bcc"))
	assert.Equal(t, "<msg_1.2@logbay>", first.Header.Get("Message-Id"))
	assert.Contains(t, first.Text, "> card declined on web-99\n> timeout\nLines: "+portal+"/search?q=web-99\n")
	assert.Contains(t, first.Text, "And 50 more")

	failure := sender.Send(t.Context(), to, delivery)
	assert.True(t, failure.Permanent)
	assert.Contains(t, failure.Reason, mailtest.Refused)
	assert.Equal(t, mailtest.Greylisted, post.Next(t).To)
	assert.Zero(t, post.Unread())

	to.To = []string{"oncall@example.com\r\nBcc: thief@example.com"}
	assert.ErrorContains(t, sender.Check(to), "not an e-mail address")
}
