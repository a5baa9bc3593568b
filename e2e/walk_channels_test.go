package e2e_test

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

// plantChannels aims at a receiver of the test's own. Nobody may be shown the address or the secrets.
func (w *world) plantChannels(t *testing.T) {
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(receiver.Close)
	w.names["$receiver"] = name{text: receiver.URL + "/nevermark_path"}
	w.names["$channel"], w.names["$farChannel"] = name{"viewermark_channel", viewer}, name{"adminmark_channel", admin}
	const settings = `"type":"webhook","url":"$receiver","secret":"nevermark_secret","headers":{"X-Key":"nevermark_header"}`
	w.must(owner, "POST", "/teams/$team/channels", `{"name":"$channel",`+settings+`}`)
	w.must(owner, "POST", "/teams/$team/channels", `{"name":"viewermark_spare",`+settings+`}`)
	w.must(admin, "POST", "/teams/$farTeam/channels", `{"name":"$farChannel",`+settings+`}`)
	w.must(owner, "POST", "/teams/$team/channels/$channel/test", "")
	w.must(admin, "POST", "/teams/$farTeam/channels/$farChannel/test", "")
}

func channelProbes() map[string][]probe {
	const spare = "/teams/$team/channels/viewermark_spare"
	return map[string][]probe{
		"GET /api/v1/teams/:team/channels": {{may: viewer, shows: "viewermark_spare"}},
		"POST /api/v1/teams/:team/channels": {
			{may: editor, body: `{"name":"new","type":"webhook","url":"$receiver","fallback":"$channel"}`},
			{may: editor, body: `{"name":"new","type":"webhook","url":"$receiver","fallback":"$farChannel"}`, refused: true, shows: "to fall back on"},
		},
		"GET /api/v1/teams/:team/channels/:channel":       {{may: viewer, shows: "X-Key"}},
		"PATCH /api/v1/teams/:team/channels/:channel":     {{may: editor, body: `{"secret":"another"}`}},
		"DELETE /api/v1/teams/:team/channels/:channel":    {{may: editor, path: api + spare}},
		"POST /api/v1/teams/:team/channels/:channel/test": {{may: editor}},
		"GET /teams/:team/channels":                       {{may: viewer, shows: "viewermark_spare"}},
		"GET /teams/:team/new-channel":                    {{may: editor, query: "type=slack", shows: "viewermark_spare"}},
		"POST /teams/:team/new-channel":                   {{may: editor, query: "type=slack", body: "name=new&url=$receiver"}},
		"GET /teams/:team/channels/:channel":              {{may: viewer, shows: "X-Key"}},
		"POST /teams/:team/channels/:channel":             {{may: editor, body: "name=renamed&remove=headers"}},
		"POST /teams/:team/channels/:channel/test":        {{may: editor}},
		"POST /teams/:team/channels/:channel/delete":      {{may: editor, path: spare + "/delete"}},
		"GET /api/v1/teams/:team/deliveries": {
			{may: viewer, shows: "viewermark_channel"},
			{may: viewer, query: "channel=$farChannel", refused: true, shows: "has no channel"},
		},
	}
}
