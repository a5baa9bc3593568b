package notify

import (
	"bytes"
	"strings"
	"time"
)

const teamsBytes = 20_000

func teams() Type {
	return Type{Name: "teams", Title: "Microsoft Teams", Needs: []string{"url"}, Parallel: 1, Burst: 3, Pace: time.Second, send: sendTeams}
}

func sendTeams(a *attempt) error {
	answer, err := a.post(a.target.URL, fit(a.Message, chatAlerts, teamsBody))
	// The older connectors report a failure inside a 200.
	if _, code, failed := bytes.Cut(answer, []byte("returned HTTP error ")); err == nil && failed {
		passing := bytes.HasPrefix(code, []byte("429")) || bytes.HasPrefix(code, []byte("5"))
		return &Failure{Reason: "Teams did not take the message.", Answer: a.target.redact(string(answer)), Permanent: !passing}
	}
	return err
}

// teamsBody uses text runs, which have no Markdown. What is left to disarm is mention tags and date functions.
func teamsBody(d digest) (body object, fits bool) {
	escape := strings.NewReplacer("<", "＜", "{{", "{ { ").Replace
	var blocks []object
	line := func(spacing string, runs ...object) {
		if len(runs) > 0 {
			blocks = append(blocks, object{"type": "RichTextBlock", "spacing": spacing, "inlines": runs})
		}
	}
	text := func(spacing, text string, style object) {
		if style["type"], style["text"] = "TextRun", escape(text); text != "" {
			line(spacing, style)
		}
	}
	links := func(spacing string, links []link) {
		var runs []object
		for _, each := range links {
			runs = append(runs, object{"type": "TextRun", "text": each.label, "color": "accent", "selectAction": object{"type": "Action.OpenUrl", "url": each.url}},
				object{"type": "TextRun", "text": " · "})
		}
		line(spacing, runs[:max(0, len(runs)-1)]...)
	}
	color := "good"
	if d.firing {
		color = "attention"
	}
	text("none", d.title, object{"weight": "bolder", "size": "medium", "color": color})
	text("small", d.note, object{})
	for _, each := range d.entries {
		text("medium", each.headline, object{"weight": "bolder"})
		for _, sample := range each.samples {
			text("none", sample, object{"fontType": "monospace", "size": "small"})
		}
		links("small", each.links)
	}
	text("medium", d.more, object{})
	links("medium", d.links)
	body = object{"type": "message", "attachments": []object{{
		"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": nil,
		"content": object{
			"type": "AdaptiveCard", "version": "1.2", "$schema": "http://adaptivecards.io/schemas/adaptive-card.json",
			"msteams": object{"width": "Full"}, "body": blocks,
		},
	}}}
	return body, len(encode(body)) <= teamsBytes
}
