package channels_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/alerting/channels"
)

func TestAFallbackThatWasToldOfAFiringIsToldOfItsResolution(t *testing.T) {
	f, first, spare := newFixture(t), newReceiver(t, http.StatusNotFound), newReceiver(t, http.StatusOK)
	f.create("spare", "webhook", spare.url, "")
	id := f.create("first", "webhook", first.url, "spare")
	f.tell(message(1, "+a"), id)
	f.drain(0)
	assert.Contains(t, spare.requests()[0].body, "could not be delivered to the channel first")
	assert.Equal(t, "spare", f.log(channels.LogRequest{Channel: "first"})[0].HandedTo)
	assert.Equal(t, "first", f.log(channels.LogRequest{Channel: "spare"})[0].InPlaceOf)

	first.status.Store(http.StatusOK)
	f.tell(message(1, "+b"), id)
	f.tell(message(1, "-a", "-b", "+c"), id)
	f.tell(message(1, "+a"), id)
	f.tell(message(1, "-a"), id)
	f.drain(0)
	assert.Equal(t, []string{"+a", "-a"}, spare.accepted())
}

func TestFallbacksInARingEachTryOnce(t *testing.T) {
	f, hook := newFixture(t), newReceiver(t, http.StatusForbidden)
	id := f.create("a", "webhook", hook.url, "")
	f.create("c", "webhook", hook.url, "a")
	f.create("b", "webhook", hook.url, "c")
	_, err := f.Update(t.Context(), f.admin, team, "a", channels.Request{Fallback: new("b")})
	require.NoError(t, err)
	f.tell(message(1, "+x"), id)
	f.tell(message(1, "-x"), id)
	f.drain(0)
	assert.Len(t, hook.requests(), 6)
}

func TestAFallbackThatHasTheMessageAnywayDoesNotGetItTwice(t *testing.T) {
	f, first, spare := newFixture(t), newReceiver(t, http.StatusNotFound), newReceiver(t, http.StatusOK)
	both := []int64{f.create("spare", "webhook", spare.url, ""), f.create("first", "webhook", first.url, "spare")}
	f.tell(message(1, "+a"), both...)
	f.tell(message(1, "-a"), both...)
	f.drain(0)
	assert.Equal(t, []string{"+a", "-a"}, spare.accepted())
}

func TestTheFallbackGetsACopyOfWhatIsStuckWhileTheTriesGoOn(t *testing.T) {
	f, first, spare := newFixture(t), newReceiver(t, http.StatusBadGateway), newReceiver(t, http.StatusOK)
	f.create("spare", "webhook", spare.url, "")
	id := f.create("first", "webhook", first.url, "spare")
	for _, alert := range []string{"+a", "-a", "+a"} {
		f.tell(message(1, alert), id)
	}
	f.until(0, func() bool { return f.channel("first").Failing })
	assert.Empty(t, f.log(channels.LogRequest{Channel: "spare"}))
	f.until(time.Minute, func() bool { return len(spare.accepted()) == 3 })

	first.status.Store(http.StatusOK)
	f.drain(time.Minute)
	assert.Equal(t, []string{"+a", "-a", "+a"}, first.accepted())
	assert.Equal(t, []string{"+a", "-a", "+a"}, spare.accepted())

	// Deleting the channel does not take with it the resolution that its fallback is owed.
	f.stop()
	f.tell(message(1, "-a"), id)
	require.NoError(t, f.Delete(t.Context(), f.admin, team, "first"))
	f.restart()
	f.drain(0)
	assert.Equal(t, []string{"+a", "-a", "+a", "-a"}, spare.accepted())
}
