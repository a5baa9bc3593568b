package notify

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// disarm is for the group bots of DingTalk, Feishu and WeCom, which have no escapes. Signs that start markup or a mention get their wide forms.
func disarm(text string) string {
	return strings.NewReplacer("<", "＜", "@", "＠", "](", "]（", "*", "＊", "`", "｀", "~~", "～～", "#", "＃").Replace(text)
}

// postToBot reads the outcome from the body, since bots answer 200 to what they refuse. The passing codes are worth another try.
func (a *attempt) postToBot(address string, body object, passing ...int) error {
	answer, err := a.post(address, body)
	var outcome struct {
		Errcode, Code, StatusCode *int
		Errmsg, Msg               string
	}
	_ = json.Unmarshal(answer, &outcome) // anything else has no code
	switch code := cmp.Or(outcome.Errcode, outcome.Code, outcome.StatusCode); {
	case code != nil && *code != 0 && (err == nil || slices.Contains(passing, *code)):
		return &Failure{
			Reason: fmt.Sprintf("The bot refused the message with code %d.", *code), Permanent: !slices.Contains(passing, *code),
			Answer: a.target.redact(cmp.Or(outcome.Errmsg, outcome.Msg)),
		}
	case code == nil && err == nil:
		return &Failure{Reason: "The answer is not that of a bot. Check the channel's address."}
	}
	return err
}

func sign(key, message string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(message))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

// withKeyword leaves the keyword as it is, or the bot would not find it.
func (a *attempt) withKeyword(d digest) string {
	return strings.TrimSpace(d.text(disarm, plainLinks) + "\n" + a.target.Keyword)
}
