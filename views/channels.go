package views

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/logbay/logbay/alerting/channels"
	"github.com/logbay/logbay/alerting/notify"
	"github.com/logbay/logbay/models"
)

// ChannelsURL is the address of a team's list of channels.
func ChannelsURL(team string) string { return TeamURL(team) + "/channels" }

// ChannelURL is the address of a channel's page.
func ChannelURL(team, name string) string { return ChannelsURL(team) + "/" + url.PathEscape(name) }

// newChannelURL lies outside the channels, where any name may be a channel's.
func newChannelURL(team string) string { return TeamURL(team) + "/new-channel" }

// Channels is what the pages about a team's channels show.
type Channels struct {
	Team  string
	Role  models.Role
	All   []channels.Channel
	Types []notify.Type
	// Channel is the one that the page is about. A new one has only its Type.
	Channel channels.Channel
	Form    Form
	// Trial is the outcome of a test that was just sent.
	Trial *channels.Delivery

	Log     []channels.Delivery
	Request channels.LogRequest
	// Older is set if the log goes on.
	Older bool
}

func (v Channels) mayEdit() bool { return v.Role.Above(models.Viewer) }

func (v Channels) page(title string) Page {
	page := Page{Title: title, Section: TeamsSection, Styles: []string{"css/channels.css"}}
	if v.Trial != nil {
		page.Address = v.address()
	}
	return page
}

func (v Channels) address() string {
	if v.Channel.ID != 0 {
		return ChannelURL(v.Team, v.Channel.Name)
	}
	return ChannelsURL(v.Team)
}

func (v Channels) logURL(state string, before int64) string {
	query := url.Values{}
	if state != "" {
		query.Set("state", state)
	}
	if before != 0 {
		query.Set("before", strconv.FormatInt(before, 10))
	}
	return strings.TrimSuffix(v.address()+"?"+query.Encode(), "?") + "#deliveries"
}

func (v Channels) kind() notify.Type { return channelType(v.Channel.Type) }

func channelType(name string) notify.Type {
	kind, _ := notify.TypeNamed(name) // the use cases have checked it
	return kind
}

func (v Channels) typed(name, stored string) string {
	return v.Form.valueOf(input{Name: name, Value: stored})
}

func (v Channels) inputs() []string {
	return slices.Concat([]string{"name", "fallback"}, v.kind().Needs, v.kind().Takes)
}

// secretInput describes the address or the secret, in the words of the service's own settings.
func (v Channels) secretInput(name string) input {
	in := map[string]input{
		"slack url":        {Label: "Webhook URL", Hint: "From Incoming Webhooks, in the settings of your Slack app."},
		"teams url":        {Label: "Workflow URL", Hint: "From a workflow that posts to a channel when a webhook request is received."},
		"pagerduty secret": {Label: "Integration key", Hint: "From the service's Events API v2 integration."},
		"pagerduty url":    {Label: "Events URL", Hint: "Only for another region, such as https://events.eu.pagerduty.com/v2/enqueue."},
		"webhook url":      {Label: "URL", Hint: "Gets a POST with the body of an Alertmanager webhook, version 4."},
		"webhook secret":   {Label: "Signing secret", Hint: "Signs each request as Standard Webhooks does. Make one with: echo whsec_$(openssl rand -base64 32)"},
		"alertmanager url": {Label: "URL", Hint: "Such as https://alertmanager.example.com. A user and password may be part of it."},
		"dingtalk secret":  {Label: "Signing secret", Hint: "If the bot asks for signatures. It starts with SEC."},
		"feishu secret":    {Label: "Signing secret", Hint: "If the bot asks for signatures."},
	}[v.Channel.Type+" "+name]
	if in.Label == "" {
		in = input{Label: "Webhook URL", Hint: "From the settings of the group's bot."}
	}
	if in.Name, in.Type = name, "url"; name == "secret" {
		in.Type, in.Autocomplete = "password", "new-password"
	}
	if !v.needs(name) {
		in.Label += " (optional)"
	}
	if in.Required = v.needs(name) && !v.isStored(name); v.isStored(name) {
		in.Placeholder = keptPlaceholder
	}
	return in
}

const keptPlaceholder = "Stored. Leave empty to keep it."

func (v Channels) needs(setting string) bool { return slices.Contains(v.kind().Needs, setting) }

func (v Channels) isStored(setting string) bool {
	return setting == "url" && v.Channel.HasURL || setting == "secret" && v.Channel.HasSecret || setting == "headers" && len(v.Channel.HeaderNames) > 0
}

func deliveryTime(at time.Time) string { return at.UTC().Format(time.DateTime) }

func deliveryCounts(d channels.Delivery) string {
	if d.RuleID == 0 {
		return ""
	}
	return strings.TrimSuffix(notify.Tally(d.Firing, d.Resolved)+": "+d.Groups, ": ")
}
