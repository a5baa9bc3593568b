package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
)

func (w *world) plantQueryLog(t *testing.T, bay *apptest.Bay) {
	w.keep("$fingerprint", admin, "0123456789abcdef")
	w.must(admin, "PUT", "/query-blocks/$fingerprint", `{"message":"adminmark_block"}`)
	w.must(admin, "PUT", "/query-limits/table/$farTable", `{"longest_range":"3650d"}`)
	w.must(admin, "GET", "/tables/$farTable/search?$range&q=adminmark_query", "")
	require.NoError(t, bay.QueryLog.Flush(t.Context()))
}

func queryProbes() map[string][]probe {
	const limit = "/api/v1/query-limits/table/$farTable"
	// No query stays running here. Whose can be seen and stopped is left to the tests of governance.
	return map[string][]probe{
		"GET /api/v1/queries":                       {{may: stranger, shows: `"queries":\[`}},
		"POST /api/v1/queries/:query/stop":          {{may: stranger, path: "/api/v1/queries/1/stop", refused: true, shows: "is not running"}},
		"GET /api/v1/query-costs":                   {{may: admin}},
		"GET /api/v1/query-blocks":                  {{may: admin}},
		"PUT /api/v1/query-blocks/:fingerprint":     {{may: admin, body: `{"message":"No."}`}},
		"DELETE /api/v1/query-blocks/:fingerprint":  {{may: admin}},
		"GET /api/v1/query-limits":                  {{may: admin}},
		"PUT /api/v1/query-limits/:scope/:name":     {{may: admin, path: limit, body: `{"run_time":"5s"}`}},
		"DELETE /api/v1/query-limits/:scope/:name":  {{may: admin, path: limit}},
		"GET /api/v1/tables/:table/advice":          {{may: owner, shows: `"logged":true`}},
		"GET /queries":                              {{may: stranger, shows: `id="running"`}},
		"POST /queries/:query/stop":                 {{may: stranger, path: "/queries/1/stop", refused: true, shows: "is not running"}},
		"GET /queries/costliest":                    {{may: admin}},
		"GET /queries/blocked":                      {{may: admin}},
		"POST /queries/blocked":                     {{may: admin, body: "fingerprint=$fingerprint&message=No."}},
		"POST /queries/blocked/:fingerprint/remove": {{may: admin}},
		"GET /queries/limits":                       {{may: admin}},
		"POST /queries/limits":                      {{may: admin, body: "scope=table&name=$farTable&run_time=5s"}},
		"GET /tables/:table/advisor":                {{may: owner}},
	}
}
