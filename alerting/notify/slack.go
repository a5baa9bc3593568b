package notify

import (
	"strings"
	"time"
)

const (
	slackBlocks    = 50
	slackTextChars = 3000
	// slackBytes keeps a message to a length that people read.
	slackBytes = 12_000
)

func slack() Type {
	return Type{Name: "slack", Title: "Slack", Needs: []string{"url"}, Parallel: 1, Burst: 3, Pace: time.Second, send: sendSlack}
}

type object = map[string]any

func sendSlack(a *attempt) error {
	_, err := a.post(a.target.URL, fit(a.Message, chatAlerts, slackBody))
	return err
}

// slackBody puts users' text where there is no markup: in plain text, or in a code block that it cannot close.
// Verbatim keeps Slack from finding mentions such as @here.
func slackBody(d digest) (body object, fits bool) {
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "`", "'").Replace
	var blocks []object
	fits = true
	add := func(text string, form object) {
		if form["text"] = text; text != "" {
			blocks, fits = append(blocks, object{"type": "section", "text": form}), fits && len(text) <= slackTextChars
		}
	}
	plain := func(text string) { add(escape(text), object{"type": "plain_text", "emoji": false}) }
	marked := func(text string) { add(text, object{"type": "mrkdwn", "verbatim": true}) }
	links := func(links []link) string {
		return joinLinks(links, " · ", func(each link) string { return "<" + escape(each.url) + "|" + each.label + ">" })
	}
	sign := "✅ "
	if d.firing {
		sign = "🔴 "
	}
	plain(sign + d.title)
	plain(d.note)
	for _, each := range d.entries {
		plain(each.headline)
		if len(each.samples) > 0 {
			marked("```\n" + escape(strings.Join(each.samples, "\n")) + "\n```")
		}
		marked(links(each.links))
	}
	marked(strings.TrimSpace(d.more + "\n" + links(d.links)))
	body = object{"text": escape(d.title), "mrkdwn": false, "unfurl_links": false, "unfurl_media": false, "blocks": blocks}
	return body, fits && len(blocks) <= slackBlocks && len(encode(body)) <= slackBytes
}
