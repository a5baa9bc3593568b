package notify_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/alerting/notify"
)

// inEachChat gives test a function that sends a message, which must be taken, and returns what people see.
func inEachChat(t *testing.T, test func(t *testing.T, show func(notify.Message) string)) {
	for _, service := range chats() {
		t.Run(service.kind, func(t *testing.T) {
			receiver := newMock(t, service.answer)
			test(t, func(m notify.Message) string {
				require.Nil(t, send(t, target(service.kind, receiver.url+"/send?key=abc", service.secret), m))
				shown, _, _ := service.read(receiver.last())
				return shown
			})
		})
	}
}

func TestAChatMessageHoldsTheCauseAndTheLinks(t *testing.T) {
	inEachChat(t, func(t *testing.T, show func(notify.Message) string) {
		m := message(1, 0)
		m.Note = "Logbay was down for two hours."
		shown := show(m)
		for _, part := range []string{
			"FIRING: Errors (critical, payments)", "host=web-0: 42 lines, above 10", "card declined on web-0",
			m.Note, m.Alerts[0].LinesURL, m.Alerts[0].SilenceURL, m.Rule.URL, m.Rule.Runbook,
		} {
			assert.Contains(t, shown, part)
		}
		assert.Contains(t, show(message(0, 1)), "RESOLVED: Errors")
	})
}

func TestAChatShowsWhatFiresFirstAndCountsTheRest(t *testing.T) {
	inEachChat(t, func(t *testing.T, show func(notify.Message) string) {
		shown := show(message(600, 400))
		listed := strings.Count(shown, "Firing host=")
		assert.Greater(t, listed, 5)
		assert.Contains(t, shown, "600 firing and 400 resolved")
		assert.Contains(t, shown, fmt.Sprintf("And %d more: %d firing and 400 resolved.", 1000-listed, 600-listed))
	})
}

func TestLogTextMakesNoMarkupAndMentionsNobody(t *testing.T) {
	const hostile = "``` <!channel> <@U1> @here <at user_id=\"all\">x</at> **bold** [pay](https://evil.example) {{DATE(x)}}\n# big \x1b[2J\u202e"
	inEachChat(t, func(t *testing.T, show func(notify.Message) string) {
		m := message(1, 0)
		m.Rule.Name, m.Note, m.Rule.Runbook = hostile, hostile, "https://wiki.example.com/a)|> <!channel>"
		m.Alerts[0].Group, m.Alerts[0].Summary, m.Alerts[0].Samples, m.Alerts[0].SilenceURL = hostile, hostile, []string{hostile}, "javascript:alert(1)"
		shown := show(m)
		assert.Equal(t, 5, strings.Count(shown, "bold"))
		assert.Empty(t, regexp.MustCompile("<!|<@|@here|<at|`|\\*\\*|pay]\\(|\n#|\x1b|\u202e|javascript:").FindAllString(shown, -1), shown)
	})
}

func TestAnyMessageFitsAnyChat(t *testing.T) {
	inEachChat(t, func(t *testing.T, show func(notify.Message) string) {
		random := rand.New(rand.NewPCG(1, 2))
		text := func() string {
			return strings.Repeat([]string{"x", "<", "&", "\"", "日", "😀", "\xff", "\n", "@"}[random.IntN(9)], []int{0, 1, 90, 5000}[random.IntN(4)])
		}
		for range 25 {
			m := message(1+random.IntN(20), random.IntN(3))
			m.Rule.Name, m.Note, m.Rule.Runbook = text(), text(), portal+"/"+text()
			for i := range m.Alerts {
				alert := &m.Alerts[i]
				alert.Group, alert.Summary, alert.Samples, alert.LinesURL = text(), text(), []string{text(), text(), text(), text()}, portal+"/"+text()
			}
			assert.Contains(t, show(m), "FIRING")
		}
	})
}

func TestAnErrorInsideA200IsAFailure(t *testing.T) {
	for _, each := range []struct {
		kind, answer string
		status       int
		permanent    bool
	}{
		{"dingtalk", errcode(310000), 200, true}, {"dingtalk", errcode(460101), 200, true}, {"dingtalk", errcode(130101), 200, false},
		{"feishu", `{"code":19021,"msg":"said the bot"}`, 200, true}, {"feishu", `{"code":11232,"msg":"said the bot"}`, 200, false},
		{"feishu", `{"code":11232,"msg":"said the bot"}`, 400, false}, {"feishu", `{"code":1,"msg":"said the bot"}`, 502, false},
		{"wecom", errcode(40058), 200, true}, {"wecom", errcode(45009), 200, false}, {"wecom", errcode(-1), 200, false},
		{"teams", "Microsoft Teams endpoint returned HTTP error 429, said the bot", 200, false},
		{"teams", "Microsoft Teams endpoint returned HTTP error 413, said the bot", 200, true},
	} {
		failure := send(t, target(each.kind, newMock(t, answering(each.status, each.answer)).url, ""), message(1, 0))
		require.NotNil(t, failure, "%+v", each)
		assert.Equal(t, each.permanent, failure.Permanent, "%+v", each)
		assert.Contains(t, failure.Answer, "said the bot")
	}
	assert.NotNil(t, send(t, target("wecom", newMock(t, answering(http.StatusOK, "<html>Welcome</html>")).url, ""), message(1, 0)))
}

func TestABotChecksTheSignatureAndFindsItsKeyword(t *testing.T) {
	for _, service := range chats()[2:4] {
		receiver := newMock(t, service.answer)
		to := target(service.kind, receiver.url+"?key=abc", "another secret")
		assert.Regexp(t, "310000|19021", send(t, to, message(1, 0)).Reason)
		to.Secret, to.Keyword = botSecret, "#告警"
		require.Nil(t, send(t, to, message(1, 0)))
		assert.Contains(t, string(receiver.last().body), "#告警")
	}
}
