package notify_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

const botSecret = "SEC0123456789"

// chat stands in for a service. It refuses what the service's documents say it refuses, and else returns the text that people would see.
type chat struct {
	kind, secret string
	read         func(c call) (shown string, status int, answer string)
}

func chats() []chat {
	return []chat{{"slack", "", readSlack}, {"teams", "", readTeams}, {"dingtalk", botSecret, readDingTalk}, {"feishu", botSecret, readFeishu}, {"wecom", "", readWeCom}}
}

func (c chat) answer(w http.ResponseWriter, got call) {
	_, status, answer := c.read(got)
	answering(status, answer)(w, got)
}

func readSlack(c call) (shown string, status int, answer string) {
	var body struct {
		Text   string
		Blocks []struct {
			Type string
			Text struct {
				Type, Text string
				Verbatim   bool
			}
		}
	}
	if json.Unmarshal(c.body, &body) != nil || body.Text == "" {
		return "", http.StatusBadRequest, "no_text"
	}
	for _, block := range body.Blocks {
		if length := utf8.RuneCountInString(block.Text.Text); len(body.Blocks) > 50 || length == 0 || length > 3000 {
			return "", http.StatusBadRequest, "invalid_blocks"
		}
		text := block.Text.Text
		if block.Text.Type == "plain_text" || block.Text.Verbatim && strings.HasPrefix(text, "```") && strings.Count(text, "`") == 6 {
			// These signs mean nothing here.
			text = strings.NewReplacer("@", "", "*", "", "`", "", "](", "", "{{", "").Replace(text)
		}
		shown += strings.ReplaceAll(text, "&amp;", "&") + "\n"
	}
	return shown, http.StatusOK, "ok"
}

func readTeams(c call) (shown string, status int, answer string) {
	var body struct {
		Type        string
		Attachments []struct {
			ContentType string
			Content     struct {
				Type, Version string
				Body          []struct {
					Type    string
					Inlines []struct {
						Type, Text   string
						SelectAction struct{ URL string }
					}
				}
			}
		}
	}
	if len(c.body) > 28_000 {
		return "", http.StatusRequestEntityTooLarge, ""
	}
	if json.Unmarshal(c.body, &body) != nil || body.Type != "message" || len(body.Attachments) != 1 ||
		body.Attachments[0].ContentType != "application/vnd.microsoft.card.adaptive" || body.Attachments[0].Content.Type != "AdaptiveCard" {
		return "", http.StatusBadRequest, ""
	}
	for _, block := range body.Attachments[0].Content.Body {
		for _, run := range block.Inlines {
			if block.Type != "RichTextBlock" || run.Type != "TextRun" || run.Text == "" {
				return "", http.StatusBadRequest, ""
			}
			// A text run has no Markdown.
			shown += strings.NewReplacer("@", "", "*", "", "`", "", "](", "").Replace(run.Text) + " " + run.SelectAction.URL + "\n"
		}
	}
	return shown, http.StatusAccepted, ""
}

func errcode(code int) string { return fmt.Sprintf(`{"errcode":%d,"errmsg":"said the bot"}`, code) }

func readDingTalk(c call) (shown string, status int, answer string) {
	var body struct {
		Msgtype string
		Text    struct{ Content string }
	}
	stamp := c.URL.Query().Get("timestamp")
	millis, _ := strconv.ParseInt(stamp, 10, 64)
	switch {
	case c.URL.Query().Get("key") == "":
		return "", http.StatusOK, errcode(300001)
	case c.URL.Query().Get("sign") != mac(botSecret, stamp+"\n"+botSecret) || time.Since(time.UnixMilli(millis)).Abs() > time.Hour:
		return "", http.StatusOK, errcode(310000)
	case len(c.body) > 20_000:
		return "", http.StatusOK, errcode(460101)
	case json.Unmarshal(c.body, &body) != nil || body.Msgtype != "text":
		return "", http.StatusOK, errcode(40035)
	}
	return body.Text.Content, http.StatusOK, errcode(0)
}

func readFeishu(c call) (shown string, status int, answer string) {
	var body struct {
		Type            string `json:"msg_type"`
		Timestamp, Sign string
		Content         struct{ Text string }
	}
	if json.Unmarshal(c.body, &body) != nil || body.Type != "text" || len(c.body) > 20_000 {
		return "", http.StatusBadRequest, `{"code":9499,"msg":"Bad Request"}`
	}
	seconds, _ := strconv.ParseInt(body.Timestamp, 10, 64)
	if body.Sign != mac(body.Timestamp+"\n"+botSecret, "") || time.Since(time.Unix(seconds, 0)).Abs() > time.Hour {
		return "", http.StatusOK, `{"code":19021,"msg":"sign match fail"}`
	}
	return body.Content.Text, http.StatusOK, `{"code":0,"msg":"success"}`
}

func readWeCom(c call) (shown string, status int, answer string) {
	var body struct {
		Msgtype  string
		Markdown struct{ Content string }
	}
	if json.Unmarshal(c.body, &body) != nil || body.Msgtype != "markdown" || len(body.Markdown.Content) > 4096 {
		return "", http.StatusOK, errcode(40058)
	}
	return body.Markdown.Content, http.StatusOK, errcode(0)
}
