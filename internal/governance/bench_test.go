package governance_test

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/loggen"
)

var benchLines = flag.Int("lines", 200_000, "the lines of the benchmark's table") //nolint:gochecknoglobals // a flag

// heavyCall is the nth request of a loop. No two are the same, so that no cache answers.
type heavyCall func(n int64) (method, path, body string)

func BenchmarkSearchBesideHeavySQL(b *testing.B) {
	searchBeside(b, func(n int64) (method, path, body string) {
		const sql = "SELECT host, uniqExact(replaceRegexpAll(message, '[0-9]+', '%d')) AS n FROM logs GROUP BY host ORDER BY n DESC LIMIT 10"
		return http.MethodPost, "/sql", fmt.Sprintf(`{"from":"now-24h","sql":"`+sql+`"}`, n)
	})
}

func BenchmarkSearchBesideHeavyAggregates(b *testing.B) {
	searchBeside(b, func(n int64) (method, path, body string) {
		values := url.Values{"from": {"now-24h"}, "by": {"host"}, "metric": {"uniq(message)"}, "q": {fmt.Sprintf(`NOT message~"\w+\d+\s\w{9}%d$"`, n)}}
		return http.MethodGet, "/tables/logs/aggregate?" + values.Encode(), ""
	})
}

// searchBeside times one user's searches alone, and while another loops over a heavy call on 1 and on 16 connections.
func searchBeside(b *testing.B, heavy heavyCall) {
	bay := apptest.New(b, func(cfg *app.Config) { cfg.QueryLogDays = 14 })
	bay.Admin.CreateTable(b, "logs", nil)
	bay.Load(b, "logs", loggen.Options{Lines: *benchLines, Seed: 1, Span: 23 * time.Hour, End: time.Now()})
	ann, bob := bay.Member(b, "ann@example.com", apptest.Team, "viewer"), bay.Member(b, "bob@example.com", apptest.Team, "viewer")

	searches := []string{"level:error", "timeout", "service=payment", "duration_ms>500"}
	// measure gives the median and the 95th percentile of each search.
	measure := func() (figures [][2]time.Duration) {
		const rounds, rest = 40, 20 * time.Millisecond
		times := make([][]time.Duration, len(searches))
		for round := range rounds * len(searches) {
			which, start := round%len(searches), time.Now()
			ann.Get(b, "logs", "search", "q", searches[which], "from", "now-24h", "cache", "false").Want(b, http.StatusOK)
			times[which] = append(times[which], time.Since(start))
			time.Sleep(rest)
		}
		for _, each := range times {
			slices.Sort(each)
			figures = append(figures, [2]time.Duration{each[rounds/2], each[rounds*95/100-1]})
		}
		return figures
	}
	for b.Loop() {
		alone := measure()
		for _, connections := range []int{1, 16} {
			stop := loopOver(b, heavy, bob, connections)
			time.Sleep(time.Second)
			beside, worst := measure(), 0.0
			b.Logf("%d connections: %d heavy calls answered", connections, stop())
			for i, search := range searches {
				worst = max(worst, float64(beside[i][0])/float64(alone[i][0]))
				b.Logf("  %-16s median and P95: alone %v, beside them %v", search, alone[i], beside[i])
			}
			b.ReportMetric(worst, fmt.Sprintf("worst-slowdown/%d-connections", connections))
		}
	}
}

func loopOver(b *testing.B, heavy heavyCall, as apptest.Client, connections int) (stop func() (answered int64)) {
	ctx, cancel := context.WithCancel(b.Context())
	var loops sync.WaitGroup
	var sent, answered atomic.Int64
	for range connections {
		loops.Go(func() {
			for ctx.Err() == nil {
				method, path, body := heavy(sent.Add(1))
				answer, err := as.Try(ctx, method, path, strings.NewReader(body))
				if err == nil && answer.Status == http.StatusOK {
					answered.Add(1)
				} else if err == nil && answer.Status != http.StatusServiceUnavailable {
					b.Errorf("the heavy call was refused: %s", answer.Body)
					return
				}
			}
		})
	}
	return func() int64 {
		cancel()
		loops.Wait()
		return answered.Load()
	}
}
