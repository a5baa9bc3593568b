package e2e_test

import "maps"

const (
	nameIsTaken    = "all teams share one set of names"
	addressIsTaken = "whoever holds a link cannot join under an address that has an account"
	// emptiedFile takes back every setting and grant of the table.
	emptiedFile = "{team: $team, tables: [{name: $table}]}"
)

// probesByRoute says, for every route, who may call it and how.
func probesByRoute() map[string][]probe {
	probes := map[string][]probe{
		"GET /healthz":  {{shows: "^200"}},
		"GET /readyz":   {{shows: "^200"}},
		"GET /metrics":  {{shows: "logbay_"}},
		"GET /static/*": {{path: "/static/any/css/base.css", shows: "--accent"}},
	}
	for _, more := range []map[string][]probe{
		flowProbes(), kafkaProbes(),
		syslogProbes(), queryProbes(),
		boardProbes(), kibanaProbes(), lookupProbes(),
		speedProbes(),
		protocolProbes(), sqlProbes(),
		entranceProbes(), userProbes(), teamProbes(), tableProbes(), pipelineProbes(), readProbes(), lifecycleProbes(),
		savedProbes(), sharingProbes(), costProbes(), oversightProbes(), alertProbes(), alertPageProbes(), channelProbes(),
	} {
		maps.Copy(probes, more)
	}
	return probes
}

func tableProbes() map[string][]probe {
	return map[string][]probe{
		"GET /api/v1/tables":        {{may: stranger}},
		"GET /api/v1/tables/:table": {{may: reader, shows: "viewermark"}},
		"POST /api/v1/tables": {
			{may: owner, body: `{"name":"new","team":"$team"}`},
			{may: stranger, body: `{"name":"$farTable","team":"$myTeam"}`, refused: true, shows: "taken", reveals: nameIsTaken},
		},
		"POST /api/v1/table-preview": {{may: stranger, body: `{"name":"new","team":"$team"}`, shows: "CREATE TABLE"}},
		"PATCH /api/v1/tables/:table": {
			{may: owner, body: `{"retention_days":7}`}, {may: admin, body: `{"team":"elsewhere"}`},
			{may: owner, body: `{"columns":[]}`, refused: true, shows: "viewermark"},
		},
		"POST /api/v1/tables/:table/preview": {{may: owner, body: `{"domain_retention_days":{}}`}},
		"DELETE /api/v1/tables/:table":       {{may: owner}},
		"POST /api/v1/tables/:table/ingest": {
			{may: editor, bySender: true, body: "a line"},
			{may: editor, bySender: true, query: "tz=nowhere", body: "a line", refused: true, shows: "not known"},
			{may: admin, path: api + "/tables/$farTable/ingest", query: "table=$table", body: "a line"},
		},
		"POST /api/v1/tables/:table/samples": {{may: editor, only: upTo(editor), bySender: true}},

		"GET /":                       {{may: stranger, shows: "search"}},
		"GET /tables":                 {{may: stranger}},
		"GET /tables/:table":          {{may: reader, shows: "ownermark"}},
		"GET /new-table":              {{may: stranger, query: "team=$team", shows: "adminmark"}},
		"POST /new-table":             {{may: owner, body: "name=new&team=$team&retention_days=1"}},
		"POST /tables/:table/delete":  {{may: owner, body: "confirm=$table"}},
		"POST /tables/:table/upload":  {{may: editor, body: uploadForm("a.log", "a line"), contentType: uploadType}, {may: owner, body: uploadForm("a.log", "a line", "retention_days", "0"), contentType: uploadType}},
		"POST /tables/:table/samples": {{may: editor, only: upTo(editor), bySender: true}},
		"POST /samples":               {{may: stranger, only: upTo(sender)}},
	}
}

func lifecycleProbes() map[string][]probe {
	// A confirmation is good only for whoever saw its preview.
	butAdmin := upTo(owner)
	return map[string][]probe{
		"GET /api/v1/tables/:table/generations": {{may: viewer}},
		"GET /tables/:table/schema":             {{may: viewer, shows: "viewermark"}},
		"POST /tables/:table/schema":            {{may: owner, body: "order_by=domain"}, {may: owner, body: "order_by=domain&confirmed=1"}},
		"GET /tables/:table/retention":          {{may: owner, shows: "ownermark_reason"}},
		"POST /tables/:table/retention":         {{may: owner, body: "retention_days=7"}, {may: owner, body: "retention_days=x", refused: true}},

		"POST /api/v1/tables/:table/erasure-preview":  {{may: owner, body: `{"query":"payment"}`}},
		"POST /tables/:table/erasure-preview":         {{may: owner, body: "query=payment"}},
		"POST /api/v1/tables/:table/erasures":         {{may: owner, only: butAdmin, body: `{"query":"payment","confirmation":"$confirmation"}`}},
		"POST /tables/:table/erasures":                {{may: owner, only: butAdmin, body: "query=payment&confirmation=$confirmation"}},
		"GET /api/v1/tables/:table/erasures":          {{may: owner}},
		"GET /api/v1/tables/:table/erasures/:erasure": {{may: owner}, {may: owner, path: api + "/tables/$myTable/erasures/$erasure"}},

		"GET /api/v1/dropped-tables":                   {{may: stranger}},
		"GET /dropped-tables":                          {{may: stranger}},
		"POST /api/v1/dropped-tables/:dropped/restore": {{may: owner, body: "{}"}},
		"POST /dropped-tables/:dropped/restore":        {{may: owner}},
		"DELETE /api/v1/dropped-tables/:dropped":       {{may: owner}},
		"POST /dropped-tables/:dropped/purge":          {{may: owner}},
	}
}

func costProbes() map[string][]probe {
	return map[string][]probe{
		"GET /api/v1/tables/:table/usage":           {{may: viewer, shows: "viewermark"}},
		"GET /tables/:table/usage":                  {{may: viewer, shows: "viewermark"}},
		"GET /api/v1/tables/:table/limits":          {{may: viewer}},
		"PUT /api/v1/tables/:table/limits":          {{may: owner, body: "{}"}},
		"POST /api/v1/tables/:table/limits/preview": {{may: owner, body: `{"size_cap":1}`, shows: "lines"}},
		"POST /tables/:table/usage/quota":           {{may: owner, body: "domain=open&quota=1+GB"}, {may: owner, body: "quota=x", refused: true}},
		"POST /tables/:table/usage/cap":             {{may: owner, body: "size_cap=1+GB"}},
		"GET /api/v1/teams/:team/usage":             {{may: viewer}},
		"GET /teams/:team/usage":                    {{may: viewer}},
		"PUT /api/v1/teams/:team/quota":             {{may: admin, body: `{"daily_bytes":"1 GB"}`}},
		"POST /teams/:team/usage/quota":             {{may: admin, body: "daily_bytes=1+GB"}},
		"GET /api/v1/quota-warnings":                {{may: stranger}},
	}
}

func savedProbes() map[string][]probe {
	return map[string][]probe{
		"GET /api/v1/saved-searches": {{may: stranger}},
		"POST /api/v1/saved-searches": {
			{may: reader, body: `{"name":"mine","tables":["$table"]}`}, {may: viewer, body: `{"name":"mine","team":"$team","tables":["*"]}`},
		},
		"PATCH /api/v1/saved-searches/:search":  {{may: editor, body: `{"name":"mine"}`}, {may: admin, path: api + "/saved-searches/$privateSearch", body: `{"name":"mine"}`}},
		"DELETE /api/v1/saved-searches/:search": {{may: editor}, {may: admin, path: api + "/saved-searches/$privateSearch"}},
		"GET /saved-searches":                   {{may: stranger}, {may: viewer, query: "id=$search"}, {may: admin, query: "id=$privateSearch"}},
		"POST /saved-searches":                  {{may: editor, body: "id=$search&name=mine&team=$team"}, {may: reader, body: "name=mine&search=table%3D$table"}},
		"POST /saved-searches/:search/delete":   {{may: editor}},
	}
}

func sharingProbes() map[string][]probe {
	return map[string][]probe{
		"GET /api/v1/tables/:table/grants":             {{may: owner, shows: "ownermark_filter"}},
		"PUT /api/v1/tables/:table/grants/:grantee":    {{may: owner, body: `{"filter":"a"}`}, {may: owner, path: api + "/tables/$table/grants/guests", body: `{}`}},
		"DELETE /api/v1/tables/:table/grants/:grantee": {{may: owner}, {may: owner, path: api + "/tables/$myTable/grants/$grantee"}},
		"GET /tables/:table/sharing":                   {{may: owner, shows: "ownermark_filter"}, {may: owner, query: "edit=guests"}},
		"POST /tables/:table/sharing":                  {{may: owner, body: "grantee=elsewhere"}, {may: owner, body: "grantee=guests&edit=guests"}},
		"POST /tables/:table/grants/:grantee/remove":   {{may: owner}},

		"GET /api/v1/tables/:table/handover":    {{may: owner}},
		"PUT /api/v1/tables/:table/handover":    {{may: owner, body: `{"team":"elsewhere"}`}},
		"POST /tables/:table/handover":          {{may: owner, body: "team=elsewhere"}},
		"DELETE /api/v1/tables/:table/handover": {{may: owner}},
		"POST /tables/:table/handover/withdraw": {{may: owner}},
		"GET /api/v1/handovers":                 {{may: stranger}},
		"POST /api/v1/handovers/:table/accept":  {{may: owner, path: api + "/handovers/$offered/accept"}, {may: admin}},
		"POST /api/v1/handovers/:table/decline": {{may: owner, path: api + "/handovers/$offered/decline"}},
		"POST /handovers/:table/accept":         {{may: owner, path: "/handovers/$offered/accept"}, {may: admin}},
		"POST /handovers/:table/decline":        {{may: owner, path: "/handovers/$offered/decline"}},
	}
}

func oversightProbes() map[string][]probe {
	const file = emptiedFile
	ofTeam := []probe{{may: owner, query: "limit=1000", shows: "ownermark"}, {may: owner, query: "target=$farUser&action=member", shows: "^200"}}
	ofAll := []probe{{may: admin, query: "limit=1000", shows: "adminmark"}, {may: admin, query: "team=$team", shows: "^200"}}
	return map[string][]probe{
		"GET /api/v1/audit": ofAll, "GET /api/v1/audit/export": ofAll, "GET /audit": ofAll,
		"GET /api/v1/teams/:team/audit": ofTeam, "GET /api/v1/teams/:team/audit/export": ofTeam, "GET /teams/:team/audit": ofTeam,

		"GET /api/v1/teams/:team/as-code": {{may: owner, shows: "ownermark_filter"}},
		"GET /teams/:team/as-code":        {{may: owner, shows: "ownermark_filter"}},
		"POST /api/v1/as-code/plan": {
			{may: owner, body: file, shows: "ownermark_filter"},
			{may: stranger, body: "{team: $myTeam, tables: [{name: $farTable}]}", refused: true, shows: "taken", reveals: nameIsTaken},
		},
		"POST /api/v1/as-code/apply": {{may: owner, query: "plan=$plan", body: file}},
		"POST /teams/:team/as-code":  {{may: owner, body: "plan=$plan&text=" + file}, {may: owner, path: "/teams/$myTeam/as-code", body: "text=" + file}},
	}
}
