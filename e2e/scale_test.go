//go:build unix

package e2e_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/metadb"
)

// BenchmarkScale times authorization and the lists among 1,000 tables, 200 teams and 5,000 users:
//
//	go test ./e2e -run '^$' -bench Scale -benchtime 30x
//
// Each is timed warm, and as the first request after a change to the revision, which empties every cache.
func BenchmarkScale(b *testing.B) {
	bay := apptest.New(b)
	meta := bay.Records(b)
	populate(b, bay, meta)
	require.NoError(b, bay.RunJobs(b.Context()))
	control, err := access.New(meta, time.Now)
	require.NoError(b, err)

	both := func(name string, work func(*testing.B)) {
		b.Run(name+"/warm", func(b *testing.B) { measure(b, func() {}, work) })
		b.Run(name+"/changed", func(b *testing.B) {
			measure(b, func() { require.NoError(b, meta.Change(b.Context(), func(*gorm.DB) error { return nil })) }, work)
		})
	}
	both("nobody/healthz", fetch(apptest.Client{URL: bay.URL}, "/healthz"))
	for _, caller := range []struct {
		name   string
		id     int64
		client apptest.Client
		paths  []string
	}{
		{"member", 2, apptest.SignIn(b, bay.URL, "user2@example.com"), nil},
		{"admin", 1, bay.Admin, []string{"/api/v1/users", "/users"}},
	} {
		// Every request is authenticated, so this less nobody's is what that costs.
		both(caller.name+"/healthz", fetch(caller.client, "/healthz"))
		both(caller.name+"/authorize", func(b *testing.B) {
			_, err := control.Authorize(b.Context(), access.User(caller.id), access.Read, "table2")
			require.NoError(b, err)
		})
		both(caller.name+"/authorize shared", func(b *testing.B) {
			_, err := control.Authorize(b.Context(), access.User(caller.id), access.Read, "table191")
			require.NoError(b, err)
		})
		for _, path := range append(caller.paths, "/api/v1/tables", "/tables", "/api/v1/teams", "/teams", "/teams/team3", "/tables/table2/search") {
			both(caller.name+"/GET "+path, fetch(caller.client, path))
		}
	}
}

// populate puts each user in three teams, and shares each table with two more. The tables are real, and each holds a line.
func populate(b *testing.B, bay *apptest.Bay, meta *metadb.DB) {
	run := func(statements ...string) {
		require.NoError(b, meta.Change(b.Context(), func(tx *gorm.DB) error {
			for _, statement := range statements {
				require.NoError(b, tx.Exec("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000) "+statement).Error)
			}
			return nil
		}))
	}
	run(`INSERT INTO teams (id, name, created_at) SELECT i, 'team' || i, created_at FROM n, teams WHERE i BETWEEN 2 AND 200`,
		`INSERT INTO users (id, email, name, password_hash, admin, created_at)
			SELECT i, 'user' || i || '@example.com', 'User ' || i, password_hash, false, created_at FROM n, users WHERE i > 1`,
		`INSERT INTO memberships (team_id, user_id, role) SELECT (id + (i - 1) * 67) % 200 + 1, id, 'owner' FROM n, users WHERE i <= 3 AND id > 1`)
	for i := 1; i <= 1000; i++ {
		name, team := fmt.Sprint("table", i), apptest.Team
		if i%200 > 0 {
			team = fmt.Sprint("team", i%200+1)
		}
		bay.Admin.CreateTable(b, name, map[string]any{"team": team})
		bay.Admin.Ingest(b, name, `{"message":"a line","status":200}`)
	}
	run(`INSERT INTO shares (table_id, team_id, filter, hidden_fields, created_at)
		SELECT id, (team_id + i * 10) % 200 + 1, 'level:error', '["user.email"]', created_at FROM n, tables WHERE i <= 2`)
}

func fetch(client apptest.Client, path string) func(*testing.B) {
	return func(b *testing.B) {
		request, err := http.NewRequestWithContext(b.Context(), http.MethodGet, client.URL+path, nil)
		require.NoError(b, err)
		request.Header.Set("Authorization", "Bearer "+client.Token)
		response, err := http.DefaultClient.Do(request)
		require.NoError(b, err)
		defer response.Body.Close()
		_, err = io.Copy(io.Discard, response.Body)
		require.NoError(b, err)
		require.Equal(b, http.StatusOK, response.StatusCode)
	}
}

// measure also reports the CPU time of this process, which holds client and server but not the engine. A busy machine changes that less.
func measure(b *testing.B, prepare func(), work func(*testing.B)) {
	cpuTime := func() time.Duration {
		var usage syscall.Rusage
		require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	work(b)
	var elapsed, cpu []time.Duration
	for b.Loop() {
		prepare()
		cpuBefore, start := cpuTime(), time.Now()
		work(b)
		elapsed, cpu = append(elapsed, time.Since(start)), append(cpu, cpuTime()-cpuBefore)
	}
	b.ReportMetric(0, "ns/op") // it would count the preparing
	for unit, times := range map[string][]time.Duration{"median-ms": elapsed, "median-cpu-ms": cpu} {
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2].Seconds()*1000, unit)
	}
}
