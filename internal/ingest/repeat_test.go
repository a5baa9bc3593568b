package ingest_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/ingest"
)

func sendKeyed(t *testing.T, client apptest.Client, key, body string) apptest.Answer {
	return client.Call(t, http.MethodPost, ingestPath, body, "Idempotency-Key", key)
}

func TestARepeatStoresNothingTwiceForADay(t *testing.T) {
	bay := newTable(t, nil)
	const body = "one\ntwo\nthree"
	answers := make([]string, 8)
	var sending sync.WaitGroup
	for i := range answers {
		sending.Go(func() { answers[i] = sendKeyed(t, bay.Admin, "k", body).Body })
	}
	sending.Wait()
	bay.Restart(t)
	bay.Advance(23 * time.Hour)
	require.NoError(t, bay.RunJobs(t.Context()))
	for _, answer := range answers {
		assert.JSONEq(t, sendKeyed(t, bay.Admin, "k", body).Want(t, http.StatusOK).Body, answer)
	}
	assert.Equal(t, 3, bay.Admin.Search(t, "logs", "").Total)

	bay.Advance(3 * time.Hour)
	require.NoError(t, bay.RunJobs(t.Context()))
	sendKeyed(t, bay.Admin, "k", body).Want(t, http.StatusOK)
	assert.Equal(t, 6, bay.Admin.Search(t, "logs", "").Total)
}

func TestAKeyForOtherLinesIsRefused(t *testing.T) {
	admin := newTable(t, nil).Admin
	sendKeyed(t, admin, "k", "one\ntwo").Want(t, http.StatusOK)
	for _, other := range []string{"one\nthree", "one", "zero\none\ntwo", "one\ntwo\nthree"} {
		assert.Contains(t, sendKeyed(t, admin, "k", other).Want(t, http.StatusConflict).Body, "other lines")
	}
	admin.Call(t, http.MethodPost, ingestPath+"?tz=Asia/Tokyo", "one\ntwo", "Idempotency-Key", "k").Want(t, http.StatusConflict)
	assert.Equal(t, 2, admin.Search(t, "logs", "").Total)

	admin.Call(t, http.MethodPost, ingestPath, "msg,a\nx,1", "Idempotency-Key", "csv", "Content-Type", "text/csv").Want(t, http.StatusOK)
	admin.Call(t, http.MethodPost, ingestPath, "msg,b\nx,1", "Idempotency-Key", "csv", "Content-Type", "text/csv").Want(t, http.StatusConflict)

	// These lines fill their chunk, which is then written before the body's end is seen.
	full := strings.Repeat(strings.Repeat("x", 4<<20)+"\n", 2)
	sendKeyed(t, admin, "full", full).Want(t, http.StatusOK)
	sendKeyed(t, admin, "full", full+"more").Want(t, http.StatusConflict)
}

func TestARepeatOfABrokenRequestStoresTheRest(t *testing.T) {
	admin := newTable(t, nil).Admin
	lines := numbered(40_000, "%d "+strings.Repeat("x", 500))
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err := packer.Write([]byte(strings.Join(lines, "\n")))
	require.NoError(t, err)
	require.NoError(t, packer.Close())

	broken := sendKeyed(t, admin, "k", packed.String()[:packed.Len()*3/4]).Want(t, http.StatusBadRequest)
	stored := admin.Search(t, "logs", "", "limit", "1").Total
	require.Positive(t, stored)
	assert.Contains(t, broken.Body, fmt.Sprintf("%d lines were stored", stored))

	var result ingest.Result
	sendKeyed(t, admin, "k", packed.String()).Want(t, http.StatusOK).Decode(t, &result)
	assert.Equal(t, len(lines), result.Accepted)
	var got []string
	for _, row := range admin.AllRows(t, "logs", "", "order", "asc", "limit", "10000") {
		got = append(got, row["message"].(string))
	}
	assert.True(t, assert.ObjectsAreEqual(lines, got), "every line once, in order")
}

func TestAHalfStoredBatchIsSettledByItsIDs(t *testing.T) {
	bay := newTable(t, nil)
	day := func(ago int) string { return time.Now().AddDate(0, 0, -ago).UTC().Format(time.DateOnly) }
	var lines []string
	for i, ago := range []int{1, 2, 2, 99, 1, 2, 1} { // one is too old, so the ids skip a line
		lines = append(lines, fmt.Sprintf(`{"time":"%sT12:00:00Z","n":%d}`, day(ago), i))
	}
	body := strings.Join(lines, "\n")
	sendKeyed(t, bay.Admin, "k", body).Want(t, http.StatusOK)
	bay.Restart(t)

	// What a crash between the two partitions of one insert leaves behind.
	_, err := bay.Engine(t).ExecContext(t.Context(), fmt.Sprintf("ALTER TABLE %s DROP PARTITION ('%s', '')", bay.Physical(t, "logs"), day(2)))
	require.NoError(t, err)
	require.NoError(t, bay.Records(t).Write(t.Context(), func(tx *gorm.DB) error { return tx.Exec("UPDATE batches SET open = true").Error }))
	require.Equal(t, 3, bay.Admin.Search(t, "logs", "").Total)

	for range 2 {
		assert.Contains(t, sendKeyed(t, bay.Admin, "k", body).Want(t, http.StatusOK).Body, `"accepted":6,"rejected":1`)
		assert.Contains(t, bay.Admin.Get(t, "logs", "aggregate", "metric", "count", "metric", "uniq(n)").Body, `"values":[6,6]`)
	}
}
