package notify

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/fault"
)

const (
	maxURLBytes    = 2048
	maxSecretBytes = 512
)

// Target is where a Message goes, and how.
type Target struct {
	Type string
	// Name is the channel's, which a webhook's body calls the receiver.
	Name string
	Secrets
	Template string
	To       []string
	// Keyword is added to each message, for a bot that takes none without it.
	Keyword string
}

// Secrets are the settings that no page, answer, error or log may show.
type Secrets struct {
	URL     string            `json:"url,omitempty"`
	Secret  string            `json:"secret,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
}

// Type is a kind of channel.
type Type struct {
	Name, Title string
	// Needs and Takes are the settings that it must have and may have, by their names in the API.
	Needs, Takes []string
	// Parallel is how many messages, each of another rule, may be on their way to one channel.
	Parallel int
	// Burst messages may go at once, and then one in each Pace. With no Pace there is no limit.
	Burst int
	Pace  time.Duration
	// Forgets is set for a receiver that resolves an alert unless it is told again that it fires.
	Forgets bool
	// OpensIncidents is set where a test must be resolved, or it would go on paging.
	OpensIncidents bool

	check func(*Sender, Target) error
	send  func(*attempt) error
}

// Types lists the kinds of channel.
func Types() []Type {
	return []Type{slack(), teams(), pagerDuty(), email(), webhook(), alertmanager(), dingTalk(), feishu(), weCom()}
}

// TypeNamed finds one of Types.
func TypeNamed(name string) (Type, error) {
	var names []string
	for _, each := range Types() {
		if each.Name == name {
			return each, nil
		}
		names = append(names, each.Name)
	}
	return Type{}, fault.InField("type", "Give the channel one of these types: %s.", strings.Join(names, ", "))
}

// Has reports whether the type has a use for a setting.
func (t Type) Has(setting string) bool {
	return slices.Contains(t.Needs, setting) || slices.Contains(t.Takes, setting)
}

// Check says what is wrong with a Target's settings, and quotes no secret. It connects to nothing.
func (s *Sender) Check(target Target) error {
	kind, err := TypeNamed(target.Type)
	if err != nil {
		return err
	}
	for _, setting := range []struct {
		name string
		size int
	}{
		{"url", len(target.URL)}, {"secret", len(target.Secret)}, {"headers", len(target.Headers)},
		{"template", len(target.Template)}, {"to", len(target.To)}, {"keyword", len(target.Keyword)},
	} {
		if setting.size == 0 && slices.Contains(kind.Needs, setting.name) {
			return fault.InField(setting.name, "A channel of type %s needs %q.", kind.Name, setting.name)
		}
		if setting.size > 0 && !kind.Has(setting.name) {
			return fault.InField(setting.name, "A channel of type %s has no use for %q. Leave it out.", kind.Name, setting.name)
		}
	}
	switch {
	case target.URL != "" && !IsWebAddress(target.URL):
		return fault.InField("url", "Give an address that starts with https:// or http://, has no spaces, and is at most %d bytes long.", maxURLBytes)
	case len(target.Secret) > maxSecretBytes:
		return fault.InField("secret", "A secret can be %d bytes long at most.", maxSecretBytes)
	case target.Keyword != oneLine(target.Keyword, 100):
		return fault.InField("keyword", "The keyword must be one line of up to 100 bytes.")
	}
	if err := checkHeaders(target.Headers); err != nil || kind.check == nil {
		return err
	}
	return kind.check(s, target)
}

// IsWebAddress reports whether a request can be sent to text.
func IsWebAddress(text string) bool {
	address, err := url.Parse(text)
	return err == nil && address.Hostname() != "" && (address.Scheme == "http" || address.Scheme == "https") &&
		len(text) <= maxURLBytes && !strings.Contains(text, " ")
}
