package views

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
)

const (
	// contextStep is how many lines each call for more adds.
	contextStep      = 100
	mostSharedFields = 200
)

// Context is all that the context page shows.
type Context struct {
	Request search.ContextRequest
	// Search says how the rows are shown. Its query is the one whose matches are marked.
	Search Search
	// Surroundings holds only the line itself if there is a Problem.
	Surroundings search.Surroundings
	Problem      *fault.Error
}

func (c Context) line() record.Row { return c.Surroundings.Rows[c.Surroundings.Index] }

// shown is the number of lines on one side, which is before or after.
func (c Context) shown(side string) int {
	if side == "before" {
		return c.Surroundings.Index
	}
	return len(c.Surroundings.Rows) - c.Surroundings.Index - 1
}

// parameters leave out how many lines have been asked for, which starts afresh when they are chosen anew.
func (c Context) parameters() url.Values {
	parameters := url.Values{"by": c.Request.By}
	maps.Copy(parameters, c.Search.Options)
	setPresent(parameters, map[string]string{
		"id": c.Request.ID, "at": c.Request.At, "tz": c.Request.Zone, "view_as": c.Request.As, "filter": c.Request.Filter, "mark": c.Search.Request.Query,
	})
	return parameters
}

func (c Context) path() string { return readURL(c.Request.Table, "context") }

func (c Context) with(changes url.Values) string {
	parameters := c.parameters()
	maps.Copy(parameters, changes)
	return c.path() + "?" + parameters.Encode()
}

// address reproduces the view, with more lines on one side if that is named.
func (c Context) address(longer string) string {
	counts := url.Values{}
	for side, asked := range map[string]*int{"before": c.Request.Before, "after": c.Request.After} {
		if side == longer {
			counts.Set(side, strconv.Itoa(min(c.shown(side)+contextStep, search.MaxLimit)))
		} else if asked != nil {
			counts.Set(side, strconv.Itoa(*asked))
		}
	}
	return c.with(counts)
}

// beyondURL is the context of the outermost line on one side, and so holds the next lines and no others.
// It keeps the very query that found these, in place of what that line would share.
func (c Context) beyondURL(side string) string {
	edge := c.Surroundings.Rows[0]
	if side == "after" {
		edge = c.Surroundings.Rows[len(c.Surroundings.Rows)-1]
	}
	changes := url.Values{
		"id": {strconv.FormatUint(edge.ID, 10)}, "at": {TimeParameter(edge.When())},
		"by": {""}, "filter": {c.Surroundings.Query}, "before": {"0"}, "after": {"0"},
	}
	changes.Set(side, strconv.Itoa(contextStep))
	return c.with(changes)
}

// searchURL runs a query over the time around the line.
func (c Context) searchURL(query string) string {
	s, at := c.Search, c.line().When().Truncate(time.Minute)
	s.Request.Query = query
	return s.between(at.Add(-30*time.Minute), at.Add(30*time.Minute))
}

// likeness is a choice of what the lines must have in common with the line.
type likeness struct {
	label, value, url string
	chosen            bool
}

func (c Context) sharingOf(label string, by ...string) likeness {
	isUsual := by == nil && slices.Equal(c.Request.By, []string{record.Domain, record.Host})
	return likeness{label: label, url: c.with(url.Values{"by": by}), chosen: isUsual || slices.Equal(by, c.Request.By)}
}

func (c Context) usualSharings() []likeness {
	return []likeness{
		c.sharingOf("Domain and host"), c.sharingOf("Domain", record.Domain), c.sharingOf("Host", record.Host), c.sharingOf("Nothing", ""),
	}
}

func (c Context) fieldSharings() (choices []likeness) {
	line := c.line()
	core := []record.Field{{Name: record.Level, Value: record.Text(line.Level)}, {Name: record.Message, Value: record.Text(line.Message)}}
	for _, field := range append(core, line.Fields[:min(len(line.Fields), mostSharedFields)]...) {
		choice := c.sharingOf(shortName(field.Name), field.Name)
		choice.value = shortName(field.String())
		choices = append(choices, choice)
	}
	return choices
}

// sharedFields names what has been chosen, unless that is one of the usual choices.
func (c Context) sharedFields() []string {
	if slices.ContainsFunc(c.usualSharings(), func(choice likeness) bool { return choice.chosen }) {
		return nil
	}
	return c.Request.By
}
