package notify

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
)

const (
	chatAlerts    = 15
	digestSamples = 3
)

// digest is as much of a Message as people are shown. Each text is one line, and is yet to be escaped.
type digest struct {
	title, note string
	firing      bool
	entries     []entry
	// more counts the alerts that are left out.
	more  string
	links []link
}

type entry struct {
	headline string
	samples  []string
	links    []link
}

type link struct{ label, url string }

// room says how much goes into a digest.
type room struct {
	alerts, samples int
	// links is 2 for all, 1 for only the rule's, and 0 for none.
	links int
}

// fit returns the fullest body that render accepts.
func fit[Body any](m Message, alerts int, render func(digest) (body Body, fits bool)) (body Body) {
	m.Alerts = slices.Clone(m.Alerts)
	slices.SortStableFunc(m.Alerts, func(a, b Alert) int { return strings.Compare(status(a.Firing()), status(b.Firing())) })
	full := m.digest(min(alerts, len(m.Alerts)))
	try := func(room room) (fits bool) {
		body, fits = render(full.within(room, m.Alerts))
		return fits
	}
	shown := sort.Search(len(full.entries), func(i int) bool { return !try(room{i + 1, digestSamples, 2}) })
	for _, each := range []room{{max(1, shown), digestSamples, 2}, {1, 1, 2}, {1, 0, 2}, {1, 1, 1}, {1, 0, 1}, {1, 0, 0}, {}} {
		if try(each) {
			break
		}
	}
	return body
}

func (m Message) digest(shown int) digest {
	firing, resolved := m.Count()
	d := digest{firing: firing > 0, note: oneLine(m.Note, 500), links: m.Rule.links()}
	d.title = fmt.Sprintf("%s: %s", strings.ToUpper(status(d.firing)), oneLine(m.Rule.Name, 200))
	if len(m.Alerts) > 1 {
		d.title += ", " + Tally(firing, resolved)
	}
	d.title += fmt.Sprintf(" (%s, %s)", oneLine(m.Rule.Severity, 20), oneLine(m.Rule.Team, 100))
	for _, alert := range m.Alerts[:shown] {
		each := entry{headline: alert.headline(), links: alert.links()}
		if alert.Firing() {
			for _, sample := range alert.Samples[:min(digestSamples, len(alert.Samples))] {
				each.samples = append(each.samples, cmp.Or(oneLine(sample, 300), "(an empty line)"))
			}
		}
		d.entries = append(d.entries, each)
	}
	return d
}

// within cuts the digest of all down to room.
func (d digest) within(room room, all []Alert) digest {
	d.entries = slices.Clone(d.entries[:min(room.alerts, len(d.entries))])
	for i, each := range d.entries {
		if d.entries[i].samples = each.samples[:min(room.samples, len(each.samples))]; room.links < 2 {
			d.entries[i].links = nil
		}
	}
	if rest := (Message{Alerts: all[len(d.entries):]}); len(rest.Alerts) > 0 {
		d.more = fmt.Sprintf("And %d more: %s.", len(rest.Alerts), Tally(rest.Count()))
	}
	if room.links == 0 {
		d.links = nil
	}
	return d
}

// Tally is such as "2 firing and 1 resolved".
func Tally(firing, resolved int) string {
	switch {
	case resolved == 0:
		return fmt.Sprintf("%d firing", firing)
	case firing == 0:
		return fmt.Sprintf("%d resolved", resolved)
	}
	return fmt.Sprintf("%d firing and %d resolved", firing, resolved)
}

// headline starts with our own word, so log text is never at the start of a line, where it could be a heading or a quote.
func (a Alert) headline() string {
	word := "Resolved"
	if a.Firing() {
		word = "Firing"
	}
	return strings.TrimSpace(word+" "+oneLine(a.Group, 300)) + ": " + oneLine(cmp.Or(a.Summary, a.Value), 500)
}

func (a Alert) links() []link {
	if !a.Firing() {
		return linksOf(link{"Lines", a.LinesURL})
	}
	return linksOf(link{"Lines", a.LinesURL}, link{"Silence", a.SilenceURL})
}

func (r Rule) links() []link { return linksOf(link{"Rule", r.URL}, link{"Runbook", r.Runbook}) }

// linksOf keeps the web addresses, with whatever could end a link in some markup percent-encoded.
func linksOf(candidates ...link) (links []link) {
	const hexDigits = "0123456789ABCDEF"
	for _, each := range candidates {
		if !strings.HasPrefix(each.url, "https://") && !strings.HasPrefix(each.url, "http://") {
			continue
		}
		var safe strings.Builder
		for _, b := range []byte(each.url) {
			if b <= ' ' || b > '~' || strings.IndexByte("<>|()\"`*\\{}", b) >= 0 {
				safe.Write([]byte{'%', hexDigits[b>>4], hexDigits[b&15]})
			} else {
				safe.WriteByte(b)
			}
		}
		links = append(links, link{each.label, safe.String()})
	}
	return links
}

// text is the digest as lines, for a service that takes one string.
func (d digest) text(escape func(string) string, write func([]link) string) string {
	paragraph := func(lines ...string) string {
		return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
	}
	parts := []string{paragraph(escape(d.title), escape(d.note))}
	for _, each := range d.entries {
		lines := []string{escape(each.headline)}
		for _, sample := range each.samples {
			lines = append(lines, "> "+escape(sample))
		}
		parts = append(parts, paragraph(append(lines, write(each.links))...))
	}
	return strings.TrimSpace(strings.Join(append(parts, paragraph(d.more, write(d.links))), "\n\n"))
}

func joinLinks(links []link, separator string, write func(link) string) string {
	written := make([]string, len(links))
	for i, each := range links {
		written[i] = write(each)
	}
	return strings.Join(written, separator)
}

func plainLinks(links []link) string {
	return joinLinks(links, "\n", func(each link) string { return each.label + ": " + each.url })
}
