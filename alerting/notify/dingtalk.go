package notify

import (
	"net/url"
	"strconv"
	"time"
)

const dingTalkBytes = 18_000

// dingTalk's pace stays under 20 messages in any minute, past which a bot is blocked for ten.
func dingTalk() Type {
	return Type{
		Name: "dingtalk", Title: "DingTalk", Needs: []string{"url"}, Takes: []string{"secret", "keyword"},
		Parallel: 1, Burst: 4, Pace: 4 * time.Second, send: sendDingTalk,
	}
}

func sendDingTalk(a *attempt) error {
	const busy, tooFast, throttled = -1, 130101, 410100
	if secret := a.target.Secret; secret != "" {
		address, err := url.Parse(a.target.URL)
		if err != nil {
			return err
		}
		now, query := strconv.FormatInt(time.Now().UnixMilli(), 10), address.Query()
		query.Set("timestamp", now)
		query.Set("sign", sign(secret, now+"\n"+secret))
		address.RawQuery = query.Encode()
		// In the target, because a signature opens the bot for an hour and must be redacted too.
		a.target.URL = address.String()
	}
	return a.postToBot(a.target.URL, fit(a.Message, chatAlerts, func(d digest) (object, bool) {
		body := object{"msgtype": "text", "text": object{"content": a.withKeyword(d)}}
		return body, len(encode(body)) <= dingTalkBytes
	}), busy, tooFast, throttled)
}
