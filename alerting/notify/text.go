package notify

import (
	"fmt"
	"strings"
	"unicode"
)

// oneLine makes text a single line of at most limit bytes, with nothing in it that steers a terminal or reorders what follows.
func oneLine(text string, limit int) string {
	return clip(strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, text)), limit)
}

// clip cuts between characters.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len("…")], "") + "…"
}

// Count says how many of the alerts fire, and how many have resolved.
func (m Message) Count() (firing, resolved int) {
	for _, alert := range m.Alerts {
		if alert.Firing() {
			firing++
		}
	}
	return firing, len(m.Alerts) - firing
}

// Groups names the first few groups.
func (m Message) Groups() string {
	var names []string
	for _, alert := range m.Alerts {
		if alert.Group != "" {
			names = append(names, oneLine(alert.Group, 100))
		}
	}
	if len(names) > 3 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:3], "; "), len(names)-3)
	}
	return strings.Join(names, "; ")
}

// WithoutSamples returns a copy in which only the first keep alerts have sample lines.
func (m Message) WithoutSamples(keep int) Message {
	m.Alerts = append([]Alert{}, m.Alerts...)
	for i := keep; i < len(m.Alerts); i++ {
		m.Alerts[i].Samples = nil
	}
	return m
}

func status(firing bool) string {
	if firing {
		return "firing"
	}
	return "resolved"
}

// annotations are what may change while an alert fires.
func (m Message) annotations(alert Alert) map[string]string {
	annotations := map[string]string{"value": alert.Value}
	for name, text := range map[string]string{
		"summary": alert.Summary, "group": alert.Group, "samples": strings.Join(alert.Samples, "\n"), "note": m.Note,
		"lines_url": alert.LinesURL, "silence_url": alert.SilenceURL, "rule_url": m.Rule.URL, "runbook_url": m.Rule.Runbook,
	} {
		if text != "" {
			annotations[name] = text
		}
	}
	return annotations
}
