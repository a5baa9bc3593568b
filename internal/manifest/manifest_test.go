package manifest_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/engine/enginetest"
	"github.com/logbay/logbay/internal/manifest"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

// whole has every key, as Get writes it, with values that YAML would like to take for something else.
const whole = `team: platform
tables:
  - name: '007'
    retention_days: 0
  - name: checkout
    retention_days: 90
    domain_retention_days:
      '1.10': 7
      audit: 365
      'null': 8
    time_zone: Europe/Berlin
    search_fields: [message, größe]
    core_keys:
      message:
        - text
    time_rounding_seconds: 20
    sampled_charts: true
    sample_above: 2000000
    columns:
      - name: status
        type: int
    order_by: [domain, timestamp]
    indexes:
      - column: status
        type: set
    grants:
      - grantee: admin@example.com
      - grantee: Support
        domains: ['no', pay]
        filter: 'level:error AND "a: #b"'
        hidden_fields: [user.email]
        expires_at: '2020-03-01T00:00:00Z'
    domain_quotas:
      web: 1.5 GiB
    size_cap: 50 GB
`

type team struct {
	*testing.T
	apptest.Client
}

func newTeam(t *testing.T) team {
	bay := apptest.New(t)
	bay.Admin.Call(t, http.MethodPost, "/teams", `{"name":"Support"}`).Want(t, http.StatusCreated)
	return team{t, bay.Admin}
}

func (t team) file() string {
	return t.Call(t, http.MethodGet, "/teams/platform/as-code", nil).Want(t, http.StatusOK).Body
}

func (t team) plan(text, query string) (plan manifest.Plan) {
	t.Helper()
	t.Call(t, http.MethodPost, "/as-code/plan?"+query, text).Want(t, http.StatusOK).Decode(t, &plan)
	return plan
}

func (t team) apply(text, query string) manifest.Plan {
	t.Helper()
	plan := t.plan(text, query)
	t.Call(t, http.MethodPost, "/as-code/apply?plan="+plan.ID+"&"+query, text).Want(t, http.StatusOK)
	assert.Empty(t, t.plan(text, query).Changes, "a file that has been applied")
	return plan
}

func (t team) mistakes(text, query string) []manifest.Mistake {
	t.Helper()
	var problem struct{ Errors []manifest.Mistake }
	t.Call(t, http.MethodPost, "/as-code/apply?plan=any&"+query, text).Decode(t, &problem)
	return problem.Errors
}

func steps(plan manifest.Plan) (steps []string) {
	for _, change := range plan.Changes {
		steps = append(steps, fmt.Sprint(change.Verb, " ", change.Kind, " ", change.Name))
	}
	return steps
}

func TestAFileComesBackAsItWasApplied(test *testing.T) {
	t := newTeam(test)
	assert.Empty(t, t.plan(t.file(), "").Changes, "a team with no table")
	assert.Equal(t, []string{"create table 007", "create table checkout", "create grant checkout to admin@example.com", "create grant checkout to Support", "update limits checkout"},
		steps(t.apply(whole, "")))
	assert.Equal(t, whole, t.file())

	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(whole)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"Windows":  "\uFEFF" + strings.ReplaceAll(whole, "\n", "\r\n"),
		"UTF-16":   wide,
		"markers":  "# Ours\n---\n" + whole + "---\n",
		"unquoted": strings.NewReplacer("'007'", "007", "'1.10'", "1.10", "'null'", "null", "'no'", "no", "'2020-03-01T00:00:00Z'", "2020-03-01").Replace(whole),
		"respelt":  strings.NewReplacer("platform", "PLATFORM", "Support", "support", "['no', pay]", "[pay, 'no']", "[domain, timestamp]", "[domain]", "1.5 GiB", "1536MiB").Replace(whole),
	} {
		assert.Empty(t, t.plan(text, "prune=true").Changes, name)
	}

	plan := t.apply(`{team: platform, tables: [&first {name: checkout, grants: [{grantee: support, domains: [pay]}]}, {<<: *first, name: twin}]}`, "")
	assert.Equal(t, []string{
		"update table checkout", "create table twin", "update grant checkout to Support", "delete grant checkout to admin@example.com", "create grant twin to Support",
		"update limits checkout",
	}, steps(plan))
	assert.Contains(t, plan.Changes[0].Details, `drop column "status"`, "a key that is left out has its default")
	assert.Contains(t, t.file(), "'007'", "a table that is left out stays")
	assert.Contains(t, plan.Notes[0], "007 is not in the file")
}

func TestNothingIsRemovedBySurprise(test *testing.T) {
	t := newTeam(test)
	const kept = "team: platform\ntables:\n- name: spare\n- name: logs\n  retention_days: 90\n  domain_retention_days: {audit: 365}\n"
	t.apply(kept, "")
	line := func(domain string, days int) string {
		return fmt.Sprintf(`{"time":%d,"domain":%q}`, time.Now().AddDate(0, 0, -days).Unix(), domain)
	}
	t.Ingest(t, "logs", line("web", 1), line("web", 40), line("web", 41), line("audit", 100))

	for key, left := range map[string]string{"retention_days": "  retention_days: 90\n", "domain_retention_days": "  domain_retention_days: {audit: 365}\n"} {
		mistakes := t.mistakes(strings.Replace(kept, left, "", 1), "")
		require.Len(t, mistakes, 1)
		assert.Equal(t, "tables[1]."+key, mistakes[0].Key, "a forgotten key")
	}
	assert.Equal(t, "tables", t.mistakes("team: platform\ntables:\n", "prune=true")[0].Key, "a file that was cut short")

	assert.Equal(t, "1 change, removing 3 lines", t.plan(kept+"  size_cap: 1 B\n", "").Summary(), "a cap leaves only the newest day")

	shorter := strings.Replace(kept, "90", "10", 1)
	shown := t.plan(shorter, "")
	assert.Equal(t, "1 change, removing 2 lines", shown.Summary())
	apply := func(query, text string) apptest.Answer {
		return t.Call(t, http.MethodPost, "/as-code/apply?"+query, text)
	}
	apply("", shorter).Want(t, http.StatusBadRequest)
	apply("plan="+shown.ID, strings.Replace(kept, "90", "9", 1)).Want(t, http.StatusConflict)
	t.CreateTable(t, "newer", nil)
	apply("prune=true&plan="+shown.ID, shorter).Want(t, http.StatusConflict)
	t.Call(t, http.MethodPut, "/tables/logs/grants/support", "{}").Want(t, http.StatusCreated)
	apply("plan="+shown.ID, shorter).Want(t, http.StatusConflict)
	assert.Equal(t, 4, t.Search(t, "logs", "").Total)

	t.apply(shorter, "")
	assert.Equal(t, 2, t.Search(t, "logs", "").Total)
	pruned := t.apply("team: platform\ntables: [{name: spare}, {name: newer}]", "prune=true")
	assert.Equal(t, []string{"delete table logs"}, steps(pruned))
	assert.NotZero(t, pruned.LinesRemoved())
	t.Get(t, "logs", "search").Want(t, http.StatusNotFound)
}

func TestMistakesNameTheirLineAndKey(test *testing.T) {
	t := newTeam(test)
	t.Call(t, http.MethodPost, "/tables", `{"name":"theirs","team":"support"}`).Want(t, http.StatusCreated)
	const start, grant = "team: platform\ntables:\n- name: sound\n- name: logs\n", "  grants:\n  - grantee: support\n"
	aliases := "tables:\n- &t {grants: [&g {domains: [" + strings.Repeat("a,", 100) + "]}" + strings.Repeat(",*g", 100) + "]}\n" + strings.Repeat("- *t\n", 100)
	for text, want := range map[string]string{
		"":                                        "Line 1: The file is empty",
		"tables: []":                              "Line 1, team: Name the team",
		"- a":                                     "Line 1: This must be keys",
		aliases:                                   "Line 2: With its aliases",
		"&a {<<: *a}":                             "Line 1: ",
		start + "\tretention_days: 1":             "Line 5: This is not YAML",
		start + "  time_zone: \xe9":               "Line 5: This line is not UTF-8",
		start + "  time_zone: \x01":               "Line 5: ",
		start + "---\nteam: other":                "Line 5: A second document",
		start + "  retention: 1":                  "Line 5, tables[1].retention: There is no such key. The keys here are name, retention_days,",
		start + "  size: 1":                       "Line 5, tables[1].size: There is no such key",
		start + "  name: again":                   "Line 5, tables[1].name: This key is already on line 4",
		start + "  retention_days: 30d":           `Line 5, tables[1].retention_days: This must be a whole number, and "30d" is not`,
		start + "  retention_days:":               "Line 5, tables[1].retention_days: The value is missing",
		start + "  retention_days: -1":            "Line 5, tables[1].retention_days: Retention is",
		start + "  order_by: domain":              "Line 5, tables[1].order_by: This must be a list",
		start + "  order_by: [nothing]":           "Line 5, tables[1].order_by: ORDER BY names",
		start + "  columns:\n  - {kind: int}":     "Line 6, tables[1].columns[0].kind: There is no such key",
		start + "  size_cap: 10":                  "Line 5, tables[1].size_cap: \"10\" is not a size",
		start + "  domain_quotas:\n    a.b: x":    "Line 6, tables[1].domain_quotas.a.b: \"x\" is not a size",
		start + "  domain_quotas: {'': 1 GB}":     "Line 5, tables[1].domain_quotas: Name the domain",
		start + "- name: logs":                    `Line 5, tables[2].name: The table "logs" is already on line 4`,
		start + "- name: theirs":                  "Line 5, tables[2].name: The name \"theirs\" is taken",
		start + "- retention_days: 1":             "Line 5, tables[2].name: A table's name is",
		start + grant + "    filter: a:(":         "Line 7, tables[1].grants[0].filter: ",
		start + grant + "    filter: timestamp>x": "Line 7, tables[1].grants[0].filter: ",
		start + grant + "    filter: !a b":        "Line 7, tables[1].grants[0].filter: YAML takes a leading !",
		start + grant + "    filter:":             "Line 7, tables[1].grants[0].filter: The value is missing",
		start + grant + "    domains:":            "Line 7, tables[1].grants[0].domains: The list is empty",
		start + grant + "    expires_at: now":     "Line 7, tables[1].grants[0].expires_at: This end would move",
		start + grant + "  - grantee: SUPPORT":    "Line 7, tables[1].grants[1].grantee: Support already has a grant on line 6",
		start + grant + "  - grantee: nobody":     "Line 7, tables[1].grants[1].grantee: There is no team",
	} {
		if mistakes := t.mistakes(text, ""); assert.Len(t, mistakes, 1, text) {
			assert.True(t, strings.HasPrefix(mistakes[0].String(), want), "%.200s\ngives %s", text, mistakes[0])
		}
	}
	assert.Len(t, t.mistakes(start+"  time_zone: Mars\n"+grant+"    filter: (\n- name: a b", ""), 3, "all are found at once")
	assert.Equal(t, "team: platform\ntables: []\n", t.file(), "not even the sound table was made")
}
