package alerting_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/alerting"
	"github.com/logbay/logbay/internal/access"
)

func TestAcknowledgingStopsRepeats(t *testing.T) {
	w := newWorld(t)
	path := w.rule(object{"repeat": "2m"})
	viewer := w.Member(t, "viewer@example.com", "platform", "viewer")
	viewer.Call(t, http.MethodPost, path+"/acknowledge", nil).Want(t, http.StatusConflict)
	w.minute("firing 1", "x")
	w.minute("", "x")
	w.minute("firing 2", "x", "x")
	viewer.Call(t, http.MethodPost, path+"/acknowledge", nil).Want(t, http.StatusNoContent)
	assert.Contains(t, viewer.Call(t, http.MethodGet, "/alerts/active", nil).Body, `"acknowledged_by":"viewer@example.com"`)
	for range 3 {
		w.minute("", "x")
	}
	w.minute("resolved 0")
	w.minute("firing 1", "x")
	w.minute("", "x")
	w.minute("firing 1", "x")
}

func TestSilenceHoldsBackWhatItMatches(t *testing.T) {
	w := newWorld(t)
	w.rule(object{"by": []string{"host"}})
	w.minute("firing web-0 1", from("web-0")...)
	var silence alerting.Silence
	w.call(http.StatusCreated, http.MethodPost, "/silences", object{
		"team": "platform", "duration": "1h", "matchers": []object{{"label": "alertname", "value": "rule"}, {"label": "host", "op": "=~", "value": "web-.*"}},
	}).Decode(t, &silence)
	w.minute("firing db 1, resolved web-0 0", from("db", "web-1", "web-2")...)
	assert.Contains(t, w.call(http.StatusOK, http.MethodGet, "/alerts/active", nil).Body, fmt.Sprintf(`"silenced_by":[%d]`, silence.ID))
	w.minute("", from("db", "web-1")...)
	w.call(http.StatusNoContent, http.MethodDelete, fmt.Sprint("/silences/", silence.ID), nil)
	w.minute("firing web-1 1", from("db", "web-1")...)
}

func TestWeeklySilenceFollowsItsZonesClock(t *testing.T) {
	w := newWorld(t)
	w.call(http.StatusCreated, http.MethodPost, "/silences", object{
		"team": "platform", "matchers": []object{{"label": "host", "op": "!=", "value": "db"}},
		"weekly": object{"days": []string{"sat"}, "from": "22:00", "to": "03:30", "tz": "Europe/Berlin"},
	})
	// Summer time begins in that night.
	for at, want := range map[string]string{
		"2099-03-28T20:59:59Z": "scheduled", "2099-03-28T21:00:00Z": "active", "2099-03-29T01:29:00Z": "active",
		"2099-03-29T01:30:00Z": "scheduled", "2099-03-29T21:00:00Z": "scheduled", "2099-03-28T01:00:00Z": "scheduled",
	} {
		instant, err := time.Parse(time.RFC3339, at)
		require.NoError(t, err)
		w.clock.Store(instant.UnixNano())
		silences, err := w.Alerts.Silences(t.Context(), access.User(1), "")
		require.NoError(t, err)
		assert.Equal(t, want, silences[0].State, at)
	}
}

func TestBadSilencesAreRefused(t *testing.T) {
	w := newWorld(t)
	one := []object{{"label": "host", "value": "a"}}
	for want, body := range map[string]object{
		"Give 1 to":                {"duration": "1h"},
		"not a regular expression": {"duration": "1h", "matchers": []object{{"label": "host", "op": "=~", "value": "a)|(b"}}},
		"Say how long":             {"matchers": one},
		"in the future":            {"matchers": one, "starts_at": "now-2h", "duration": "1h"},
		"The day must be":          {"matchers": one, "weekly": object{"days": []string{"caturday"}}},
		"times of day":             {"matchers": one, "weekly": object{"days": []string{"sat"}, "from": "25:00", "to": "01:00"}},
	} {
		body["team"] = "platform"
		assert.Contains(t, w.call(http.StatusBadRequest, http.MethodPost, "/silences", body).Body, want)
	}
}
