package dashboards_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/models"
)

// event is a line as the oracle sees it. A field has no value, one, or several if it is an array.
type event struct {
	minute float64
	fields map[string][]string
	took   *float64
}

func (e event) matches(query string) bool {
	field, value, _ := strings.Cut(query, "=")
	return query == "" || slices.Contains(e.fields[field], value)
}

func keep(events []event, test func(event) bool) []event {
	return slices.DeleteFunc(slices.Clone(events), func(e event) bool { return !test(e) })
}

func measure(events []event, m models.PanelMetric) *float64 {
	var numbers []float64
	sum, hosts := 0.0, map[string]bool{}
	events = keep(events, func(e event) bool { return e.matches(m.Query) })
	for _, e := range events {
		if e.took != nil {
			numbers, sum = append(numbers, *e.took), sum+*e.took
		}
		for _, host := range e.fields["host"] {
			hosts[host] = true
		}
	}
	slices.Sort(numbers)
	if value, ok := map[string]float64{"count": float64(len(events)), "sum(took)": sum, "uniq(host)": float64(len(hosts))}[m.Metric]; ok {
		return &value
	}
	if len(numbers) == 0 {
		return nil
	}
	rank := func(level float64) float64 { return numbers[int(math.Ceil(level*float64(len(numbers))))-1] }
	return new(map[string]float64{"avg(took)": sum / float64(len(numbers)), "max(took)": rank(1), "p50(took)": rank(0.5), "p75(took)": rank(0.75)}[m.Metric])
}

type part struct {
	label  string
	events []event
}

// divide is a split, done line by line.
func divide(events []event, split models.Split, first models.PanelMetric) (parts []part) {
	for _, named := range split.Queries {
		parts = append(parts, part{named.Query, keep(events, func(e event) bool { return e.matches(named.Query) })})
	}
	for _, r := range split.Ranges {
		parts = append(parts, part{r.Label, keep(events, func(e event) bool {
			return e.took != nil && (r.From == nil || *e.took >= *r.From) && (r.To == nil || *e.took < *r.To)
		})})
	}
	if parts != nil {
		return parts
	}
	keysOf := func(e event) []string {
		keys := e.fields[split.Field]
		if split.Step > 0 && e.took != nil {
			start := math.Floor(*e.took/split.Step) * split.Step
			keys = []string{fmt.Sprintf("%v – %v", start, start+split.Step)}
		}
		if len(keys) == 0 && split.Missing {
			return []string{"(missing)"}
		}
		return keys
	}
	byKey := map[string][]event{}
	for _, e := range events {
		for _, key := range keysOf(e) {
			byKey[key] = append(byKey[key], e)
		}
	}
	sign := map[bool]float64{true: 1, false: -1}[split.Ascending]
	if split.OrderBy != "" {
		first = models.PanelMetric{Metric: split.OrderBy}
	}
	order := map[string]float64{}
	for i, key := range slices.Sorted(maps.Keys(byKey)) {
		if order[key] = math.Inf(1); split.OrderBy == models.ByKey && key != "(missing)" {
			order[key] = sign * float64(i)
		} else if value := measure(byKey[key], first); split.OrderBy != models.ByKey && value != nil {
			order[key] = sign * *value
		}
	}
	last := strings.NewReplacer("(missing)", "~")
	keys := slices.SortedFunc(maps.Keys(byKey), func(a, b string) int {
		return cmp.Or(cmp.Compare(order[a], order[b]), cmp.Compare(last.Replace(a), last.Replace(b)))
	})
	kept := keys[:min(split.Size, len(keys))]
	for _, key := range kept {
		parts = append(parts, part{key, byKey[key]})
	}
	if len(keys) > len(kept) && !split.HideOther {
		parts = append(parts, part{"(other)", keep(events, func(e event) bool {
			return len(keysOf(e)) > 0 && !slices.ContainsFunc(keysOf(e), func(key string) bool { return slices.Contains(kept, key) })
		})})
	}
	return parts
}

// expect writes a tree as describe does.
func expect(events []event, panel models.Panel, splits []models.Split, path string) (rows []string) {
	if len(splits) == 0 {
		var numbers dashboards.Numbers
		for _, m := range panel.Metrics {
			if panel.Kind != models.HistogramPanel {
				numbers.Values = append(numbers.Values, measure(events, m))
				continue
			}
			numbers.Points = append(numbers.Points, []*float64{
				measure(keep(events, func(e event) bool { return e.minute < 30 }), m), measure(keep(events, func(e event) bool { return e.minute >= 30 }), m),
			})
		}
		return []string{path + asJSON(numbers)}
	}
	for _, p := range divide(events, splits[0], panel.Metrics[0]) {
		rest := splits[1:]
		if last := splits[len(splits)-1]; p.label == "(other)" && len(last.Queries)+len(last.Ranges) > 0 {
			rest = []models.Split{last}
		} else if p.label == "(other)" {
			rest = nil
		}
		rows = append(rows, expect(p.events, panel, rest, path+p.label+"/")...)
	}
	return rows
}

func describe(g group, path string) (rows []string) {
	if g.Values != nil || g.Points != nil {
		return []string{path + asJSON(g.Numbers)}
	}
	for _, child := range g.Groups {
		rows = append(rows, describe(child, path+child.Label+"/")...)
	}
	return rows
}

func randomEvents(random *rand.Rand, h hour, count int) (events []event, lines []string) {
	for i := range count {
		e, line := event{minute: float64(random.IntN(6000)) / 100, fields: map[string][]string{}}, object{}
		for _, f := range []struct {
			name   string
			values int
		}{{"host", 5}, {"zone", 3}, {"user", 100_000}, {"tags", 4}} {
			if value := fmt.Sprint(f.name[:1], random.IntN(f.values)*random.IntN(2)+i%2); random.IntN(6) > 0 {
				e.fields[f.name], line[f.name] = []string{value}, value
			}
		}
		if tags := e.fields["tags"]; tags != nil {
			e.fields["tags"] = append(tags, fmt.Sprint("x", random.IntN(2)))
			line["tags"] = e.fields["tags"]
		}
		if random.IntN(5) > 0 {
			e.took = new(float64(100 + random.IntN(700)))
			line["took"] = e.took
		}
		events, lines = append(events, e), append(lines, h.line(e.minute, `"msg":"m"`+strings.TrimSuffix(","+strings.Trim(asJSON(line), "{}"), ",")))
	}
	return events, lines
}

func randomPanel(random *rand.Rand) models.Panel {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	panel := models.Panel{Kind: models.StatsPanel}
	if random.IntN(3) == 0 {
		panel.Kind, panel.Interval = models.HistogramPanel, "30m"
	}
	metrics := []string{"count", "sum(took)", "max(took)", "avg(took)", "uniq(host)", "p50(took)", "p75(took)", "p50(took)"}
	metrics = metrics[:3+5*random.IntN(2)] // half of the panels can be merged from one read
	for range 1 + random.IntN(3) {
		panel.Metrics = append(panel.Metrics, models.PanelMetric{Metric: pick(metrics...), Query: pick("", "", "zone=z1", "host=none")})
	}
	for range random.IntN(4) {
		split := models.Split{Size: 1 + random.IntN(3), Missing: random.IntN(2) == 0, HideOther: random.IntN(4) == 0}
		switch random.IntN(7) {
		case 0:
			split = models.Split{Queries: []models.NamedQuery{{Query: "zone=z1"}, {Query: "host=h1"}, {Query: "host=none"}}}
		case 1:
			split = models.Split{Field: "took", Ranges: []models.NumberRange{{Label: "a", To: new(300.0)}, {Label: "b", From: new(200.0), To: new(500.0)}, {Label: "c", From: new(900.0)}}}
		case 2:
			split.Field, split.Step, split.OrderBy, split.Ascending = "took", 100, models.ByKey, true
		default:
			split.Field, split.OrderBy, split.Ascending = pick("host", "zone", "user", "tags", "absent"), pick("", "", "key", pick(metrics...)), random.IntN(3) == 0
		}
		if !slices.ContainsFunc(panel.Splits, func(other models.Split) bool { return other.Field == split.Field }) {
			panel.Splits = append(panel.Splits, split)
		}
	}
	return panel
}

func TestPanelsAgreeWithCountingByHand(t *testing.T) {
	random, h := rand.New(rand.NewPCG(1, 9)), pastHour()
	events, lines := randomEvents(random, h, 6000)
	admin := bayWith(t, lines[:4000]...).Admin
	admin.Call(t, http.MethodPatch, "/tables/logs", object{"order_by": []string{"host", "timestamp"}}).Want(t, http.StatusOK) // a second generation
	admin.Ingest(t, "logs", lines[4000:]...)

	for i := range 48 {
		panel := randomPanel(random)
		// The second range finds most of its answer in the cache.
		for _, from := range []float64{0, 0.25}[:1+i%2] {
			got := preview(t, admin, h.between(from, 60)+"&cache="+fmt.Sprint(i%2 == 1), panel)
			inRange := keep(events, func(e event) bool { return e.minute >= from })
			require.Equal(t, expect(inRange, panel, panel.Splits, ""), describe(got, ""), "%s", asJSON(panel))
		}
		if i%3 > 0 {
			continue
		}
		// The way down through the last groups, which is where "(other)" lies, leads to just their lines.
		panel.Kind, panel.Interval, panel.Metrics = models.StatsPanel, "", nil
		var queries []string
		leaf := preview(t, admin, h.between(0, 60), panel)
		for len(leaf.Groups) > 0 {
			leaf = leaf.Groups[len(leaf.Groups)-1]
			queries = append(queries, leaf.Query)
		}
		if leaf.Values != nil {
			require.EqualValues(t, *leaf.Values[0], admin.Search(t, "logs", dashboards.AllOf(queries...), "limit", "1").Total, "%s", queries)
		}
	}
}
