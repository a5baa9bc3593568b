package channels_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/logbay/logbay/alerting/channels"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/secrets"
	"github.com/logbay/logbay/models"
)

func requestOf(t *testing.T, text string) (req channels.Request) {
	require.NoError(t, json.Unmarshal([]byte(text), &req))
	return req
}

func TestAWrongSettingIsNamedAndNeverQuoted(t *testing.T) {
	f := newFixture(t)
	f.create("taken", "webhook", "https://example.com", "")
	const hook = `"name":"a","type":"webhook","url":"https://example.com/hush"`
	for body, field := range map[string]string{
		``: "name", `"name":"a/b"`: "name", `"name":".."`: "name", `"name":"a"`: "type", `"name":"a","type":"fax"`: "type",
		`"name":"a","type":"slack"`: "url", `"name":"a","type":"slack","url":"ftp://hush"`: "url", `"name":"a","type":"slack","url":"http://hush:x/"`: "url",
		`"name":"a","type":"pagerduty"`: "secret", `"name":"a","type":"email","to":["a@example.com"]`: "type",
		`"name":"TAKEN","type":"slack","url":"https://example.com"`: "name",
		hook + `,"to":["a@example.com"]`:                            "to", hook + `,"secret":"whsec_hush!"`: "secret", hook + `,"fallback":"a"`: "fallback", hook + `,"fallback":"b"`: "fallback",
		hook + `,"headers":{"Bearer hush":""}`: "headers", hook + `,"headers":{"A":"hush\r\nB: c"}`: "headers", hook + `,"headers":{"webhook-id":"hush"}`: "headers",
	} {
		_, err := f.Create(t.Context(), f.admin, team, requestOf(t, "{"+body+"}"))
		require.Error(t, err, body)
		assert.Equal(t, field, fault.From(err).Field, body)
		assert.NotContains(t, err.Error(), "hush")
	}
}

func TestSecretsAreSealedKeptAndNotSentToANewHost(t *testing.T) {
	f := newFixture(t)
	update := func(body string) (channels.Channel, error) {
		return f.Update(t.Context(), f.admin, team, "hook", requestOf(t, body))
	}
	_, err := f.Create(t.Context(), f.admin, team, requestOf(t, `{"name":"hook","type":"webhook","url":"https://example.com/hush","secret":"hush","headers":{"X-Key":"hush"}}`))
	require.NoError(t, err)
	kept, err := update(`{"url":"https://example.com/hush2"}`)
	require.NoError(t, err)
	assert.Equal(t, models.ChannelSettings{HasURL: true, HasSecret: true, HeaderNames: []string{"X-Key"}}, kept.ChannelSettings)
	_, err = update(`{"url":"https://other.example.com/"}`)
	assert.ErrorContains(t, err, "give the headers again")
	_, err = update(`{"type":"slack"}`)
	assert.ErrorContains(t, err, "cannot change")

	var stored []string
	require.NoError(t, f.cfg.Meta.Read(t.Context()).Raw("SELECT sealed || settings FROM channels UNION ALL SELECT action || ' ' || detail FROM audit_entries").Scan(&stored).Error)
	assert.Contains(t, stored, "channel.update changed url")
	for _, text := range stored {
		assert.NotContains(t, text, "hush")
	}
}

func TestAfterAChangeOfTheServersSecretMessagesWaitForTheAddress(t *testing.T) {
	f, hook := newFixture(t), newReceiver(t, http.StatusOK)
	id := f.create("hook", "webhook", hook.url, "")
	f.cfg.Box = secrets.New([]byte("another"))
	f.restart()
	f.tell(message(1, "+a"), id)
	f.until(0, func() bool { return f.channel("hook").Failing })
	assert.Contains(t, f.channel("hook").Error, "--secret")
	_, err := f.Update(t.Context(), f.admin, team, "hook", channels.Request{URL: &hook.url})
	require.NoError(t, err)
	f.drain(time.Second)
	assert.Equal(t, []string{"+a"}, hook.accepted())
}

func TestAChannelInUseCannotBeDeleted(t *testing.T) {
	f := newFixture(t)
	id := f.create("hook", "webhook", "https://example.com", "")
	f.write(func(tx *gorm.DB) error {
		return tx.Exec("CREATE TABLE uses (id REFERENCES channels); INSERT INTO uses VALUES (?)", id).Error
	})
	err := f.Delete(t.Context(), f.admin, team, "hook")
	assert.True(t, fault.Is(err, fault.Conflict), err)
	assert.ErrorContains(t, err, "rules still use")
}

func TestATestIsLoggedIsNotRepeatedAndIsLimited(t *testing.T) {
	f, hook := newFixture(t), newReceiver(t, http.StatusServiceUnavailable)
	f.create("hook", "webhook", hook.url, "")
	for range 10 {
		trial, err := f.Test(t.Context(), f.admin, team, "hook")
		require.NoError(t, err)
		assert.Contains(t, trial.Error, "503")
	}
	_, err := f.Test(t.Context(), f.admin, team, "hook")
	assert.True(t, fault.Is(err, fault.Limited), err)
	assert.Len(t, f.log(channels.LogRequest{State: "failed"}), 10)
	assert.True(t, f.channel("hook").Failing)

	f.advance(time.Minute)
	hook.status.Store(http.StatusOK)
	_, err = f.Test(t.Context(), f.admin, team, "hook")
	require.NoError(t, err)
	assert.Len(t, hook.requests(), 11)
	assert.Len(t, f.log(channels.LogRequest{State: "delivered"}), 1)
	assert.False(t, f.channel("hook").Failing)
}

func TestANewAddressIsTriedAtOnceWhateverTheOldOneAskedFor(t *testing.T) {
	f, hook := newFixture(t), newReceiver(t, http.StatusOK)
	f.tell(message(1, "+a"), f.create("hook", "webhook", serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusTooManyRequests)
	}), ""))
	f.until(0, func() bool { return f.channel("hook").Failing })
	_, err := f.Update(t.Context(), f.admin, team, "hook", channels.Request{URL: &hook.url})
	require.NoError(t, err)
	f.drain(0)
	assert.Equal(t, []string{"+a"}, hook.accepted())
}

func TestABotIsSentNoMoreThanItsLimitInAMinute(t *testing.T) {
	f := newFixture(t)
	var times []time.Time // one message is sent at a time
	id := f.create("bot", "dingtalk", serve(t, func(w http.ResponseWriter, _ *http.Request) {
		times = append(times, f.cfg.Now())
		fmt.Fprint(w, `{"errcode":0}`)
	}), "")
	for rule := range int64(21) {
		f.tell(message(rule+1, "+a"), id)
	}
	f.drain(time.Second)
	require.Len(t, times, 21)
	assert.Greater(t, times[20].Sub(f.log(channels.LogRequest{RuleID: 1})[0].CreatedAt), time.Minute)
}
