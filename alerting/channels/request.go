package channels

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/logbay/logbay/alerting/notify"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const maxNameLength = 100

// Request makes or changes a channel. What is nil stays as it is, and what is empty is removed.
type Request struct {
	Name     *string            `json:"name"`
	Type     *string            `json:"type"`
	URL      *string            `json:"url"`
	Secret   *string            `json:"secret"`
	Headers  *map[string]string `json:"headers"`
	Template *string            `json:"template"`
	To       *[]string          `json:"to"`
	Keyword  *string            `json:"keyword"`
	Fallback *string            `json:"fallback"`
}

// SameName reports whether two names mean one channel. As in the records, only ASCII letters have a case.
func SameName(a, b string) bool {
	fold := func(r rune) rune {
		if r > unicode.MaxASCII {
			return r
		}
		return unicode.ToLower(r)
	}
	return strings.Map(fold, strings.TrimSpace(a)) == strings.Map(fold, strings.TrimSpace(b))
}

func valueOf[T any](given *T) (value T) {
	take(&value, given)
	return value
}

func take[T any](into, given *T) {
	if given != nil {
		*into = *given
	}
}

// apply puts all of req but its fallback into record, and names the settings that this changes.
func (s *Service) apply(req Request, record *models.Channel) (changed []string, err error) {
	before, err := s.open(*record)
	// After a change of --secret, the secrets that are given take the place of all.
	if err != nil && req.URL == nil && req.Secret == nil {
		return nil, err
	}
	after := before
	take(&after.Name, req.Name)
	take(&after.Type, req.Type)
	take(&after.URL, req.URL)
	take(&after.Secret, req.Secret)
	take(&after.Headers, req.Headers)
	take(&after.Template, req.Template)
	take(&after.To, req.To)
	take(&after.Keyword, req.Keyword)
	for _, pasted := range []*string{&after.Name, &after.URL, &after.Secret, &after.Keyword} {
		*pasted = strings.TrimSpace(*pasted)
	}
	if err := checkChange(req, before, after); err != nil {
		return nil, err
	}
	if err := s.sender.Check(after); err != nil {
		return nil, err
	}
	if changed = differences(before, after); len(changed) == 0 {
		return nil, nil
	}
	plain, err := json.Marshal(after.Secrets)
	record.Name, record.Type, record.Sealed = after.Name, after.Type, s.cfg.Box.Seal(string(plain))
	record.Settings = models.ChannelSettings{
		Template: after.Template, To: after.To, Keyword: after.Keyword,
		HasURL: after.URL != "", HasSecret: after.Secret != "", HeaderNames: slices.Sorted(maps.Keys(after.Headers)),
	}
	return changed, err
}

func checkChange(req Request, before, after notify.Target) error {
	name := after.Name
	if strings.Trim(name, ".") == "" || utf8.RuneCountInString(name) > maxNameLength || !utf8.ValidString(name) ||
		strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) || r == '/' || r == '%' }) {
		return fault.InField("name", "Give the channel a name: one line of up to %d characters, without / or %%.", maxNameLength)
	}
	if before.Type != "" && before.Type != after.Type {
		return fault.InField("type", "The channel %q is of type %s, and a type cannot change. Make a new channel.", before.Name, before.Type)
	}
	// Otherwise an editor could read a stored secret, by having it sent to a server of their own.
	if origin(before.URL) != origin(after.URL) {
		if req.Headers == nil && len(before.Headers) > 0 {
			return fault.InField("headers", "The address is on another host now, so give the headers again, or remove them.")
		}
		if req.Secret == nil && before.Secret != "" && before.Type != "webhook" {
			return fault.InField("secret", "The address is on another host now, so give the secret again.")
		}
	}
	return nil
}

func origin(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	return parsed.Scheme + "://" + parsed.Host
}

func differences(before, after notify.Target) (changed []string) {
	for setting, same := range map[string]bool{
		"name": before.Name == after.Name, "url": before.URL == after.URL, "secret": before.Secret == after.Secret,
		"headers": maps.Equal(before.Headers, after.Headers), "template": before.Template == after.Template,
		"to": slices.Equal(before.To, after.To), "keyword": before.Keyword == after.Keyword,
	} {
		if !same {
			changed = append(changed, setting)
		}
	}
	slices.Sort(changed)
	return changed
}

// open returns a channel's settings, with its secrets unless it fails.
func (s *Service) open(record models.Channel) (notify.Target, error) {
	target := notify.Target{Type: record.Type, Name: record.Name, Template: record.Settings.Template, To: record.Settings.To, Keyword: record.Settings.Keyword}
	if !record.Settings.HasURL && !record.Settings.HasSecret {
		return target, nil
	}
	plain, err := s.cfg.Box.Open(record.Sealed)
	if err == nil {
		err = json.Unmarshal([]byte(plain), &target.Secrets)
	}
	return target, err
}
