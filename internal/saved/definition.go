package saved

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

const maxParameterBytes = 64 << 10

// OpenedParameter is how the search page's address remembers the saved search that it came from.
const OpenedParameter = "saved"

// isOption is false for the parameters that have a key of their own, and those that are meant for one request alone.
func isOption(name string) bool {
	return !slices.Contains([]string{
		"", "table", "q", "from", "to", "domain", "column", "view",
		OpenedParameter, "cursor", "filter", "add_column", "remove_column", "part", "fragment", "line", "at", "mark", "field", "view_as",
	}, strings.ToLower(name)) // the page reads them in any letter case
}

// Parameters are those of the search page that shows d, but for its tables.
func Parameters(d models.SearchDefinition) url.Values {
	parameters := url.Values{"domain": d.Domains, "column": d.Columns}
	maps.Copy(parameters, d.Options)
	for name, value := range map[string]string{"q": d.Query, "from": d.From, "to": d.To, "view": d.View} {
		if value != "" {
			parameters.Set(name, value)
		}
	}
	return parameters
}

// RequestFor saves all that the search page shows with these parameters, which name its tables too.
func RequestFor(parameters url.Values) Request {
	options := map[string][]string(maps.Clone(parameters))
	maps.DeleteFunc(options, func(name string, _ []string) bool { return !isOption(name) })
	return Request{
		Tables: new(parameters["table"]), Query: new(parameters.Get("q")), From: new(parameters.Get("from")), To: new(parameters.Get("to")),
		Domains: new(parameters["domain"]), Columns: new(parameters["column"]), View: new(parameters.Get("view")), Options: &options,
	}
}

// settle refuses a search that could not be opened, and writes its range so that it means the same to everyone.
func settle(d *models.SearchDefinition, now time.Time) error {
	if len(Parameters(*d).Encode()) > maxParameterBytes {
		return fault.InField("query", "A saved search can have up to %d KiB, as an address writes it. Shorten the query.", maxParameterBytes>>10)
	}
	if _, err := syntax.Parse(d.Query); err != nil {
		return err
	}
	if !slices.Contains([]string{"", "patterns", "changes", "aggregate", "tail"}, d.View) {
		return fault.InField("view", "The view must be patterns, changes, aggregate or tail, or empty for the lines.")
	}
	for name := range d.Options {
		if !isOption(name) {
			return fault.InField("options", "%q cannot be one of the options. Give it under its own key, or leave it out.", name)
		}
	}
	zone, err := record.ParseZone(url.Values(d.Options).Get("tz"))
	if err != nil {
		return err
	}
	from, err := settleTime("from", &d.From, zone, now)
	if err != nil {
		return err
	}
	to, err := settleTime("to", &d.To, zone, now)
	if err == nil && d.From != "" && from > to {
		return fault.InField("from", "The range ends before it starts. Swap from and to.")
	}
	return err
}

func settleTime(key string, text *string, zone *time.Location, now time.Time) (int64, error) {
	if *text = strings.TrimSpace(*text); *text == "" {
		return now.UnixNano(), nil
	}
	at, ok := query.ParseInstant(*text, zone, now)
	if !ok {
		return 0, fault.InField(key, "The range's %s, %.60q, is not a time. %s", key, *text, query.TimeForms)
	}
	if !strings.HasPrefix(*text, "now") {
		*text = time.Unix(0, at).UTC().Format(time.RFC3339Nano)
	}
	return at, nil
}
