package notify

import (
	"strconv"
	"time"
)

const feishuBytes = 18_000

func feishu() Type {
	return Type{
		Name: "feishu", Title: "Feishu or Lark", Needs: []string{"url"}, Takes: []string{"secret", "keyword"},
		Parallel: 1, Burst: 3, Pace: 700 * time.Millisecond, send: sendFeishu,
	}
}

func sendFeishu(a *attempt) error {
	const throttled = 11232
	body := fit(a.Message, chatAlerts, func(d digest) (object, bool) {
		body := object{"msg_type": "text", "content": object{"text": a.withKeyword(d)}}
		return body, len(encode(body)) <= feishuBytes
	})
	if a.target.Secret != "" {
		now := strconv.FormatInt(time.Now().Unix(), 10)
		body["timestamp"], body["sign"] = now, sign(now+"\n"+a.target.Secret, "")
	}
	return a.postToBot(a.target.URL, body, throttled)
}
