package kibana

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/models"
)

// links reads a panel of links into Markdown, in which those to dashboards are as Kibana's own Markdown has them.
func (c *conversion) links(o object) []chart {
	all := o.attributes.Get("links").Array()
	slices.SortStableFunc(all, func(a, b gjson.Result) int { return cmp.Compare(a.Get("order").Int(), b.Get("order").Int()) })
	var items []string
	for _, link := range all {
		address, title := link.Get("destination").Str, ""
		if link.Get("type").Str != "externalLink" {
			id := cmp.Or(o.references.named(link.Get("destinationRefName").Str).id, address)
			dashboard, _ := c.find("dashboard", id)
			address, title = "#/dashboard/"+id, dashboard.attributes.Get("title").Str
		}
		label := regexp.MustCompile(`[[:punct:]]`).ReplaceAllString(line(cmp.Or(link.Get("label").Str, title, address)), `\$0`)
		items = append(items, fmt.Sprintf("[%s](%s)", label, strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "\n", "", "<", "%3C").Replace(address)))
	}
	if o.attributes.Get("layout").Str == "horizontal" || len(items) == 0 {
		return markdown(strings.Join(items, " · "))
	}
	return markdown("- " + strings.Join(items, "\n- "))
}

// dashboardLink finds a Markdown link to one of Kibana's dashboards: its text, and the dashboard's id.
func dashboardLink() *regexp.Regexp {
	return regexp.MustCompile(`\[((?:\\.|\[[^][]*]|[^][\\])*)]\(\s*(?:/[^\s()#]*)?#/(?:dashboard|view)/([^\s()?]*)(?:\([^()]*\)|[^()])*\)`)
}

// relink points links at the boards that their dashboards have become. A link to any other is left as its text.
func relink(panels []models.Panel, address func(id string) string) {
	link := dashboardLink()
	for i := range panels {
		panels[i].Markdown = link.ReplaceAllStringFunc(panels[i].Markdown, func(whole string) string {
			parts := link.FindStringSubmatch(whole)
			if to := address(parts[2]); to != "" {
				return "[" + parts[1] + "](" + to + ")"
			}
			return parts[1]
		})
	}
}

func (c *conversion) noteLinks(text string) {
	for _, parts := range dashboardLink().FindAllStringSubmatch(text, -1) {
		if _, found := c.find("dashboard", parts[2]); !found {
			c.Note("Links to dashboards that are not in the file are plain text.")
		} else if strings.Contains(parts[0], "?_") {
			c.Note("Links to dashboards carry no filters.")
		}
	}
}
