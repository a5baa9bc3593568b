package kibana

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/internal/kibana/esquery"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// conversion is the work on one panel, or on what a dashboard's panels share. Its notes are the changes that it made.
type conversion struct {
	esquery.Translator
	*export
	now time.Time
	// kind names the panel's type in Kibana.
	kind string
	// guessed are the fields that were matched as keywords without proof.
	guessed []string
	// computed are the fields that Kibana works out with a script.
	computed []string
	controls []gjson.Result
	// steps bounds the work on a formula, whose parts can name each other.
	steps int
}

func (e *export) newConversion(now time.Time) *conversion {
	c := &conversion{export: e, now: now}
	c.IsText = func(name string) bool {
		text, known := e.fields.isText(name)
		if !known {
			c.guessed = append(c.guessed, name)
		}
		return text
	}
	return c
}

// condition is what a search source, or a Lens state, filters by.
func (c *conversion) condition(source gjson.Result) (syntax.Node, error) {
	typed, err := c.Query(source.Get("query"))
	if err != nil {
		return nil, err
	}
	filters, err := c.Filters(first(source, "filter", "filters"))
	return syntax.AllOf(typed, filters), err
}

func (c *conversion) queryText(query gjson.Result) (string, error) {
	node, err := c.Query(query)
	if err != nil {
		return "", err
	}
	return esquery.Text(node)
}

// index names an index pattern by its title, if the file has that.
func (c *conversion) index(id string) string {
	pattern, _ := c.find("index-pattern", id)
	return cmp.Or(c.dataView(pattern.attributes), id)
}

func (c *conversion) dataView(view gjson.Result) (title string) {
	c.timeField(view.Get("timeFieldName").Str)
	runtime, _ := embedded(view.Get("runtimeFieldMap")) // a field that the table lacks is warned of anyway
	for name := range runtime.Map() {
		c.computed = append(c.computed, name)
	}
	return view.Get("title").Str
}

func (c *conversion) timeField(name string) {
	if name != "" && esquery.FieldName(name) != record.Timestamp {
		c.Note("Time goes by each line's timestamp, and not by %.80s.", name)
	}
}

// field is a name as a metric, a split or a column takes it.
func field(name string) string {
	named := syntax.Field{Scope: syntax.Named, Name: esquery.FieldName(name)}
	if name == "" || query.ParseField(named.Name) == named {
		return named.Name
	}
	return strings.TrimSuffix(syntax.Print(syntax.Term{Field: named, Op: syntax.Exists}), ":*")
}

// line makes any text fit for a name or a label.
func line(text string) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(text, ""), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return fmt.Sprintf("%.*s", dashboards.MaxName, strings.Join(words, " "))
}

// interval reads the length of a time bucket. Empty leaves it to the panel.
func (c *conversion) interval(text string) string {
	match := regexp.MustCompile(`^(>=)?(\d{0,4})(ms|[smhdwMy])$`).FindStringSubmatch(text)
	if match == nil || match[1] != "" {
		if text != "" && text != "auto" {
			c.Note("The interval %.20s is chosen from the time range instead.", text)
		}
		return ""
	}
	count, _ := strconv.Atoi(cmp.Or(match[2], "1"))
	interval := fixedLength(max(count, 1), match[3])
	if length, _ := query.ParseDuration(interval); length > 0 && (24*time.Hour)%length != 0 && interval != "1w" {
		c.Note("Buckets of %s are %s long, and start at other times than in Kibana.", text, interval)
	}
	return interval
}

func fixedLength(count int, unit string) string {
	if unit == "M" {
		return fmt.Sprint(30*count, "d")
	}
	return fmt.Sprint(count, strings.ToLower(unit))
}

// timeRange reads Kibana's date arithmetic, as far as a range here has it.
func (c *conversion) timeRange(from, to string) (start, end string) {
	arithmetic := regexp.MustCompile(`^now(?:([-+])(\d{1,5})([smhHdwMy]))?(?:/([smhHdwMy]))?$`)
	read := func(text string, isStart bool) string {
		match := arithmetic.FindStringSubmatch(text)
		switch {
		case match == nil:
			return text
		case match[1] != "":
			count, _ := strconv.Atoi(match[2])
			return "now" + match[1] + fixedLength(count, match[3])
		case match[4] != "" && isStart:
			return "now-" + fixedLength(1, match[4])
		}
		return "now"
	}
	start, end = read(from, true), read(cmp.Or(to, "now"), false)
	opens, startOK := query.ParseInstant(start, time.UTC, c.now)
	closes, endOK := query.ParseInstant(end, time.UTC, c.now)
	switch {
	case from == "":
		return "", ""
	case !startOK || !endOK || opens >= closes:
		c.Note("The time range from %.40s to %.40s is left out.", from, to)
		return "", ""
	case start != from || end != cmp.Or(to, "now"):
		c.Note("The time range is from %s to %s, and not from %s to %s.", start, end, from, to)
	}
	return start, end
}

// sentence makes a reason of an error.
func sentence(err error) string {
	text := strings.TrimSuffix(err.Error(), ".")
	return strings.ToUpper(text[:1]) + text[1:] + "."
}

var errMap = errors.New("it is a map, which boards do not have")

func isMap(kind string) bool {
	return slices.Contains([]string{"map", "tile_map", "region_map", "lnsChoropleth"}, kind)
}
