package cost_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/cost"
	"github.com/logbay/logbay/internal/engine/enginetest"
	"github.com/logbay/logbay/internal/ingest"
	"github.com/logbay/logbay/internal/mail/mailtest"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

const (
	ingestPath = "/tables/logs/ingest"
	limitsPath = "/tables/logs/limits"
	quotaPath  = "/teams/" + apptest.Team + "/quota"
	day        = 24 * time.Hour
)

// newBay has a table, and a clock that is far enough from midnight for a test to stay within its day.
func newBay(t *testing.T, settings map[string]any, adjust ...func(*app.Config)) *apptest.Bay {
	bay := apptest.New(t, adjust...)
	if time.Now().UTC().Hour() == 23 {
		bay.Advance(time.Hour)
	}
	bay.Admin.CreateTable(t, "logs", settings)
	return bay
}

// lines are 100 bytes each, with their line feeds.
func lines(domain string, count int) string {
	return strings.Repeat(fmt.Sprintf(`{"domain":%q,"msg":"%s"}`+"\n", domain, strings.Repeat("x", 77-len(domain))), count)
}

func get[T any](t *testing.T, client apptest.Client, path string) (answer T) {
	t.Helper()
	client.Call(t, http.MethodGet, path, nil).Want(t, http.StatusOK).Decode(t, &answer)
	return answer
}

func TestUsageByDayDomainAndTable(t *testing.T) {
	bay := newBay(t, map[string]any{"retention_days": 9, "domain_retention_days": map[string]int{"audit": 99}})
	bay.Admin.CreateTable(t, "gone", nil)
	for range 2 { // a repeat counts once, and a rejected line not at all
		bay.Admin.Call(t, http.MethodPost, ingestPath, lines("shop", 30)+lines("audit", 10)+`{"time":"2001-01-01"}`, "Idempotency-Key", "k").Want(t, http.StatusOK)
	}
	bay.Advance(day)
	bay.Admin.Ingest(t, "logs", lines("shop", 5))
	bay.Admin.Ingest(t, "gone", lines("shop", 2))
	bay.Admin.Call(t, http.MethodDelete, "/tables/gone", nil)
	bay.Restart(t)

	usage := get[cost.TableUsage](t, bay.Admin, "/tables/logs/usage?days=3")
	require.Len(t, usage.Domains, 2)
	assert.Equal(t, cost.Series{
		Name: "shop", Amount: cost.Amount{Lines: 35, Bytes: 3500}, Today: cost.Amount{Lines: 5, Bytes: 500},
		Daily: []cost.Amount{{}, {Lines: 30, Bytes: 3000}, {Lines: 5, Bytes: 500}},
	}, usage.Domains[0])
	assert.Equal(t, cost.Day{Date: bay.Config.Now().UTC().Add(-day).Format(time.DateOnly), Amount: cost.Amount{Lines: 40, Bytes: 4000}}, usage.Days[1])
	perLine := float64(usage.Disk.Bytes) / 45
	assert.Equal(t, []int64{1, 40, 4000}, []int64{int64(usage.Forecast.BasisDays), usage.Forecast.DailyLines, usage.Forecast.DailyBytes})
	assert.InEpsilon(t, perLine*(30*10+10*100), usage.Forecast.DiskBytes, 0.01)

	team := get[cost.TeamUsage](t, bay.Admin, "/teams/platform/usage")
	require.Len(t, team.Tables, 2)
	assert.Equal(t, []string{"logs", cost.FormerTables}, []string{team.Tables[0].Name, team.Tables[1].Name})
	assert.Equal(t, cost.Amount{Lines: 47, Bytes: 4700}, team.Amount)
	assert.Equal(t, usage.Forecast, team.Tables[0].Forecast)
	bay.Admin.Call(t, http.MethodGet, "/tables/logs/usage?days=401", nil).Want(t, http.StatusBadRequest)
}

func TestEndlessDomainsAreCountedAsOne(t *testing.T) {
	admin := newBay(t, nil).Admin
	var body strings.Builder
	for i := range 5000 {
		body.WriteString(lines(fmt.Sprint("pod-", i), 1))
	}
	admin.Ingest(t, "logs", body.String())
	usage := get[cost.TableUsage](t, admin, "/tables/logs/usage")
	assert.Len(t, usage.Domains, 1001)
	assert.Equal(t, cost.OtherDomains, usage.Domains[0].Name)
	assert.Equal(t, []int64{5000, 4000}, []int64{usage.Lines, usage.Domains[0].Lines})
}

func TestDiskByColumnAndIndex(t *testing.T) {
	bay := newBay(t, map[string]any{
		"columns": []map[string]string{{"name": "user agent", "type": "string"}}, "indexes": []map[string]string{{"column": "user agent", "type": "bloom"}},
	})
	assert.Zero(t, get[cost.TableUsage](t, bay.Admin, "/tables/logs/usage").Disk.Bytes)
	var sent []string
	for i := range uint64(3000) {
		sent = append(sent, fmt.Sprintf(`{"msg":"same","user agent":"%x","trace":"%x%x%x"}`, i*0x9e3779b97f4a7c15, i*0xc2b2ae3d27d4eb4f, i*0x165667b19e3779f9, i*0x27d4eb2f165667c5))
	}
	for i := range uint64(3000) {
		sent = append(sent, fmt.Sprintf(`{"rare%d":"%x"}`, i%50, i*0xff51afd7ed558ccd))
	}
	bay.Admin.Ingest(t, "logs", `{"time":"`+time.Now().Add(-2*day).Format(time.RFC3339)+`"}`) // a part from before the promotion
	bay.Admin.Ingest(t, "logs", sent...)
	measure := func() map[string]uint64 {
		disk, sizes := get[cost.TableUsage](t, bay.Admin, "/tables/logs/usage").Disk, map[string]uint64{}
		var sum uint64
		for _, piece := range append(append([]catalog.Piece{}, disk.Columns...), disk.Indexes...) {
			sizes[piece.Name+" "+piece.Kind], sum = piece.Bytes, sum+piece.Bytes
		}
		assert.InEpsilon(t, disk.Bytes, sum, 0.1)
		assert.Positive(t, sizes["user agent bloom"])
		assert.Equal(t, "trace", disk.Columns[0].Name)
		return sizes
	}
	small := measure()

	// Large parts keep each column in files of its own, and are measured in another way. They also compress a little better.
	for _, statement := range []string{"ALTER TABLE %s MODIFY SETTING min_bytes_for_wide_part = 0", "OPTIMIZE TABLE %s FINAL"} {
		_, err := bay.Engine(t).ExecContext(t.Context(), fmt.Sprintf(statement, bay.Physical(t, "logs")))
		require.NoError(t, err)
	}
	large := measure()
	for _, column := range []string{"trace promoted", "user agent declared", "other strings map"} {
		assert.InEpsilon(t, large[column], small[column], 0.3, column)
	}
}

func TestADomainPastItsQuotaBlocksNoOther(t *testing.T) {
	bay := newBay(t, nil)
	bay.Admin.Call(t, http.MethodPut, limitsPath, `{"domain_quotas": {"noisy": "10 kB"}}`).Want(t, http.StatusOK)
	bay.Admin.Ingest(t, "logs", lines("noisy", 95))
	bay.Admin.Ingest(t, "logs", lines("noisy", 10)) // a batch that starts within the quota is kept whole
	bay.Restart(t)

	refused := bay.Admin.Call(t, http.MethodPost, ingestPath, lines("noisy", 1)).Want(t, http.StatusTooManyRequests)
	assert.Equal(t, "60", refused.Header.Get("Retry-After"))
	assert.Contains(t, refused.Body, `Domain \"noisy\" of table \"logs\" has used up its daily quota of 10 kB`)

	var result ingest.Result
	mixed := lines("noisy", 2) + "\n" + lines("quiet", 1) + lines("noisy", 1)
	bay.Admin.Call(t, http.MethodPost, ingestPath, mixed, "Idempotency-Key", "k").Want(t, http.StatusOK).Decode(t, &result)
	assert.Equal(t, []int{1, 3, 3}, []int{result.Accepted, result.Rejected, result.OverQuota.Lines})
	assert.Equal(t, [][2]int{{1, 2}, {4, 4}}, result.OverQuota.Runs)
	assert.Equal(t, cost.Amount{Lines: 105, Bytes: 10_500, Refused: 4}, get[cost.TableUsage](t, bay.Admin, "/tables/logs/usage").Domains[0].Today)

	bay.Advance(day)
	assert.Contains(t, bay.Admin.Call(t, http.MethodPost, ingestPath, mixed, "Idempotency-Key", "k").Want(t, http.StatusOK).Body, `"accepted":4,"rejected":0`)
	assert.Equal(t, 109, bay.Admin.Search(t, "logs", "").Total)
	assert.Contains(t, bay.Admin.Call(t, http.MethodPost, ingestPath, lines("noisy", 5000)).Want(t, http.StatusOK).Body, `"accepted":107,`, "one request cannot go far past it")
}

func TestATeamsQuotaCoversAllItsTablesAndWarnsItsOwners(t *testing.T) {
	inbox := mailtest.Start(t)
	bay := newBay(t, nil, func(cfg *app.Config) { cfg.SMTP = inbox.URL })
	bay.Admin.CreateTable(t, "more", nil)
	owner, editor := bay.Member(t, "owner@example.com", apptest.Team, "owner"), bay.Member(t, "editor@example.com", apptest.Team, "editor")
	bay.Admin.Call(t, http.MethodDelete, "/teams/platform/members/"+apptest.AdminEmail, nil)
	owner.Call(t, http.MethodPut, quotaPath, `{"daily_bytes": 1}`).Want(t, http.StatusForbidden)
	bay.Admin.Call(t, http.MethodPut, quotaPath, `{"daily_bytes": 10000}`).Want(t, http.StatusOK)

	for _, step := range []struct {
		table   string
		lines   int
		percent int64
		mailed  string
	}{{"logs", 79, 0, ""}, {"more", 1, 80, "has used 80%"}, {"more", 10, 90, ""}, {"logs", 10, 100, "are refused"}} {
		editor.Ingest(t, step.table, lines("shop", step.lines))
		require.NoError(t, bay.RunJobs(t.Context()))
		if warnings := get[cost.Attention](t, owner, "/quota-warnings").Warnings; step.percent == 0 {
			assert.Empty(t, warnings)
		} else if assert.Len(t, warnings, 1) {
			assert.Equal(t, step.percent, warnings[0].Percent)
		}
		if step.mailed != "" {
			mail := inbox.Next(t)
			assert.Contains(t, mail.To, "owner@example.com")
			assert.Contains(t, mail.Text, step.mailed)
			assert.Contains(t, mail.Text, bay.URL+"/teams/platform/usage")
		}
		assert.Zero(t, inbox.Unread())
	}
	assert.Empty(t, get[cost.Attention](t, editor, "/quota-warnings").Warnings)
	editor.Call(t, http.MethodPost, "/tables/more/ingest", "any").Want(t, http.StatusTooManyRequests)
	bay.Admin.Call(t, http.MethodPut, quotaPath, `{"daily_bytes": 0}`).Want(t, http.StatusOK)
	editor.Ingest(t, "more", "any")
}

func TestASizeCapDropsTheOldestDaysButNeverToday(t *testing.T) {
	bay := newBay(t, map[string]any{"domain_retention_days": map[string]int{"audit": 99}})
	for ago := range 4 {
		at := bay.Config.Now().Add(-time.Duration(ago) * day).Unix()
		bay.Admin.Ingest(t, "logs", fmt.Sprintf(`{"time":%d,"ago":%d}`, at, ago), fmt.Sprintf(`{"time":%d,"ago":%d,"domain":"audit"}`, at, ago))
	}
	size := get[cost.TableUsage](t, bay.Admin, "/tables/logs/usage").Disk.Bytes
	for _, step := range []struct {
		limit         uint64
		dropped, left int
	}{{size, 0, 4}, {size - 1, 1, 3}, {1, 2, 1}} {
		var loss cost.Loss
		limits := map[string]any{"size_cap": step.limit}
		bay.Admin.Call(t, http.MethodPost, limitsPath+"/preview", limits).Want(t, http.StatusOK).Decode(t, &loss)
		assert.Equal(t, []int{step.dropped, 2 * step.dropped}, []int{loss.Days, int(loss.Lines)})
		bay.Admin.Call(t, http.MethodPut, limitsPath, limits).Want(t, http.StatusOK)
		require.NoError(t, bay.RunJobs(t.Context()))
		assert.Equal(t, 2*step.left, bay.Admin.Search(t, "logs", "").Total)
		assert.Equal(t, 2*step.left, bay.Admin.Search(t, "logs", fmt.Sprint("ago<", step.left)).Total)
	}
	var actions []string
	require.NoError(t, bay.Records(t).Read(t.Context()).Raw("SELECT action FROM audit_entries WHERE action = 'table.trim'").Scan(&actions).Error)
	assert.Len(t, actions, 2)
}

func TestANearlyFullDiskStopsWritersAndNotSearches(t *testing.T) {
	bay := newBay(t, nil)
	bay.Admin.Ingest(t, "logs", "before")
	bay.Config.MinFreeDisk = 1 << 60
	bay.Restart(t)
	require.NoError(t, bay.RunJobs(t.Context()))

	refused := bay.Admin.Call(t, http.MethodPost, ingestPath, "after").Want(t, http.StatusServiceUnavailable)
	assert.Contains(t, refused.Body, "nearly full")
	assert.Equal(t, "30", refused.Header.Get("Retry-After"))
	assert.Equal(t, 1, bay.Admin.Search(t, "logs", "").Total)
	assert.True(t, get[cost.Attention](t, bay.Admin, "/quota-warnings").DiskFull)
}

func TestLimitsAreCheckedAndAreForTheTeamAlone(t *testing.T) {
	bay := newBay(t, nil)
	for body, want := range map[string]string{
		`{"size_cap": -1}`: "lies between", `{"size_cap": "10"}`: "not a size", `{"size_cap": "1,5 GB"}`: "not a size", `{"size_cap": true}`: "whole number",
		`{"size_cap": "9 EB"}`: "not a size", `{"domain_quotas": {"": 1}}`: "Name the domain", `{"domain_quotas": {"a": 1.5}}`: "whole number",
	} {
		assert.Contains(t, bay.Admin.Call(t, http.MethodPut, limitsPath, body).Want(t, http.StatusBadRequest).Body, want, body)
	}
	bay.Admin.Call(t, http.MethodPut, limitsPath, `{"size_cap": "1.5 GiB", "domain_quotas": {"a": 7, "b": 0}}`).Want(t, http.StatusOK)

	viewer := bay.Member(t, "viewer@example.com", apptest.Team, "viewer")
	assert.Equal(t, cost.Limits{DomainQuotas: map[string]cost.Bytes{"a": 7}, SizeCap: 3 << 29}, get[cost.Limits](t, viewer, limitsPath))
	assert.Nil(t, get[cost.TeamUsage](t, viewer, "/teams/platform/usage").ServerDisk)
	viewer.Call(t, http.MethodPut, limitsPath, `{}`).Want(t, http.StatusForbidden)

	bay.Admin.Call(t, http.MethodPost, "/teams", map[string]any{"name": "other"}).Want(t, http.StatusCreated)
	outsider := bay.Member(t, "outsider@example.com", "other", "owner")
	outsider.Call(t, http.MethodGet, "/tables/logs/usage", nil).Want(t, http.StatusNotFound)
	bay.Admin.Call(t, http.MethodPut, "/tables/logs/grants/other", `{"domains": ["b"]}`)
	outsider.Search(t, "logs", "")
	for path, status := range map[string]int{"/tables/logs/usage": 403, limitsPath: 403, "/teams/platform/usage": 404} {
		outsider.Call(t, http.MethodGet, path, nil).Want(t, status)
	}
}

func TestASizeReadsBackAsItWasWritten(t *testing.T) {
	for _, size := range []cost.Bytes{0, 1, 999, 1000, 1024, 1_500_000_000, 3 << 29, 1e15 - 1, 1e15} {
		parsed, err := cost.ParseBytes(size.String())
		require.NoError(t, err)
		assert.Equal(t, size, parsed)
	}
	assert.Equal(t, "1.4 MB, 1.5 GiB, 1234 B", fmt.Sprintf("%s, %s, %s", cost.Bytes(1_400_000), cost.Bytes(3<<29), cost.Bytes(1234)))
}
