package channels_test

import (
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/logbay/logbay/alerting/channels"
	"github.com/logbay/logbay/models"
)

func TestMessagesWaitInOrderForAReceiverAndKeepTheirIDs(t *testing.T) {
	f, hook := newFixture(t), newReceiver(t, http.StatusServiceUnavailable)
	id := f.create("hook", "webhook", hook.url, "")
	for _, alert := range []string{"+a", "-a", "+a"} {
		f.tell(message(1, alert), id, 999)
	}
	f.until(time.Second, func() bool { return len(hook.requests()) >= 3 })
	assert.True(t, f.channel("hook").Failing)
	assert.Equal(t, 3, f.channel("hook").Waiting)

	f.restart()
	hook.status.Store(http.StatusOK)
	f.drain(time.Second)
	assert.Equal(t, []string{"+a", "-a", "+a"}, hook.accepted())
	assert.False(t, f.channel("hook").Failing)
	requests, log := hook.requests(), f.log(channels.LogRequest{RuleID: 1})
	require.Len(t, log, 3)
	for _, each := range requests[:len(requests)-2] {
		assert.Equal(t, log[2].ID, each.id)
	}
	assert.Equal(t, log[0].ID, requests[len(requests)-1].id)
	assert.NotEqual(t, log[0].ID, log[2].ID)
	assert.Equal(t, "host=a", log[0].Groups)

	var bodies int64
	require.NoError(t, f.cfg.Meta.Read(t.Context()).Model(&models.DeliveryBody{}).Count(&bodies).Error)
	assert.Zero(t, bodies, "sample lines outlive their delivery")
}

func TestAMessageOfATransactionThatFailsIsNeverSent(t *testing.T) {
	f, hook := newFixture(t), newReceiver(t, http.StatusOK)
	id := f.create("hook", "webhook", hook.url, "")
	require.Error(t, f.cfg.Meta.Write(t.Context(), func(tx *gorm.DB) error {
		return errors.Join(f.Enqueue(tx, []int64{id}, message(1, "+undone")), errors.New("no"))
	}))
	f.tell(message(1, "+kept"), id)
	f.drain(0)
	assert.Equal(t, []string{"+kept"}, hook.accepted())
}
