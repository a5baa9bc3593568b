package views

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/internal/usersql"
)

// SQLSection is the console's entry in the top bar.
const SQLSection Section = "SQL"

const (
	asLines, asBars = "lines", "bars"
	// mostConsoleCells and mostCellRunes keep a page quick. An export has everything.
	mostConsoleCells, mostCellRunes = 20_000, 2000
)

// Console is all that the SQL page shows.
type Console struct {
	Request search.SQLRequest
	// Show is lines or bars for a chart, and else the answer is a table.
	Show string
	// Zone is the one in which the range is shown.
	Zone   *time.Location
	Now    time.Time
	Tables []tables.Table

	// Result has no columns if nothing was asked, or if there is a Problem.
	Result  search.SQLResult
	Problem *fault.Error
}

// Charts reports whether the answer is to be drawn.
func (c Console) Charts() bool { return c.Show == asLines || c.Show == asBars }

// URL is the address that reproduces the view.
func (c Console) URL() string { return c.showing(c.Show) }

func (c Console) showing(show string) string {
	parameters := c.parameters()
	setPresent(parameters, map[string]string{"show": show})
	return strings.TrimSuffix("/sql?"+parameters.Encode(), "?")
}

func (c Console) parameters() url.Values {
	req := c.Request
	parameters := url.Values{"domain": req.Domains}
	setPresent(parameters, map[string]string{"sql": req.SQL, "q": req.Query, "from": string(req.From), "to": string(req.To), "tz": req.Zone, "view_as": req.As})
	return parameters
}

// keptParameters are those that pass to the next statement without an input of their own.
func (c Console) keptParameters() url.Values {
	parameters := c.parameters()
	setPresent(parameters, map[string]string{"show": c.Show})
	for _, name := range []string{"sql", "from", "to"} {
		parameters.Del(name)
	}
	return parameters
}

// narrowing says what else the address asks of every line, as a board's link may.
func (c Console) narrowing() (parts []string) {
	if c.Request.Query != "" {
		parts = append(parts, "Only lines matching "+c.Request.Query)
	}
	if len(c.Request.Domains) > 0 {
		parts = append(parts, "Only "+strings.Join(c.Request.Domains, ", "))
	}
	if c.Request.As != "" {
		parts = append(parts, "As "+c.Request.As+" sees it")
	}
	return parts
}

func (c Console) unnarrowedURL() string {
	c.Request.Query, c.Request.Domains, c.Request.As = "", nil, ""
	return c.URL()
}

// exportURL reads the range that was shown, however long ago the page was loaded.
func (c Console) exportURL(format string) string {
	parameters := c.parameters()
	setPresent(parameters, map[string]string{"format": format, "from": TimeParameter(c.Result.From), "to": TimeParameter(c.Result.To), "bom": "true"})
	return "/api/v1/sql?" + parameters.Encode()
}

// span is a search over the same range, whose words for it the console shares.
func (c Console) span() Search {
	s := Search{Zone: c.Zone, Now: c.Now, Result: search.Result{From: c.Result.From, To: c.Result.To}}
	s.Request.From, s.Request.To = string(c.Request.From), string(c.Request.To)
	return s
}

func (c Console) shownRows() [][]any {
	return c.Result.Rows[:min(len(c.Result.Rows), max(1, mostConsoleCells/len(c.Result.Columns)))]
}

func (c Console) rowCount() string {
	if c.Result.Truncated || !c.Charts() && len(c.shownRows()) < len(c.Result.Rows) {
		if c.Charts() {
			return "The first " + countOf(len(c.Result.Rows), "row")
		}
		return "The first " + countOf(len(c.shownRows()), "row")
	}
	return countOf(len(c.Result.Rows), "row")
}

// mistake splits the line of the Problem at its position.
func (c Console) mistake() (line int, before, after string) {
	runes := []rune(c.Request.SQL)
	at := min(c.Problem.Position-1, len(runes))
	before, after = string(runes[:at]), string(runes[at:])
	line = strings.Count(before, "\n") + 1
	before = string(runes[max(0, at-80):at])
	after, _, _ = strings.Cut(after, "\n")
	return line, before[strings.LastIndex(before, "\n")+1:], cutRunes(after, 80)
}

func cutRunes(text string, most int) string {
	for at := range text {
		if most--; most < 0 {
			return text[:at] + "…"
		}
	}
	return text
}

type sqlExample struct{ title, url string }

func (c Console) examples() (all []sqlExample) {
	from := "\nFROM " + usersql.Spell(c.Tables[0].Name) + "\n"
	for _, example := range [][3]string{
		{"The newest lines", "SELECT *" + from + "ORDER BY timestamp DESC\nLIMIT 100"},
		{"Lines by level over time", "SELECT toStartOfMinute(timestamp) AS minute, level, count() AS lines" + from + "GROUP BY minute, level\nORDER BY minute", asBars},
		{"The error rate of each domain", "SELECT domain, round(100 * countIf(search('level>=error')) / count(), 2) AS percent, count() AS lines" + from + "GROUP BY domain\nORDER BY percent DESC"},
		{"The commonest errors", "SELECT replaceRegexpAll(message, '[0-9]+', 'N') AS shape, count() AS lines, max(timestamp) AS last" + from +
			"WHERE search('level>=error')\nGROUP BY shape\nORDER BY lines DESC\nLIMIT 20"},
	} {
		c.Request.SQL, c.Show = example[1], example[2]
		all = append(all, sqlExample{example[0], c.URL()})
	}
	return all
}

// sqlCellText leaves numbers as they are, since one may be a port or an id.
func sqlCellText(value any) string {
	if at, ok := value.(time.Time); ok {
		return at.Format("2006-01-02 15:04:05.999999999")
	}
	return cutRunes(logdb.Text(value), mostCellRunes)
}

// asSQLURL opens what the search shows in the console.
func (s Search) asSQLURL() string {
	parameters := s.parameters()
	for _, name := range []string{"cursor", "limit", "metric", "by", "interval", "show"} {
		parameters.Del(name)
	}
	parameters["column"] = s.shownColumns()
	setPresent(parameters, map[string]string{"tz": s.Zone.String()})
	if s.view() == aggregateView {
		a := NewAggregate(s)
		parameters["metric"], parameters["by"] = a.Request.Metrics, a.Request.By
		if parameters.Set("limit", strconv.Itoa(a.Request.Limit)); a.OverTime {
			setPresent(parameters, map[string]string{"interval": cmp.Or(a.Request.Interval, "auto"), "show": asLines})
		}
	}
	return readURL(s.Request.Table, "as-sql") + "?" + parameters.Encode()
}
