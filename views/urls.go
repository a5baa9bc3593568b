package views

import "net/url"

// TableURL is the address of a table's page. Its other pages lie below it.
func TableURL(table string) string { return "/tables/" + url.PathEscape(table) }

// SearchURL is the address of a table's search page or, with no table, of the one for several.
func SearchURL(table string) string { return readURL(table, "search") }

func readURL(table, call string) string {
	if table == "" {
		return "/" + call
	}
	return TableURL(table) + "/" + call
}

// TeamURL is the address of a team's page.
func TeamURL(team string) string { return "/teams/" + url.PathEscape(team) }

// newTableURL lies outside /tables, where any name may be a table's.
const newTableURL = "/new-table"
