package views

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/saved"
	"github.com/logbay/logbay/internal/search"
)

// SavedSearchesURL is the address of the list of saved searches, and of their form.
const SavedSearchesURL = "/saved-searches"

// SaveForm saves a search, or changes one that has been saved.
type SaveForm struct {
	// Form's search, if it has one, holds the parameters to save.
	Form
	// Existing is zero for a new search.
	Existing saved.Search
	Teams    []access.TeamRole
}

func (f SaveForm) title() string {
	switch {
	case f.Existing.ID == 0:
		return "Save this search"
	case f.Values.Get("search") != "":
		return "Update the saved search"
	}
	return "Rename or share the search"
}

func (f SaveForm) team() string {
	if f.Values.Has("team") {
		return f.Values.Get("team")
	}
	return f.Existing.Team
}

// subject is the search as it will be once the form has been sent.
func (f SaveForm) subject() saved.Search {
	parameters, _ := url.ParseQuery(f.Values.Get("search")) // sending the form reports a mistake
	if len(parameters) == 0 {
		return f.Existing
	}
	subject := saved.Search{Tables: parameters["table"]}
	subject.Query, subject.From, subject.To = parameters.Get("q"), parameters.Get("from"), parameters.Get("to")
	subject.Domains, subject.View = parameters["domain"], parameters.Get("view")
	return subject
}

// SavedSearchURL opens a saved search. Only the path's escaped table comes from it, so it stays on this site.
func SavedSearchURL(item saved.Search) string {
	parameters := saved.Parameters(item.SearchDefinition)
	parameters.Set(saved.OpenedParameter, savedID(item))
	var page Search
	if len(item.Tables) == 1 && item.Tables[0] != search.AllTables {
		page.Request.Table = item.Tables[0]
	} else {
		parameters["table"] = item.Tables
	}
	return page.address(parameters)
}

func savedID(item saved.Search) string { return strconv.FormatInt(item.ID, 10) }

// saveURL is the form that saves this view, over the search with that id if there is one.
func (s Search) saveURL(id string) string {
	parameters := s.parameters()
	if !s.several() {
		parameters.Set("table", s.Request.Table)
	}
	form := url.Values{"search": {parameters.Encode()}}
	setPresent(form, map[string]string{"id": id})
	return SavedSearchesURL + "?" + form.Encode()
}

// cameFrom reports whether the view began as that saved search.
func (s Search) cameFrom(item saved.Search) bool {
	return s.Options.Get(saved.OpenedParameter) == savedID(item)
}

// savedGroups cuts a list, which is sorted by team, into the user's own and each team's.
func savedGroups(list []saved.Search) (groups [][]saved.Search) {
	for len(list) > 0 {
		end := slices.IndexFunc(list, func(item saved.Search) bool { return item.Team != list[0].Team })
		if end < 0 {
			end = len(list)
		}
		groups, list = append(groups, list[:end]), list[end:]
	}
	return groups
}

func savedOwner(item saved.Search) string {
	if item.Team == "" {
		return "Only you"
	}
	return "Team " + item.Team
}

// savedScope is all but the query, in a few words.
func savedScope(item saved.Search) string {
	tables := strings.Join(item.Tables, ", ")
	if tables == search.AllTables {
		tables = "all tables"
	}
	parts := slices.DeleteFunc([]string{tables, strings.Join(item.Domains, ", "), savedRange(item), item.View}, func(part string) bool { return part == "" })
	return shortName(strings.Join(parts, " · "))
}

func savedRange(item saved.Search) string {
	page := Search{Zone: time.UTC, Now: time.Now()}
	page.Request.From, page.Request.To = item.From, item.To
	from, fromErr := time.Parse(time.RFC3339, item.From)
	to, toErr := time.Parse(time.RFC3339, item.To)
	switch last, isRecent := page.recent(); {
	case item.View == tailView:
		return ""
	case isRecent:
		return last.label()
	case fromErr == nil && toErr == nil:
		return page.formatRange(from, to) + " UTC"
	case item.From == "":
		return "The hour before " + item.To
	}
	return item.From + " – " + page.to()
}
