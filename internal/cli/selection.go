package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/logbay/logbay/internal/search"
)

// Selection holds the flags that say which lines a command reads.
type Selection struct {
	Connection `embed:""`
	Table      []string `required:"" help:"The table to read. It can be repeated, and '*' is all that you may read."`
	Domain     []string `help:"Only the lines of this domain. It can be repeated." sep:"none"`
	Zone       string   `name:"tz" help:"The zone in which times are read and shown. The default is this machine's."`
	Query      []string `arg:"" optional:"" help:"The query, as one argument or several. Without one, every line matches."`
}

// Span holds the flags of a command that reads a range of time.
type Span struct {
	From  string `help:"The start of the range: RFC 3339, epoch seconds, or relative such as now-15m. The default is the last hour."`
	To    string `help:"The end of the range, which is not part of it. The default is now."`
	Order string `default:"desc" enum:"desc,asc" help:"desc starts with the newest line, asc with the oldest."`
}

func (s Span) parameters() url.Values {
	return url.Values{"from": {s.From}, "to": {s.To}, "order": {s.Order}}
}

// adviceIfEmpty ends the sentence that reports how many lines there were.
func (s Span) adviceIfEmpty(lines int) string {
	if lines == 0 && s.From == "" && s.To == "" {
		return " in the last hour. To look further back, add --from now-7d."
	}
	return "."
}

func (s Selection) text() string { return strings.Join(s.Query, " ") }

func (s Selection) zoneName() string { return cmp.Or(s.Zone, localZone()) }

// read is the call of one of the API's reads. It adds to query.
func (s Selection) read(name string, query url.Values) call {
	query["q"], query["domain"], query["tz"] = []string{s.text()}, s.Domain, []string{s.zoneName()}
	if len(s.Table) == 1 && s.Table[0] != search.AllTables {
		return call{method: http.MethodGet, path: tablePath(s.Table[0], name), query: query}
	}
	query["table"] = s.Table
	return call{method: http.MethodGet, path: "/" + name, query: query}
}

// pointAt prints the query with a caret under its mistake, if err is about one, and returns err.
func (s Selection) pointAt(stderr io.Writer, err error) error {
	if failure, ok := errors.AsType[*callError](err); ok && failure.position > 0 {
		chars := []rune(strings.ReplaceAll(s.text(), "\t", " "))
		before := oneLine(string(chars[:min(failure.position-1, len(chars))]))
		fmt.Fprintf(stderr, "  %s\n  %s^\n", oneLine(string(chars)), strings.Repeat(" ", uniseg.StringWidth(before)))
	}
	return err
}

func warn(stderr io.Writer, warnings ...string) {
	for _, warning := range warnings {
		fmt.Fprintln(stderr, "warning:", oneLine(warning))
	}
}
