package e2e_test

func alertPageProbes() map[string][]probe {
	const rule, silence = "name=new&table=$table&threshold=1&every=1d", "length=1h&label=alertname&op=%3D~&value=.*"
	return map[string][]probe{
		"GET /alerts":       {{may: stranger, shows: "viewermark_host"}},
		"GET /alerts/rules": {{may: stranger, shows: "viewermark_rule"}},
		"GET /alerts/new":   {{may: stranger, query: "table=$table"}, {may: stranger, query: "team=$farTeam&table=$farTable"}},
		"POST /alerts/new": {
			{may: editor, body: rule + "&team=$team&channels=$channel"},
			{may: viewer, query: "fragment=true", body: rule + "&team=$team&preview=true"},
		},
		"GET /alerts/:alert":              {{may: viewer, shows: "viewermark_host"}, {may: viewer, query: "part=chart&fragment=true", shows: "rule-chart"}},
		"GET /alerts/:alert/edit":         {{may: viewer}},
		"POST /alerts/:alert/edit":        {{may: editor, body: rule}},
		"POST /alerts/:alert/pause":       {{may: editor}},
		"POST /alerts/:alert/delete":      {{may: editor}},
		"POST /alerts/:alert/acknowledge": {{may: viewer, query: "undo=true"}},
		"POST /alerts/:alert/silence":     {{may: viewer}},
		"GET /silences":                   {{may: stranger, shows: "viewermark_silence"}},
		"GET /silences/new":               {{may: viewer, query: "alert=$alert", shows: "viewermark_host"}, {may: stranger, query: silence + "&team=$team", shows: "viewermark_host"}},
		"POST /silences/new":              {{may: viewer, body: silence + "&team=$team"}},
		"POST /silences/:silence/end":     {{may: viewer}},
		"POST /api/v1/silences/preview":   {{may: viewer, body: `{"team":"$team","matchers":[{"label":"host","op":"!=","value":"a"}]}`}},

		"GET /api/v1/teams/:team/leftover-rules":        {{may: owner, shows: "viewermark_leftover"}},
		"POST /api/v1/alerts/:alert/adopt":              {{may: owner, path: api + "/alerts/$leftoverAlert/adopt"}},
		"POST /teams/:team/leftover-rules/:alert/adopt": {{may: owner, path: "/teams/$myTeam/leftover-rules/$leftoverAlert/adopt"}},
	}
}
