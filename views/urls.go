package views

import "net/url"

// TableURL is the address of a table's page. Its other pages lie below it.
func TableURL(table string) string { return "/tables/" + url.PathEscape(table) }

// SearchURL is the address of a table's search page.
func SearchURL(table string) string { return TableURL(table) + "/search" }
