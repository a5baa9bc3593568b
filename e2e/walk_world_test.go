package e2e_test

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/mail/mailtest"
)

// world is one team with one of everything, and the callers around it. Each thing has in its name the mark
// of the lowest rank that may know of it, and the names that probes use are kept under a placeholder.
type world struct {
	callers map[rank]client
	names   map[string]name
	records *records
	post    *mailtest.Server
}

type name struct {
	text    string
	knownTo rank
}

// absent stands for nothing, and is spelt so much like the name that the same others are near it.
func (n name) absent() string {
	if strings.Contains(n.text, "mark") {
		return strings.ReplaceAll(n.text, "mark", "marj")
	}
	middle, other := len(n.text)/2, "2"
	if n.text[middle] == '2' {
		other = "3"
	}
	return n.text[:middle] + other + n.text[middle+1:]
}

// name also knows $me, and $myTeam and $myTable, which the caller owns. So a probe can try to reach
// the team's things through the caller's own, and succeeds for the team's owner.
func (w *world) name(t *testing.T, key string, caller rank) name {
	switch {
	case key == "$me":
		return name{text: caller.String() + "@example.com"}
	case (key == "$myTeam" || key == "$myTable") && caller < owner:
		return name{text: "elsewhere"}
	case key == "$myTeam" || key == "$myTable":
		key = "$" + strings.ToLower(key[3:])
	}
	n, known := w.names[key]
	require.True(t, known, "the world has no %s", key)
	return n
}

// keptFrom lists the marks, ids and tokens that a caller must never be shown.
func (w *world) keptFrom(caller rank) []string {
	secrets := []string{"nevermark", "$argon2", w.callers[sender].token, w.callers[owner].token}
	for above := caller + 1; above <= admin; above++ {
		secrets = append(secrets, above.mark())
	}
	for _, n := range w.names {
		if n.knownTo > caller && !strings.Contains(n.text, "mark") {
			secrets = append(secrets, n.text)
		}
	}
	return secrets
}

func plantWorld(t *testing.T) *world {
	post := mailtest.Start(t)
	provider, err := mockoidc.Run()
	require.NoError(t, err)
	t.Cleanup(func() { _ = provider.Server.Close() })
	bay := apptest.Empty(t, apptest.LogQueries, func(cfg *app.Config) {
		cfg.OIDC.Issuer, cfg.OIDC.ClientID, cfg.OIDC.ClientSecret = provider.Issuer(), provider.ClientID, provider.ClientSecret
		cfg.AdminEmail, cfg.AdminPassword, cfg.SMTP = apptest.AdminEmail, userPassword, post.URL
		cfg.AllowedDestinations = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
	})
	// Quotas start again at midnight, so the server's clock is set back to noon.
	noon := time.Now().Add(-12 * time.Hour).Truncate(24 * time.Hour).Add(12 * time.Hour)
	bay.Advance(time.Until(noon))
	root := client{t: t, url: bay.URL}.signedInAs(apptest.AdminEmail)
	w := &world{
		callers: map[rank]client{signedOut: root.nobody(), admin: root}, records: openRecords(t, bay.Config.Data), post: post,
		names: map[string]name{
			"$table": {"sendermark_table", sender}, "$team": {"readermark_team", reader},
			"$email": {"viewermark_member@example.com", viewer}, "$grantee": {"ownermark_partner", owner},
			"$farTable": {"adminmark_table", admin}, "$farTeam": {"adminmark_team", admin}, "$farUser": {"adminmark_user@example.com", admin},
			"$field": {"viewermark_field", viewer}, "$value": {"viewermark_value", viewer}, "$domain": {"viewermark_domain", viewer},
			"$column": {"viewermark_column", viewer}, "$host": {"viewermark_host", viewer}, "$part": {"viewermark_part", viewer},
			"$shouted": {"viewermark_MASKED", viewer}, "$word": {"viewermarkword", viewer}, "$offered": {"ownermark_offered", owner}, "$group": {"ownermark_group", owner},
		},
	}
	w.plantPeople()
	w.plantLines(noon)
	w.plantSharing()
	w.plantSyslog()
	w.plantLookup()
	w.plantPossessions()
	w.plantChannels(t)
	w.plantErasure(t, bay)
	w.plantAlerts(t)
	w.plantBoards()
	w.plantRejectedLine()
	w.plantKafka(t)
	w.plantDroppedTablesAndQuotas()
	w.plantQueryLog(t, bay)
	require.NoError(t, bay.RunJobs(t.Context()))
	w.keep("$plan", signedOut, w.must(owner, "POST", "/as-code/plan", emptiedFile)["id"])
	w.records.save(t)
	return w
}

// must is an API call by a caller, with placeholders.
func (w *world) must(caller rank, method, path, body string) map[string]any {
	as := w.callers[caller]
	as.t.Helper()
	fill := func(text string) string {
		return placeholder().ReplaceAllStringFunc(text, func(key string) string { return w.name(as.t, key, caller).text })
	}
	return as.must(method, fill(path), fill(body))
}

// keep names an id, or the token in a link.
func (w *world) keep(key string, knownTo rank, value any) {
	text, isText := value.(string)
	if !isText {
		number, _ := json.Marshal(value)
		text = string(number)
	} else if link, err := url.Parse(text); err == nil && link.Query().Has("token") {
		text = link.Query().Get("token")
	}
	require.Greater(w.callers[admin].t, len(text), 7, "%s could occur by chance", key)
	w.names[key] = name{text, knownTo}
}

func (w *world) plantPeople() {
	root, team := w.callers[admin], w.names["$team"].text
	for _, each := range []string{"$team", "$farTeam", "$grantee", "guests"} {
		w.must(admin, "POST", "/teams", `{"name":"`+each+`"}`)
	}
	root.addTable("elsewhere", "elsewhere")
	for _, each := range []rank{stranger, reader, viewer, editor} {
		w.callers[each] = root.addMember(each.String()+"@example.com", "elsewhere", "owner")
	}
	w.callers[owner] = root.addMember("owner@example.com", team, "owner")
	w.must(admin, "PUT", "/teams/guests/members/reader@example.com", `{"role":"viewer"}`)
	w.must(owner, "PUT", "/teams/$team/members/viewer@example.com", `{"role":"viewer"}`)
	w.must(owner, "PUT", "/teams/$team/members/editor@example.com", `{"role":"editor"}`)
	root.addMember(w.names["$email"].text, team, "viewer")
	root.addMember(w.names["$farUser"].text, w.names["$farTeam"].text, "owner")

	invited := w.must(owner, "POST", "/teams/$team/invitations", `{"emails":["ownermark_invited@example.com"],"role":"viewer","no_mail":true}`)
	w.keep("$invitation", owner, invited["people"].([]any)[0].(map[string]any)["id"])
	w.must(owner, "PUT", "/teams/$team/groups/$group", `{"role":"viewer"}`)
	w.keep("$joinLink", signedOut, w.must(stranger, "POST", "/teams/elsewhere/links", `{"role":"viewer"}`)["link"])
	w.keep("$resetLink", signedOut, w.must(admin, "POST", "/users/stranger@example.com/reset-link", "")["link"])
}

// plantLines gives the reader's lines a hidden neighbour in every way: by filter, by domain, and by field.
func (w *world) plantLines(end time.Time) {
	w.must(owner, "POST", "/tables", `{"name":"$table","team":"$team","columns":[{"name":"viewermark_column","type":"label"}],
		"order_by":["viewermark_column"],"indexes":[{"column":"viewermark_column","type":"set"}],"domain_retention_days":{"$domain":90},
		"search_fields":["message","$field"],"core_keys":{"host":["viewermark_address"]}}`)
	w.must(admin, "POST", "/tables", `{"name":"$farTable","team":"$farTeam"}`)
	at := func(minutesAgo int) string {
		return end.Add(-time.Duration(minutesAgo) * time.Minute).UTC().Format(time.RFC3339)
	}
	w.names["$range"] = name{text: "from=" + at(120) + "&to=" + at(60)}
	w.names["$spike"] = name{text: "spike_from=" + at(66) + "&spike_to=" + at(60)}

	var lines strings.Builder
	add := func(minutesAgo int, fields string) {
		fmt.Fprintf(&lines, `{"time":%q,"trace_id":"4bf92f3577b34da6a3ce929d0e0e4736",%s}`+"\n", at(60+minutesAgo), fields)
	}
	const shown = `"domain":"open","level":"error","msg":"payment failed for readermark_line","note":"readermark_note","$field":"$value",` +
		`"viewermark_column":"viewermark_label","viewermark_address":"viewermark_host","card":{"viewermark_part":"viewermark_nested"}`
	for i := range 25 {
		add(2+2*i, shown)
		add(1+i%5, `"domain":"open","level":"warn","msg":"payment failed for $word","note":"viewermark_filtered","viewermark_extra":1`)
		add(1+i%5, `"domain":"$domain","level":"error","msg":"payment held by viewermark_line","note":"viewermark_elsewhere"`)
		add(1+i%5, `"domain":"second","level":"info","msg":"payment passed for readermark_other","note":"viewermark_masked"`)
	}
	add(1, shown)
	w.must(owner, "POST", "/tables/$table/ingest", lines.String())
	lines.Reset()
	add(2, `"domain":"adminmark_domain","level":"error","msg":"payment failed for adminmark_line","note":"adminmark_note","adminmark_field":1`)
	w.must(admin, "POST", "/tables/$farTable/ingest", lines.String())
	lines.Reset()
	add(2, `"msg":"payment made elsewhere"`)
	w.must(stranger, "POST", "/tables/elsewhere/ingest", lines.String())

	first := func(query string) any {
		return w.must(owner, "GET", "/tables/$table/search?$range&q="+query, "")["rows"].([]any)[0].(map[string]any)["_id"]
	}
	w.keep("$line", signedOut, first("readermark_line"))
	w.keep("$hiddenLine", viewer, first("viewermark_line"))
}

func (w *world) plantSharing() {
	const hidden = `"$field","viewermark_column","viewermark_address","card"`
	w.must(owner, "PUT", "/tables/$table/grants/guests", `{"domains":["open"],"filter":"level:error OR note=ownermark_filter","hidden_fields":[`+hidden+`,"ownermark_unused"]}`)
	w.must(owner, "PUT", "/tables/$table/grants/reader@example.com", `{"domains":["second","ownermark_domain"],"hidden_fields":[`+hidden+`,"note"]}`)
	w.must(owner, "PUT", "/tables/$table/grants/$grantee", `{}`)
	w.must(admin, "PUT", "/tables/$farTable/grants/$farUser", `{"filter":"adminmark_filter"}`)
}

func (w *world) plantPossessions() {
	leaver := w.callers[admin].addMember("ownermark_leaver@example.com", w.names["$team"].text, "owner")
	_, leftover := leaver.addToken(w.names["$table"].text, `{"name":"ownermark_token"}`)
	w.keep("$token", owner, leftover)
	w.must(owner, "DELETE", "/teams/$team/members/"+leaver.email, "")
	w.must(admin, "PUT", "/teams/$grantee/members/"+leaver.email, `{"role":"owner"}`)
	leaver.must("POST", "/tables", `{"name":"ownermark_offered","team":"ownermark_partner","columns":[{"name":"adminmark_column","type":"int"}]}`)
	leaver.must("PUT", "/tables/ownermark_offered/handover", `{"team":"readermark_team"}`)
	w.must(owner, "PUT", "/tables/$table/handover", `{"team":"$grantee"}`)
	w.keep("$apiToken", admin, w.must(admin, "POST", "/me/tokens", `{"name":"adminmark_script"}`)["id"])
	w.callers[sender], _ = w.callers[owner].addToken(w.names["$table"].text, `{"name":"shipper"}`)
	w.must(admin, "POST", "/tables/$farTable/tokens", `{"name":"adminmark_token"}`)

	w.keep("$search", viewer, w.must(owner, "POST", "/saved-searches", `{"name":"viewermark_search","team":"$team","tables":["$table"],"query":"$field=$value"}`)["id"])
	w.keep("$privateSearch", admin, w.must(admin, "POST", "/saved-searches", `{"name":"adminmark_search","tables":["$table"],"query":"adminmark_query"}`)["id"])
	w.must(admin, "POST", "/saved-searches", `{"name":"adminmark_shared","team":"$team","tables":["$table","$farTable"]}`)
}

func (w *world) plantErasure(t *testing.T, bay *apptest.Bay) {
	w.must(owner, "POST", "/tables/$table/ingest", `{"msg":"nevermarkleak","nevermark_field":1}`)
	erasure := w.must(owner, "POST", "/tables/$table/erasure-preview", `{"query":"nevermarkleak"}`)["confirmation"]
	w.keep("$erasure", owner, w.must(owner, "POST", "/tables/$table/erasures", fmt.Sprintf(`{"query":"nevermarkleak","reason":"ownermark_reason","confirmation":%q}`, erasure))["id"])
	// From this state on, it only waits for the engine to delete files.
	require.Eventually(t, func() bool {
		return bay.RunJobs(t.Context()) == nil && w.must(owner, "GET", "/tables/$table/erasures/$erasure", "")["state"] == "clearing"
	}, time.Minute, 50*time.Millisecond)
	w.keep("$confirmation", signedOut, w.must(owner, "POST", "/tables/$table/erasure-preview", `{"query":"payment"}`)["confirmation"])
}

func (w *world) plantDroppedTablesAndQuotas() {
	for _, gone := range []string{`"name":"adminmark_dropped","team":"$farTeam"`, `"name":"ownermark_dropped","team":"$team"`} {
		w.must(admin, "DELETE", "/tables/"+w.must(admin, "POST", "/tables", "{"+gone+"}")["name"].(string), "")
	}
	w.keep("$dropped", owner, w.must(owner, "GET", "/dropped-tables", "")["dropped_tables"].([]any)[0].(map[string]any)["id"])

	// Each of these quotas is used up, so that there are warnings.
	w.must(owner, "PUT", "/tables/$table/limits", `{"domain_quotas":{"$domain":1}}`)
	w.must(admin, "PUT", "/tables/$farTable/limits", `{"domain_quotas":{"adminmark_domain":1}}`)
}
