package views

import (
	"strings"

	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/models"
)

// tab leads to one of the pages of a table or a team.
type tab struct{ label, href string }

// tabsUnder links base, and below it a page named after each other label.
func tabsUnder(base, first string, others ...string) []tab {
	tabs := []tab{{first, base}}
	for _, label := range others {
		tabs = append(tabs, tab{label, base + "/" + strings.ReplaceAll(strings.ToLower(label), " ", "-")})
	}
	return tabs
}

func tableTabs(table tables.Table) []tab {
	switch {
	case table.Name == models.QueryLogTable:
		return nil
	case mayManage(table):
		return tabsUnder(TableURL(table.Name), "Overview", "Flow", "Kafka", "Schema", "Advisor", "Pipeline", "Retention", "Sharing", "Usage")
	case table.Role != "":
		return tabsUnder(TableURL(table.Name), "Overview", "Flow", "Kafka", "Schema", "Pipeline", "Usage")
	}
	return nil
}

func teamTabs(team string, role models.Role) []tab {
	if role == models.Owner {
		return tabsUnder(TeamURL(team), "Members", "Channels", "Lookups", "Kibana", "Usage", "As code", "Audit")
	}
	if role == models.Editor {
		return tabsUnder(TeamURL(team), "Members", "Channels", "Lookups", "Kibana", "Usage")
	}
	return tabsUnder(TeamURL(team), "Members", "Channels", "Lookups", "Usage")
}
