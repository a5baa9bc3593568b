package views

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/audit"
)

// AuditSection is the whole audit log, for administrators.
const AuditSection Section = "Audit"

// Audit is a search of the audit log. Its Form holds the parameters of the address.
type Audit struct {
	audit.Overview
	audit.Page
	Request audit.Request
	Form    Form
}

func (a Audit) page() Page {
	if a.Team == "" {
		return Page{Title: "Audit log", Section: AuditSection, Styles: []string{"css/audit.css"}}
	}
	return Page{Title: "Audit log of " + a.Team, Section: TeamsSection, Styles: []string{"css/audit.css"}}
}

func (a Audit) path() string { return auditURL(a.Team) }

func auditURL(team string) string {
	if team == "" {
		return "/audit"
	}
	return TeamURL(team) + "/audit"
}

// parameters are those of the first page of this search, with one set to value.
func (a Audit) parameters(name, value string) url.Values {
	values := url.Values{}
	maps.Copy(values, a.Form.Values)
	values.Del("cursor")
	values.Set(name, value)
	maps.DeleteFunc(values, func(_ string, texts []string) bool { return strings.Join(texts, "") == "" })
	return values
}

func (a Audit) with(name, value string) string {
	return strings.TrimSuffix(a.path()+"?"+a.parameters(name, value).Encode(), "?")
}

func (a Audit) inTeam(team string) string {
	return auditURL(team) + "?" + a.parameters("cursor", "").Encode()
}

func (a Audit) exportURL() string {
	values := a.parameters("tz", a.Request.Zone)
	values.Set("bom", "true")
	return "/api/v1" + a.path() + "/export?" + values.Encode()
}

func (a Audit) narrowed() bool {
	r := a.Request
	return r.Text+r.Actor+r.Action+r.Target+r.From+r.To != ""
}

// actionChoices has each action, the one that was asked for, and each noun that has several.
func (a Audit) actionChoices() []string {
	choices, verbs := slices.Clone(a.Actions), map[string]int{}
	for _, action := range a.Actions {
		noun, _, _ := strings.Cut(action, ".")
		if verbs[noun]++; verbs[noun] == 2 {
			choices = append(choices, noun)
		}
	}
	if a.Request.Action != "" {
		choices = append(choices, a.Request.Action)
	}
	slices.Sort(choices)
	return slices.Compact(choices)
}

func actionLabel(choice string) string {
	if strings.Contains(choice, ".") {
		return choice
	}
	return choice + " (any)"
}

func (a Audit) footnote() string {
	kept := "for ever"
	if a.KeptDays > 0 {
		kept = "for " + countOf(a.KeptDays, "day")
	}
	return "Times are in " + strings.ReplaceAll(cmp.Or(a.Request.Zone, "UTC"), "_", " ") + ". Entries are kept " + kept + "."
}
