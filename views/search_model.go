package views

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/tables"
)

// Search is all that the search page shows.
type Search struct {
	// Request is what the page's address says. Its Zone is set only if the address names one.
	Request search.Request
	// Options are the address's other parameters, which say how the lines are shown. They pass from one search to the next.
	Options url.Values
	// Path is set where another page shares the time picker. Its links then lead there.
	Path string
	// Zone is the one in which times are shown.
	Zone *time.Location
	Now  time.Time

	// OnSearchPage is false where another page lists lines, so that its columns have no menus.
	OnSearchPage bool

	// Result is empty if there is a Problem.
	Result  search.Result
	Problem *fault.Error
	// Counting is set while the Result has its rows, but not yet its total and histogram.
	Counting *Counting
	// SearchFields are where a word with no field is highlighted. None means the default ones.
	SearchFields []string
	// Span is looked up only when there are no rows.
	Span search.Span

	// Rerun is the text as it was typed, if the Request's query is that text made into a phrase.
	Rerun string
	// Part is set where a browser without JavaScript has asked for the one named PartName.
	Part     templ.Component
	PartName string

	// Tables are those that the viewer may read. They are needed for a whole page, and when nothing was found.
	Tables []tables.Table
	// Domains is nil until somebody asks for the list, since counting it would hold up the rows.
	Domains []search.ValueCount
}

// Counting is what the page's script needs to fetch the rest of a search.Early.
type Counting struct {
	Ticket string
	Short  bool
}

// CountPart is the part of the page that has that rest.
const CountPart = "count"

// MostDomains is the length at which the domain picker's list ends.
const MostDomains = 500

// URL is the address that reproduces the view.
func (s Search) URL() string { return s.address(s.parameters()) }

func (s Search) address(parameters url.Values) string {
	// Colons are legal here, and times are easier to read with them.
	query := strings.ReplaceAll(parameters.Encode(), "%3A", ":")
	return strings.TrimSuffix(cmp.Or(s.Path, SearchURL(s.Request.Table))+"?"+query, "?")
}

func (s Search) parameters() url.Values {
	request := s.Request
	parameters := url.Values{"domain": request.Domains}
	maps.Copy(parameters, s.Options)
	if request.Table == "" {
		parameters["table"] = request.Tables
	}
	setPresent(parameters, map[string]string{
		"q": request.Query, "from": request.From, "to": request.To,
		"tz": request.Zone, "order": request.Order, "cursor": request.Cursor,
		"arrived_from": request.ArrivedFrom, "arrived_to": request.ArrivedTo, "lateness": request.Lateness, "view_as": request.As,
	})
	if request.Limit != 0 {
		parameters.Set("limit", strconv.Itoa(request.Limit))
	}
	return parameters
}

func setPresent(parameters url.Values, values map[string]string) {
	for name, value := range values {
		if value != "" {
			parameters.Set(name, value)
		}
	}
}

// with is the address of this view's first page, with pairs of names and values changed. An empty value removes one.
func (s Search) with(pairs ...string) string {
	parameters := s.parameters()
	parameters.Del("cursor")
	for i := 0; i < len(pairs); i += 2 {
		if parameters.Del(pairs[i]); pairs[i+1] != "" {
			parameters.Set(pairs[i], pairs[i+1])
		}
	}
	return s.address(parameters)
}

// withAll is with, for a parameter that is repeated.
func (s Search) withAll(name string, values []string) string {
	parameters := s.parameters()
	parameters.Del("cursor")
	parameters[name] = values
	return s.address(parameters)
}

// ranQuery is the query that found the lines.
func (s Search) ranQuery() string { return s.Request.Query }

func (s Search) between(from, to time.Time) string {
	return s.with("from", TimeParameter(from), "to", TimeParameter(to))
}

// TimeParameter writes a time for an address, where it must mean the same to readers in every zone.
func TimeParameter(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }

// nextPageURL pins the range, or "the last hour" would move on between one page and the next.
func (s Search) nextPageURL() string {
	return s.with("from", TimeParameter(s.Result.From), "to", TimeParameter(s.Result.To), "cursor", *s.Result.NextCursor)
}

func (s Search) oldestFirst() bool { return s.Request.Order == "asc" }

func (s Search) title() string {
	if s.Request.Query == "" {
		return s.tablesLabel()
	}
	query, _ := cutText(s.Request.Query, 80)
	return visible(query) + " · " + s.tablesLabel()
}

func (s Search) page() Page {
	page := Page{
		Title: s.title(), Section: SearchSection, Wide: true, Table: s.table(),
		Styles: searchStyles(), Scripts: []string{"js/search/main.js"},
	}
	if s.several() { // for noDropZone
		page.Styles, page.Scripts = append(page.Styles, "css/upload.css"), append(page.Scripts, "js/upload.js")
	}
	return page
}

// typedQuery is the query for a one-line input, which would drop a line break and so join two words.
func (s Search) typedQuery() string {
	return strings.NewReplacer("\r", " ", "\n", " ").Replace(s.Request.Query)
}

// mistakePosition is the 1-based character of a syntax error, or 0.
func (s Search) mistakePosition() int {
	if s.Problem == nil {
		return 0
	}
	return s.Problem.Position
}

// mistake is the query around its syntax error.
func (s Search) mistake() (before, at, after string) {
	const reach = 60
	query := []rune(s.typedQuery() + " ") // the space is marked if something is missing at the end
	i := min(s.mistakePosition(), len(query)) - 1
	before, after = string(query[max(i-reach, 0):i]), string(query[i+1:min(i+1+reach, len(query))])
	if i > reach {
		before = "…" + before
	}
	return visible(before), visible(string(query[i])), visible(after)
}

// coversSpan reports whether the range that was searched holds all of the table's lines.
func (s Search) coversSpan() bool {
	return !s.Result.From.After(s.Span.Oldest) && s.Result.To.After(s.Span.Newest)
}

func (s Search) spanURL() string {
	return s.between(s.Span.Oldest.Truncate(time.Second), s.Span.Newest.Truncate(time.Second).Add(time.Second))
}

// domainChoice is an entry of the domain picker.
type domainChoice struct {
	name, count string
	chosen      bool
}

// domainChoices lists the chosen domains that have no matching line too, or they could not be unticked.
func (s Search) domainChoices() []domainChoice {
	var choices []domainChoice
	counted := make(map[string]bool, len(s.Domains))
	for _, domain := range s.Domains {
		name := domain.Value.String()
		counted[name] = true
		choices = append(choices, domainChoice{name, comma(domain.Count), slices.Contains(s.Request.Domains, name)})
	}
	for _, name := range s.Request.Domains {
		if !counted[name] {
			choices = append(choices, domainChoice{name: name, chosen: true})
		}
	}
	return choices
}

func (s Search) domainLabel() string {
	switch domains := s.Request.Domains; len(domains) {
	case 0:
		return "All domains"
	case 1:
		return visible(domains[0])
	default:
		return strconv.Itoa(len(domains)) + " domains"
	}
}

func (s Search) timeTaken() string {
	ms := s.Result.Stats.ElapsedMS
	if ms >= 1000 {
		return strconv.FormatFloat(ms/1000, 'f', 1, 64) + " s"
	}
	return strconv.FormatFloat(max(ms, 1), 'f', 0, 64) + " ms"
}
