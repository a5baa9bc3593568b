package handlers

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
	"github.com/logbay/logbay/views"
)

// flatten names each value in an object's JSON by its path, as the inputs of a form are named.
func flatten(into url.Values, path string, object any) {
	var tree any
	text, _ := json.Marshal(object) // it has been stored as JSON
	_ = json.Unmarshal(text, &tree)
	switch tree := tree.(type) {
	case map[string]any:
		for key, value := range tree {
			flatten(into, strings.TrimPrefix(path+"."+key, "."), value)
		}
	case []any:
		for i, value := range tree {
			into.Set(views.ItemName(path, i, ""), "") // an item with no keys is an item too
			flatten(into, views.ItemName(path, i, ""), value)
		}
	case string:
		into.Set(path, tree)
	case nil:
	default:
		into.Set(path, string(text))
	}
}

func panelValues(panel models.Panel) url.Values {
	values := url.Values{"was": {string(panel.Kind)}, "columns": {strings.Join(panel.Columns, "\n")}}
	flatten(values, "", panel)
	for i, split := range panel.Splits {
		for by, is := range map[string]bool{views.ByQueries: len(split.Queries) > 0, views.ByRanges: len(split.Ranges) > 0, views.BySteps: split.Step > 0} {
			if is {
				values.Set(views.ItemName("splits", i, "by"), by)
			}
		}
	}
	return values
}

// panelForm reads the inputs under a path, and keeps the first that cannot be read.
type panelForm struct {
	values url.Values
	path   string
	err    *error
}

func (f panelForm) text(key string) string { return strings.TrimSpace(f.values.Get(f.path + key)) }

func (f panelForm) optional(key string) *float64 {
	if f.text(key) == "" {
		return nil
	}
	number, err := strconv.ParseFloat(f.text(key), 64)
	if err != nil && *f.err == nil {
		*f.err = fault.InField(f.path+key, "%.40q is not a number such as 10 or 0.5.", f.text(key))
	}
	return &number
}

func (f panelForm) number(key string) float64 { return *cmp.Or(f.optional(key), new(0.0)) }

func (f panelForm) whole(key string) int {
	number, err := strconv.Atoi(cmp.Or(f.text(key), "0"))
	if err != nil && *f.err == nil {
		*f.err = fault.InField(f.path+key, "%.40q is not a whole number.", f.text(key))
	}
	return number
}

func (f panelForm) items(list string) (items []panelForm) {
	for i := range views.Items(f.values, f.path+list) {
		items = append(items, panelForm{f.values, views.ItemName(f.path+list, i, "") + ".", f.err})
	}
	return items
}

// typedPanel reads the inputs that the panel's kind has. Others may be left from another kind.
func typedPanel(values url.Values) (p models.Panel, err error) {
	f := panelForm{values: values, err: &err}
	p = models.Panel{ID: f.text("id"), Kind: models.PanelKind(f.text("kind")), Title: f.text("title"), Description: f.text("description")}
	if p.Kind == models.MarkdownPanel {
		p.Markdown = strings.ReplaceAll(values.Get("markdown"), "\r\n", "\n")
		return p, nil
	}
	p.Query, p.From, p.To = f.text("query"), f.text("from"), f.text("to")
	if display := models.Display(f.text("display")); slices.Index(p.Kind.Displays(), display) > 0 {
		p.Display = display
	}
	switch p.Table = f.text("table"); p.Kind {
	case models.SQLPanel:
		p.SQL, p.Stack = strings.ReplaceAll(f.text("sql"), "\r\n", "\n"), f.text("stack")
		return p, nil
	case models.TablePanel:
		for line := range strings.Lines(f.text("columns")) {
			if name := strings.TrimSpace(line); name != "" {
				p.Columns = append(p.Columns, name)
			}
		}
		p.Sort, p.Ascending, p.Limit = f.text("sort"), f.text("ascending") != "", f.whole("limit")
		return p, err
	case models.HistogramPanel:
		p.Interval, p.Stack = f.text("interval"), f.text("stack")
	}
	for _, m := range f.items("metrics") {
		p.Metrics = append(p.Metrics, models.PanelMetric{
			Metric: cmp.Or(m.text("metric"), "count"), Label: m.text("label"), Query: m.text("query"),
			Transform: models.Transform(m.text("transform")), Scale: m.number("scale"), Unit: m.text("unit"),
		})
	}
	for _, s := range f.items("splits") {
		// One that has only just been added does not spoil the preview.
		if split := s.split(); split.Field != "" || len(split.Queries) > 0 {
			p.Splits = append(p.Splits, split)
		}
	}
	return p, err
}

func (f panelForm) split() models.Split {
	split := models.Split{Field: f.text("field"), Label: f.text("label")}
	switch f.text("by") {
	case views.ByQueries:
		split.Field = ""
		for _, q := range f.items(views.ByQueries) {
			split.Queries = append(split.Queries, models.NamedQuery{Label: q.text("label"), Query: q.text("query")})
		}
		return split
	case views.ByRanges:
		for _, r := range f.items(views.ByRanges) {
			split.Ranges = append(split.Ranges, models.NumberRange{Label: r.text("label"), From: r.optional("from"), To: r.optional("to")})
		}
		return split
	case views.BySteps:
		if split.Step = f.number("step"); split.Step == 0 && *f.err == nil {
			*f.err = fault.InField(f.path+"step", "Give the width of a step, such as 100.")
		}
	default:
		split.OrderBy, split.Ascending = f.text("order_by"), f.text("ascending") != ""
	}
	split.Size, split.Missing, split.HideOther = f.whole("size"), f.text("missing") != "", f.text("hide_other") != ""
	return split
}

// reshaped does what a button of the editor asks: "add LIST", or "drop LIST[N]".
func reshaped(values url.Values, do string) url.Values {
	verb, target, _ := strings.Cut(do, " ")
	if verb == "add" {
		values.Set(views.ItemName(target, views.Items(values, target), ""), "")
	}
	open := strings.LastIndex(target, "[")
	dropped, err := strconv.Atoi(strings.TrimSuffix(target[open+1:], "]"))
	if verb != "drop" || open < 0 || err != nil {
		return values
	}
	kept := maps.Clone(values)
	maps.DeleteFunc(kept, func(name string, _ []string) bool { return strings.HasPrefix(name, target[:open+1]) })
	for name, value := range values {
		rest, inList := strings.CutPrefix(name, target[:open+1])
		number, key, _ := strings.Cut(rest, "]")
		if at, err := strconv.Atoi(number); inList && err == nil && at < dropped {
			kept[name] = value
		} else if inList && err == nil && at > dropped {
			kept[views.ItemName(target[:open], at-1, "")+key] = value
		}
	}
	return kept
}
