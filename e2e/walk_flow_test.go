package e2e_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"
)

func (w *world) plantRejectedLine() {
	const lines = `{"time":"2001-01-01","msg":"editormark_rejected"}` + "\n" + `{"domain":"$domain"}`
	w.must(owner, "POST", "/tables/$table/ingest", lines)
	w.keep("$rejected", editor, w.must(owner, "GET", "/tables/$table/rejected", "")["lines"].([]any)[0].(map[string]any)["id"])
}

func flowProbes() map[string][]probe {
	const mine = "/tables/$myTable/rejected"
	return map[string][]probe{
		"GET /api/v1/tables/:table/flow":             {{may: viewer}},
		"GET /api/v1/tables/:table/rejected":         {{may: editor, shows: "editormark"}},
		"POST /api/v1/tables/:table/rejected/replay": {{may: editor, body: `{}`, shows: `"rejected":1`}},
		"POST /api/v1/tables/:table/rejected/discard": {
			{may: editor, body: `{}`}, {may: stranger, path: api + mine + "/discard", body: `{"ids":[$rejected]}`},
		},
		"GET /tables/:table/flow":              {{may: viewer}},
		"GET /tables/:table/rejected":          {{may: editor, shows: "editormark"}},
		"POST /tables/:table/rejected/replay":  {{may: editor, body: "id=$rejected", shows: "editormark"}},
		"POST /tables/:table/rejected/discard": {{may: editor, body: "id=$rejected"}},
	}
}

func (w *world) plantKafka(t *testing.T) {
	cluster, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.EnableSASL(), kfake.Superuser("PLAIN", "adminmark_user", "nevermark"))
	require.NoError(t, err)
	t.Cleanup(cluster.Close)
	w.names["$address"] = name{cluster.ListenAddrs()[0], signedOut}
	w.names["$broker"], w.names["$usedBroker"] = name{"adminmark_broker", admin}, name{"viewermark_broker", viewer}
	const account = `"addresses":["$address"],"sasl":"plain","username":"adminmark_user","password":"nevermark"`
	w.must(admin, "PUT", "/brokers/$broker", `{`+account+`}`)
	w.must(admin, "PUT", "/brokers/$usedBroker", `{`+account+`,"teams":{"$team":["viewermark*"],"$farTeam":["adminmark*"]}}`)
	w.keep("$topic", viewer, w.must(owner, "POST", "/tables/$table/topics", `{"broker":"$usedBroker","topic":"viewermark_topic"}`)["id"])
}

func kafkaProbes() map[string][]probe {
	return map[string][]probe{
		"GET /api/v1/brokers":                {{may: admin}},
		"PUT /api/v1/brokers/:broker":        {{may: admin, body: `{"addresses":["$address"]}`}},
		"DELETE /api/v1/brokers/:broker":     {{may: admin}},
		"POST /api/v1/brokers/:broker/check": {{may: admin, shows: `"ok":true`}},
		"GET /api/v1/tables/:table/topics":   {{may: viewer}},
		"POST /api/v1/tables/:table/topics": {
			{may: owner, body: `{"broker":"$usedBroker","topic":"viewermark_more"}`},
			{may: owner, body: `{"broker":"$broker","topic":"any"}`, refused: true, shows: "may use no broker"},
			{may: owner, path: api + "/tables/$myTable/topics", body: `{"broker":"$usedBroker","topic":"viewermark_more"}`},
		},
		"PATCH /api/v1/tables/:table/topics/:topic":  {{may: owner, body: `{"paused":true}`}},
		"DELETE /api/v1/tables/:table/topics/:topic": {{may: owner}, {may: owner, path: api + "/tables/$myTable/topics/$topic"}},
		"GET /brokers":                            {{may: admin}, {may: admin, query: "edit=$broker"}},
		"POST /brokers":                           {{may: admin, body: "name=new&addresses=$address&sasl=plain&username=adminmark_user&password=nevermark"}},
		"POST /brokers/:broker/check":             {{may: admin}},
		"POST /brokers/:broker/delete":            {{may: admin}},
		"GET /tables/:table/kafka":                {{may: viewer}},
		"POST /tables/:table/kafka":               {{may: owner, body: "broker=$usedBroker&topic=viewermark_more"}},
		"POST /tables/:table/kafka/:topic/pause":  {{may: owner, body: "paused=true"}},
		"POST /tables/:table/kafka/:topic/detach": {{may: owner}},
	}
}
