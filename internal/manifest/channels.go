package manifest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/logbay/logbay/alerting/channels"
)

// Channel is somewhere that alerts go. URL, Secret and Headers are never written, and stay as they are if a file leaves them out.
type Channel struct {
	Name     string             `yaml:"name"`
	Type     string             `yaml:"type"`
	URL      *string            `yaml:"url,omitempty"`
	Secret   *string            `yaml:"secret,omitempty"`
	Headers  *map[string]string `yaml:"headers,omitempty"`
	Template string             `yaml:"template,omitempty"`
	To       []string           `yaml:"to,omitempty,flow"`
	Keyword  string             `yaml:"keyword,omitempty"`
	Fallback string             `yaml:"fallback,omitempty"`
}

// channelIn is the one with that name in any letter case, or nil.
func channelIn(all []Channel, name string) *Channel {
	if at := slices.IndexFunc(all, func(each Channel) bool { return channels.SameName(each.Name, name) }); at >= 0 {
		return &all[at]
	}
	return nil
}

func readChannels(ctx context.Context, o owner, file *File) error {
	stored, err := o.Channels.List(ctx, o.who, o.team)
	for _, each := range stored {
		file.Channels = append(file.Channels, Channel{
			Name: each.Name, Type: each.Type, Template: each.Template, To: each.To, Keyword: each.Keyword, Fallback: each.Fallback,
		})
	}
	return err
}

func planChannels(ctx context.Context, p *planner) error {
	for i, channel := range p.wanted.Channels {
		path := item("channels", i)
		if channelIn(p.wanted.Channels[:i], channel.Name) != nil {
			p.refuse(join(path, "name"), "The file already has a channel with this name.")
		} else if err := p.blame(path, planChannel(ctx, p, path, channel)); err != nil {
			return err
		}
	}
	// Last, as a channel may fall back on one that comes later in the file.
	for i, channel := range p.wanted.Channels {
		planFallback(p, join(item("channels", i), "fallback"), channel)
	}
	return nil
}

func planChannel(ctx context.Context, p *planner, path string, channel Channel) error {
	var sources []string
	mistakes := len(p.mistakes)
	channel = channel.withSecrets(func(key, name string) string {
		if p.variables[name] == "" {
			p.refuse(join(path, key), "The variable %s is not set. Set it for logbay apply, or leave the key out to keep what is stored.", name)
		}
		sources = append(sources, fmt.Sprintf("%s from $%s", key, name))
		return p.variables[name]
	})
	if len(p.mistakes) > mistakes {
		return nil
	}
	req := channels.Request{
		Name: &channel.Name, Type: &channel.Type, URL: channel.URL, Secret: channel.Secret, Headers: channel.Headers,
		Template: &channel.Template, To: &channel.To, Keyword: &channel.Keyword,
	}
	changed, err := p.Channels.Preview(ctx, p.who, p.team, req)
	if err != nil || len(changed) == 0 {
		return err
	}
	change := Change{Verb: Create, Kind: "channel", Name: channel.Name, Details: append([]string{"type: " + channel.Type}, sources...)}
	present := channelIn(p.present.Channels, channel.Name)
	if present != nil {
		change.Verb, change.Details[0] = Update, "changes: "+strings.Join(changed, ", ")
	}
	change.apply = func(ctx context.Context) (_ []string, err error) {
		if present == nil {
			_, err = p.Channels.Create(ctx, p.who, p.team, req)
		} else {
			_, err = p.Channels.Update(ctx, p.who, p.team, present.Name, req)
		}
		return nil, err
	}
	p.add(change)
	return nil
}

// willHaveChannel reports whether the team has a channel once the file is applied.
func (p *planner) willHaveChannel(name string) bool {
	return channelIn(p.wanted.Channels, name) != nil || channelIn(p.present.Channels, name) != nil && !p.prunesChannels()
}

// prunesChannels spares them from a file that is only about tables, since their secrets cannot be got back.
func (p *planner) prunesChannels() bool { return p.prune && p.has("channels") }

func planFallback(p *planner, path string, channel Channel) {
	var was string
	if present := channelIn(p.present.Channels, channel.Name); present != nil {
		was = present.Fallback
	}
	if channel.Fallback != "" && (!p.willHaveChannel(channel.Fallback) || channels.SameName(channel.Fallback, channel.Name)) {
		p.refuse(path, "The fallback must be another of the team's channels.")
	} else if !channels.SameName(was, channel.Fallback) {
		p.add(Change{
			Verb: Update, Kind: "channel", Name: channel.Name, Details: []string{fmt.Sprintf("fallback: %q → %q", was, channel.Fallback)},
			apply: func(ctx context.Context) ([]string, error) {
				_, err := p.Channels.Update(ctx, p.who, p.team, channel.Name, channels.Request{Fallback: &channel.Fallback})
				return nil, err
			},
		})
	}
}

// planUnlistedChannels comes after all that may use a channel.
func planUnlistedChannels(_ context.Context, p *planner) error {
	for _, channel := range p.present.Channels {
		if !p.willHaveChannel(channel.Name) {
			p.add(Change{
				Verb: Delete, Kind: "channel", Name: channel.Name, Details: []string{"with its secrets and its delivery log"},
				apply: func(ctx context.Context) ([]string, error) {
					return nil, p.Channels.Delete(ctx, p.who, p.team, channel.Name)
				},
			})
		} else if p.has("channels") && channelIn(p.wanted.Channels, channel.Name) == nil {
			p.notes = append(p.notes, fmt.Sprintf("Channel %s is not in the file, and stays as it is. Pruning would delete it.", channel.Name))
		}
	}
	return nil
}
