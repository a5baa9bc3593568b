package e2e_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// plantAlerts makes rules that fire, and then leaves them at rest.
func (w *world) plantAlerts(t *testing.T) {
	const rule = `"window":"1d","lateness":"1d","every":"1s","threshold":0`
	w.keep("$alert", viewer, w.must(owner, "POST", "/alerts", `{"name":"viewermark_rule","table":"$table","query":"$field=$value","by":["host"],`+rule+`}`)["id"])
	w.keep("$farAlert", admin, w.must(admin, "POST", "/alerts", `{"name":"adminmark_rule","table":"$farTable","by":["note"],`+rule+`}`)["id"])
	for _, id := range []string{"$alert", "$farAlert"} {
		require.Eventually(t, func() bool { return w.must(admin, "GET", "/alerts/"+id, "")["state"] == "firing" }, time.Minute, 20*time.Millisecond)
		w.must(admin, "PATCH", "/alerts/"+id, `{"every":"1d"}`)
	}
	w.must(admin, "POST", "/alerts/$alert/acknowledge", "")
	author := w.callers[admin].addMember("viewermark_author@example.com", w.names["$team"].text, "editor")
	w.keep("$leftoverAlert", viewer, author.must("POST", "/alerts", `{"name":"viewermark_leftover","table":"`+w.names["$table"].text+`","threshold":1,"paused":true}`)["id"])
	w.must(owner, "DELETE", "/teams/$team/members/"+author.email, "")
	const silence = `"duration":"1d","matchers":[{"label":"host","value":"none"}]`
	w.keep("$silence", viewer, w.must(owner, "POST", "/silences", `{"team":"$team","comment":"viewermark_silence",`+silence+`}`)["id"])
	w.must(admin, "POST", "/silences", `{"team":"$farTeam","comment":"adminmark_silence",`+silence+`}`)
}

func alertProbes() map[string][]probe {
	return map[string][]probe{
		"GET /api/v1/alerts":        {{may: stranger, shows: "viewermark_rule"}, {may: viewer, query: "team=$team"}},
		"GET /api/v1/alerts/active": {{may: stranger, shows: "viewermark_host"}, {may: stranger, query: "rule=$farAlert"}},
		"POST /api/v1/alerts": {
			{may: editor, body: `{"name":"new","team":"$team","table":"$table","threshold":1,"every":"1d","channels":["$channel"]}`},
			{may: editor, body: `{"name":"new","team":"$team","table":"$farTable","threshold":1}`, refused: true, shows: "has no table"},
			{may: editor, body: `{"name":"new","team":"$team","table":"$table","threshold":1,"channels":["$farChannel"]}`, refused: true, shows: "has no channel"},
		},
		"POST /api/v1/alerts/backtest": {
			{may: viewer, body: `{"team":"$team","table":"$table","by":["host"],"threshold":0}`},
			{may: reader, only: upTo(reader), body: `{"team":"guests","table":"$table","by":["note","$field"],"threshold":0,"window":"1d","lateness":"1d","every":"1s"}`, shows: "readermark_note"},
		},
		"GET /api/v1/alerts/:alert":                {{may: viewer}},
		"PATCH /api/v1/alerts/:alert":              {{may: editor, body: `{"threshold":1}`}},
		"DELETE /api/v1/alerts/:alert":             {{may: editor}},
		"GET /api/v1/alerts/:alert/backtest":       {{may: viewer}},
		"GET /api/v1/alerts/:alert/history":        {{may: viewer, shows: "viewermark_host"}},
		"POST /api/v1/alerts/:alert/acknowledge":   {{may: viewer}},
		"DELETE /api/v1/alerts/:alert/acknowledge": {{may: viewer}},
		"GET /api/v1/silences":                     {{may: stranger, shows: "viewermark_silence"}},
		"POST /api/v1/silences":                    {{may: viewer, body: `{"team":"$team","duration":"1h","matchers":[{"label":"host","value":"a"}]}`}},
		"DELETE /api/v1/silences/:silence":         {{may: viewer}},
	}
}
