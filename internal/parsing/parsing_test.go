package parsing_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/engine/enginetest"
	"github.com/logbay/logbay/internal/ingest"
	"github.com/logbay/logbay/internal/parsing"
	"github.com/logbay/logbay/models"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

func setSteps(t apptest.T, as apptest.Client, table, steps string) {
	t.Helper()
	as.Call(t, http.MethodPut, "/tables/"+table+"/pipeline", `{"steps":[`+steps+`]}`).Want(t, http.StatusOK)
}

func send(t apptest.T, as apptest.Client, table, body string, headers ...string) (result ingest.Result) {
	t.Helper()
	as.Call(t, http.MethodPost, "/tables/"+table+"/ingest", body, headers...).Want(t, http.StatusOK).Decode(t, &result)
	return result
}

func accessLine(n int) string {
	return fmt.Sprintf(`10.0.%d.%d - - [%s] "GET /orders/%d HTTP/1.1" %d %d "https://example.com/cart" "Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/130.0"`,
		n/250%250, n%250, time.Now().UTC().Format("02/Jan/2006:15:04:05 -0700"), n, []int{200, 200, 404, 502}[n%4], 100+n%9000)
}

func accessLines(count int) string {
	var lines strings.Builder
	for n := range count {
		lines.WriteString(accessLine(n) + "\n")
	}
	return lines.String()
}

func TestLinesPassThePipelineOnce(t *testing.T) {
	bay := apptest.New(t)
	admin := bay.Admin
	admin.CreateTable(t, "logs", nil)

	t.Run("text needs no configuration", func(t *testing.T) {
		result := send(t, admin, "logs", accessLines(4)+"ERROR:root:no\nTraceback (most recent call last):\n  File \"a.py\"\nKeyError: 1\n")
		assert.Equal(t, "access", result.Format)
		assert.Equal(t, map[string]int{"access": 4, "python": 1}, result.Formats)
		assert.Equal(t, 1, admin.Search(t, "logs", "firefox level:error status=502").Total)
		assert.Equal(t, 1, admin.Search(t, "logs", "KeyError logger=root").Total)
	})

	setSteps(t, bay.Member(t, "editor@example.com", apptest.Team, "editor"), "logs", `{"type":"logfmt"},{"type":"drop-if","query":"noise:*"}`)
	t.Run("a repeat counts as the first did", func(t *testing.T) {
		for range 2 {
			result := send(t, admin, "logs", "noise=1\nkept=1\n\tat a.B(c)\nnoise=2\n{\"msg\":\"kept=2\"}", "Idempotency-Key", "once")
			assert.Equal(t, []int{2, 0, 2}, []int{result.Accepted, result.Rejected, result.Dropped})
		}
		assert.Equal(t, 2, admin.Search(t, "logs", "kept:*").Total)
		assert.Equal(t, 1, send(t, admin, "logs", "noise=3").Dropped)
	})

	t.Run("the preview tries recent lines, and stores nothing", func(t *testing.T) {
		var preview struct {
			Lines []struct{ Steps []struct{ Outcome string } }
		}
		admin.Call(t, http.MethodPost, "/tables/logs/pipeline/preview", `{"steps":[{"type":"drop-if","query":"kept=2"}]}`).Want(t, http.StatusOK).Decode(t, &preview)
		require.Len(t, preview.Lines, 7)
		assert.Equal(t, 1, strings.Count(fmt.Sprint(preview), "dropped"))
		assert.Contains(t, admin.Call(t, http.MethodGet, "/tables/logs/pipeline", nil).Body, "noise:*")
	})

	t.Run("places over a quota count dropped lines", func(t *testing.T) {
		admin.Call(t, http.MethodPut, "/tables/logs/limits", `{"domain_quotas":{"loud":"1B"}}`).Want(t, http.StatusOK)
		result := send(t, admin, "logs", "domain=loud\nnoise=1\nok=1\n\tat a.B(c)\ndomain=loud\n")
		require.NotNil(t, result.OverQuota)
		assert.Equal(t, [][2]int{{4, 4}}, result.OverQuota.Runs)
	})

	t.Run("a file holds the pipeline", func(t *testing.T) {
		setSteps(t, admin, "logs", `{"type":"set","field":"a","value":"12"},{"type":"set","field":"b","value":false},{"type":"set","field":"c","value":[1.5,"x"]}`)
		file := admin.Call(t, http.MethodGet, "/teams/"+apptest.Team+"/as-code", nil).Want(t, http.StatusOK).Body
		assert.Contains(t, admin.Call(t, http.MethodPost, "/as-code/plan", file).Want(t, http.StatusOK).Body, `"changes":[]`)
		assert.Contains(t, admin.Call(t, http.MethodPost, "/as-code/plan", strings.Replace(file, "type: set", "type: sett", 1)).Body, "tables[0].pipeline[0].type")
		file = strings.Replace(file, "value: false", "value: 7", 1)
		var plan struct{ ID string }
		admin.Call(t, http.MethodPost, "/as-code/plan", file).Want(t, http.StatusOK).Decode(t, &plan)
		admin.Call(t, http.MethodPost, "/as-code/apply?plan="+plan.ID, file).Want(t, http.StatusOK)
		assert.Contains(t, admin.Call(t, http.MethodGet, "/tables/logs/pipeline", nil).Body, `{"type":"set","field":"b","value":7}`)
	})

	t.Run("a proposal can be used as it is", func(t *testing.T) {
		for i, tc := range []struct{ sample, format, query string }{
			{accessLines(40), "access", "level:warn status=404 client_ip=10.0.0.2"},
			{"E" + time.Now().UTC().Format("0102 15:04:05.000") + " 1 a.go:1] no", "klog", "level:error -original.level:*"},
			{time.Now().UTC().Format("060102 150405") + " 148 WARN dfs.Node: late", "", "level:warn number=148 logger=dfs.Node"},
			{`{"service":"a","ms":1.5}` + "\n" + `{"service":"b","ms":2}`, "", "num.ms=2"},
		} {
			var proposal parsing.Proposal
			admin.Call(t, http.MethodPost, "/table-proposal", parsing.ProposalRequest{Sample: tc.sample}).Want(t, http.StatusOK).Decode(t, &proposal)
			assert.Equal(t, tc.format, proposal.Format)
			assert.Zero(t, proposal.Failed)
			if tc.format == "access" {
				assert.Subset(t, proposal.Columns, []models.Column{{Name: "client_ip", Type: "ip"}, {Name: "method", Type: "label"}, {Name: "status", Type: "int"}})
			}
			table := fmt.Sprint("proposed", i)
			admin.CreateTable(t, table, map[string]any{"columns": proposal.Columns, "order_by": proposal.OrderBy})
			admin.Call(t, http.MethodPut, "/tables/"+table+"/pipeline", proposal.Pipeline).Want(t, http.StatusOK)
			send(t, admin, table, tc.sample)
			assert.Equal(t, 1, admin.Search(t, table, tc.query+" -_pipeline_error:*").Total, tc.query)
		}
	})
}

// BenchmarkIngest sends nginx lines through the API to disk, from two senders for each processor.
func BenchmarkIngest(b *testing.B) {
	const lines = 25_000
	admin, body := apptest.New(b).Admin, accessLines(lines)
	for _, tc := range []struct{ name, format, steps string }{
		{"grok", "auto", `{"type":"grok","pattern":"%{COMBINEDAPACHELOG}"}`}, {"preset", "auto", ""}, {"none", "none", ""},
	} {
		admin.CreateTable(b, tc.name, nil)
		setSteps(b, admin, tc.name, tc.steps)
		b.Run(tc.name, func(b *testing.B) {
			b.SetParallelism(2)
			b.RunParallel(func(pb *testing.PB) {
				for pb.Next() {
					answer, err := admin.Try(b.Context(), http.MethodPost, "/tables/"+tc.name+"/ingest?format="+tc.format, strings.NewReader(body))
					assert.NoError(b, err)
					assert.Contains(b, answer.Body, fmt.Sprintf(`"accepted":%d`, lines))
				}
			})
			b.ReportMetric(float64(b.N*lines)/b.Elapsed().Seconds(), "lines/s")
		})
		assert.Zero(b, admin.Search(b, tc.name, "_pipeline_error:*").Total)
	}
}
