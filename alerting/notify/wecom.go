package notify

import "time"

const weComBytes = 4096

func weCom() Type {
	return Type{Name: "wecom", Title: "WeCom", Needs: []string{"url"}, Parallel: 1, Burst: 4, Pace: 4 * time.Second, send: sendWeCom}
}

func sendWeCom(a *attempt) error {
	const busy, tooFast = -1, 45009
	return a.postToBot(a.target.URL, fit(a.Message, chatAlerts, func(d digest) (object, bool) {
		text := d.text(disarm, func(links []link) string {
			return joinLinks(links, " · ", func(each link) string { return "[" + each.label + "](" + each.url + ")" })
		})
		return object{"msgtype": "markdown", "markdown": object{"content": text}}, len(text) <= weComBytes
	}), busy, tooFast)
}
