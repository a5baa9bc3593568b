package kibana

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/logbay/logbay/models"
)

// vega reads the one kind that log dashboards share: the Sankey diagram, whose only data are the counts of combinations of fields.
func (c *conversion) vega(spec string, ch chart) ([]chart, error) {
	compact := regexp.MustCompile(`(?m)(^|\s)//.*$|[\s",]`).ReplaceAllString(spec, "")
	const source = `\{\w+:\{terms:\{field:([^{}:]+)}}}`
	request := regexp.MustCompile(`url:\{%context%:true%timefield%:([^:]+)index:([^:]+)body:\{size:0aggs:\{\w+:\{composite:\{size:\d+sources:\[((?:` + source + `)+)]}}}}`).FindStringSubmatch(compact)
	if request == nil || strings.Count(compact, "url:") > 1 {
		return nil, errors.New("it is written in Vega, which boards cannot run")
	}
	c.timeField(request[1])
	c.Note("It is a table of the counts that its Vega drawing started from, with the top 10 values of each field. What the drawing computed from them is left out.")
	ch.index, ch.Display, ch.Metrics = request[2], models.AsTable, metrics{{Metric: "count"}}
	for _, match := range regexp.MustCompile(source).FindAllStringSubmatch(request[3], -1) {
		c.addTerms(&ch, models.Split{Field: match[1], Size: 10}, byCount())
	}
	return []chart{ch}, nil
}

// timelion reads a list of .es() series, each followed by no more than how it looks.
func (c *conversion) timelion(expression, interval string, base chart) (charts []chart, err error) {
	const quoted = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`
	call := regexp.MustCompile(`[\s,]*\.(\w+)\(((?:` + quoted + `|[^()"'])*)\)[\s,]*`)
	argument := regexp.MustCompile(`\s*(?:(\w+)\s*=\s*)?(` + quoted + `|[^,]+)\s*,?`)
	if call.ReplaceAllString(expression, "") != "" || len(expression) > 16<<10 {
		return nil, errors.New("its Timelion expression has series inside others")
	}
	for _, match := range call.FindAllStringSubmatch(expression, -1) {
		var arguments [][2]string
		for _, pair := range argument.FindAllStringSubmatch(match[2], -1) {
			value := strings.TrimSpace(pair[2])
			if len(value) > 1 && strings.ContainsAny(value[:1], `"'`) {
				value = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`).Replace(value[1 : len(value)-1])
			}
			arguments = append(arguments, [2]string{pair[1], value})
		}
		switch name, last := match[1], len(charts)-1; {
		case name == "es" || name == "elasticsearch":
			ch, err := c.timelionSeries(base, arguments, interval)
			if charts = append(charts, ch); err != nil {
				return nil, err
			}
		case last < 0 || !slices.Contains([]string{"label", "color", "lines", "bars", "points", "yaxis", "legend", "title"}, name):
			return nil, fmt.Errorf("a panel has no equal of Timelion's %.20s()", name)
		case name == "label" && len(arguments) == 1 && len(charts[last].Splits) == 0:
			charts[last].Metrics[0].Label = line(arguments[0][1])
		case name == "bars":
			charts[last].Display = models.AsBars
		}
	}
	if len(charts) == 0 {
		return nil, errors.New("it has no series")
	}
	return merged(charts), nil
}

func (c *conversion) timelionSeries(ch chart, arguments [][2]string, interval string) (chart, error) {
	given := map[string]string{}
	for _, argument := range arguments {
		name := cmp.Or(argument[0], "q")
		if _, twice := given[name]; twice || !slices.Contains([]string{"q", "metric", "split", "index", "timefield"}, name) {
			return ch, fmt.Errorf("a panel has no equal of this use of %.20s in Timelion", name)
		}
		given[name] = argument[1]
	}
	operation, name, _ := strings.Cut(cmp.Or(given["metric"], "count"), ":")
	found, err := metricOf(operation, name)
	filter, unread := c.Lucene(given["q"])
	if err = cmp.Or(err, unread); err != nil {
		return ch, err
	}
	ch.index, ch.Display, ch.Metrics = given["index"], models.AsLines, found
	ch.narrow(filter)
	if name, limit, _ := strings.Cut(given["split"], ":"); name != "" {
		size, _ := strconv.Atoi(limit) // Timelion refuses any other
		c.addTerms(&ch, models.Split{Field: name, Size: size, HideOther: true}, byCount())
	}
	err = c.addTime(&ch, given["timefield"], interval)
	return ch, err
}
