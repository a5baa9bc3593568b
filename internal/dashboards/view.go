package dashboards

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// VariablePrefix and a field's name make the parameter that chooses a variable's values.
const VariablePrefix = "var."

// View is how a viewer looks at a board: by its defaults, but for what the parameters of an address say.
type View struct {
	From, To, Query, Compare, Refresh string
	// Chosen holds each variable's values, by its field.
	Chosen map[string][]string
	Zone   *time.Location
	// Now is the moment that a relative range counts from. It is the same for all panels, so that they agree.
	Now time.Time
	// Cache set to false computes the panels afresh.
	Cache *bool
}

// View reads the parameters from, to, q, compare, refresh, tz, at, cache and var.FIELD. An empty one switches its default off.
// What it returns with an error is still fit to show, so that the mistake can be mended.
func (s *Service) View(board Board, parameters url.Values) (view View, err error) {
	given := func(name, usual string) string {
		if parameters.Has(name) {
			return strings.TrimSpace(parameters.Get(name))
		}
		return usual
	}
	view = View{
		From: board.From, To: board.To, Query: given("q", board.Query), Compare: given("compare", board.Compare), Refresh: given("refresh", board.Refresh),
		Chosen: map[string][]string{}, Now: s.cfg.Now(),
	}
	if parameters.Has("from") || parameters.Has("to") {
		view.From, view.To = given("from", ""), given("to", "")
	}
	if every, ok := query.ParseDuration(view.Refresh); ok && every < MinRefresh {
		view.Refresh = MinRefresh.String()
	}
	if at, ok := query.ParseInstant(parameters.Get("at"), time.UTC, view.Now); ok {
		view.Now = time.Unix(0, at)
	}
	if cache, wrong := strconv.ParseBool(parameters.Get("cache")); wrong == nil {
		view.Cache = &cache
	}
	for _, variable := range board.Variables {
		chosen, overridden := parameters[VariablePrefix+variable.Field]
		if !overridden {
			chosen = variable.Default
		}
		if view.Chosen[variable.Field] = slices.DeleteFunc(slices.Clone(chosen), func(value string) bool { return value == "" }); len(chosen) > maxChosen+1 {
			err = fault.InField(VariablePrefix+variable.Field, "Choose at most %d values of %s.", maxChosen, variable.Field)
		}
	}
	zone, zoneErr := record.ParseZone(parameters.Get("tz"))
	view.Zone = cmp.Or(zone, time.UTC)
	// A time that was typed on the viewer's clock must mean the same to whoever gets the address.
	for _, end := range []*string{&view.From, &view.To} {
		if at, ok := query.ParseInstant(*end, view.Zone, view.Now); ok && !strings.HasPrefix(*end, "now") {
			*end = timeText(time.Unix(0, at))
		}
	}
	return view, cmp.Or(err, zoneErr, checkRange(view.From, view.To, view.Now), checkQuery("q", view.Query, view.Now), checkCompare(view.Compare), checkRefresh(view.Refresh))
}

// Parameters are those in which the view differs from the board's default one.
func (v View) Parameters(board Board) url.Values {
	parameters := url.Values{}
	for name, values := range map[string][2]string{"q": {v.Query, board.Query}, "compare": {v.Compare, board.Compare}, "refresh": {v.Refresh, board.Refresh}} {
		if values[0] != values[1] {
			parameters.Set(name, values[0])
		}
	}
	if usual := (View{From: board.From, To: board.To}); v.ends() != usual.ends() {
		parameters["from"], parameters["to"] = []string{v.From}, []string{cmp.Or(v.To, "now")}
	}
	for _, variable := range board.Variables {
		if chosen := v.Chosen[variable.Field]; len(chosen) == 0 && len(variable.Default) > 0 {
			parameters.Set(VariablePrefix+variable.Field, "")
		} else if !slices.Equal(chosen, variable.Default) {
			parameters[VariablePrefix+variable.Field] = chosen
		}
	}
	return parameters
}

func (v View) ends() [2]string {
	to := cmp.Or(v.To, "now")
	if to == "now" {
		return [2]string{cmp.Or(v.From, "now-1h"), to}
	}
	return [2]string{v.From, to}
}

// AsDefault returns a Spec that opens in this view.
func (v View) AsDefault(spec Spec) Spec {
	spec.From, spec.To, spec.Query, spec.Compare, spec.Refresh = v.From, v.To, v.Query, v.Compare, v.Refresh
	spec.Variables = slices.Clone(spec.Variables)
	for i, variable := range spec.Variables {
		spec.Variables[i].Default = v.Chosen[variable.Field]
	}
	return spec
}

// Range is the time that the view covers. A relative range moves on in steps of at most a thousandth of its length,
// so that viewers share their answers. It steps early, and so never leaves out the newest lines.
func (v View) Range() (from, to time.Time) {
	step := v.step()
	return v.rangeAt(v.Now.Truncate(step).Add(step))
}

// step is 0 for a range that is too short to move in steps.
func (v View) step() time.Duration {
	from, to := v.rangeAt(v.Now)
	for _, step := range []time.Duration{10 * time.Minute, 5 * time.Minute, time.Minute, 30 * time.Second, 10 * time.Second, 2 * time.Second, time.Second} {
		if to.Sub(from) >= 1000*step || step == time.Second && to.Sub(from) >= time.Minute {
			return step
		}
	}
	return 0
}

func (v View) rangeAt(now time.Time) (from, to time.Time) {
	end, _ := query.ParseInstant(cmp.Or(v.To, "now"), v.Zone, now)
	start, given := query.ParseInstant(v.From, v.Zone, now)
	if !given {
		start = max(0, end-int64(time.Hour))
	}
	return time.Unix(0, start).In(v.Zone), time.Unix(0, end).In(v.Zone)
}

// Earlier is how long before the range the period lies that it is compared with, or 0.
func (v View) Earlier() time.Duration {
	from, to := v.Range()
	earlier, _ := query.ParseDuration(v.Compare)
	if v.Compare == Previous {
		earlier = to.Sub(from)
	}
	if from.Add(-earlier).Unix() < 0 {
		return 0
	}
	return earlier
}

// of is the view for a panel, which may have a range of its own.
func (v View) of(panel models.Panel) View {
	if panel.From != "" {
		v.From, v.To = panel.From, panel.To
	}
	return v
}

// without is the view with nothing chosen for one variable.
func (v View) without(field string) View {
	v.Chosen = maps.Clone(v.Chosen)
	delete(v.Chosen, field)
	return v
}

// filter is the view's query and variables, as they narrow one table.
func (v View) filter(board Board, table string) string {
	texts := []string{v.Query}
	for _, variable := range board.Variables {
		var tests []syntax.Node
		for _, value := range v.Chosen[variable.Field] {
			tests = append(tests, syntax.HavingText(query.ParseField(variable.Field), value))
		}
		if len(tests) > 0 && (variable.Table == "" || variable.Table == table) {
			texts = append(texts, syntax.Print(syntax.AnyOf(tests...)))
		}
	}
	return AllOf(texts...)
}

// AllOf is the search for the lines that match all of some that have been checked.
func AllOf(queries ...string) string {
	var nodes []syntax.Node
	for _, text := range queries {
		node, err := syntax.Parse(text)
		if err != nil {
			return text // running it names the mistake
		}
		nodes = append(nodes, node)
	}
	if all := syntax.AllOf(nodes...); len(syntax.Required(all)) > 0 {
		return syntax.Print(all)
	}
	return ""
}

func timeText(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }
