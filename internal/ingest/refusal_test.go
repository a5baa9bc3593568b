package ingest_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyLogbaysOwnRefusalsAreRemembered(t *testing.T) {
	bay := newTable(t, nil)
	const tableID = 1
	refusedJustNow := func(body string, status int) bool {
		bay.Advance(time.Millisecond)
		before := bay.Config.Now()
		bay.Admin.Call(t, http.MethodPost, ingestPath, body).Want(t, status)
		return !bay.Intake.LastRefusal(tableID).Before(before)
	}
	assert.False(t, refusedJustNow(`{"domain":"noisy","msg":"fine"}`, http.StatusOK))
	assert.False(t, refusedJustNow(`{"time":"2001-01-01"}`, http.StatusUnprocessableEntity))
	assert.Zero(t, bay.Intake.LastRefusal(tableID))

	bay.Admin.Call(t, http.MethodPut, "/tables/logs/limits", `{"domain_quotas": {"noisy": 1}}`).Want(t, http.StatusOK)
	assert.True(t, refusedJustNow(`{"domain":"noisy"}`, http.StatusTooManyRequests))
	assert.True(t, refusedJustNow(`{"domain":"noisy"}`+"\n"+`{"domain":"calm"}`, http.StatusOK))
	assert.False(t, refusedJustNow(`{"domain":"calm"}`, http.StatusOK))
	assert.Zero(t, bay.Intake.LastRefusal(tableID+1))

	bay.Config.MinFreeDisk = 1 << 60
	bay.Restart(t)
	require.NoError(t, bay.RunJobs(t.Context()))
	assert.True(t, refusedJustNow("no room", http.StatusServiceUnavailable))
}
