package kibana

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/internal/kibana/esquery"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// maxPanelsRead bounds the panels of one dashboard that get a line in the report.
const maxPanelsRead = 1000

// draft is a dashboard as a board that is not stored yet.
type draft struct {
	kibanaID string
	spec     dashboards.Spec
	report   BoardReport
	// made has, for each panel of the report, those of the spec that it became.
	made [][]models.Panel
}

// converter turns an export's dashboards into drafts.
type converter struct {
	*export
	now time.Time
	// tableFor gives the table of an index pattern, or nothing.
	tableFor func(pattern string) string
}

func (v converter) drafts() (all []draft, err error) {
	saved := v.ofKind("dashboard")
	if len(saved) == 0 {
		saved = []object{v.looseObjects()}
	}
	for _, dashboard := range saved {
		d, err := v.draft(dashboard)
		if err != nil {
			return nil, fmt.Errorf("the dashboard %.80q cannot be read: %w", d.spec.Name, err)
		}
		all = append(all, d)
	}
	return all, nil
}

// looseObjects is a dashboard for a file that has only visualizations and searches.
func (v converter) looseObjects() object {
	var panels []map[string]string
	for _, o := range v.ofKind("visualization", "lens", "search", "map") {
		panels = append(panels, map[string]string{"type": o.kind, "id": o.id})
	}
	text, _ := json.Marshal(map[string]any{"title": "From Kibana", "panelsJSON": panels}) // texts cannot fail
	return object{attributes: gjson.ParseBytes(text)}
}

func (v converter) draft(dashboard object) (d draft, err error) {
	a := dashboard.attributes
	d.kibanaID, d.spec.Name = dashboard.id, cmp.Or(line(a.Get("title").Str), "From Kibana")
	d.spec.Description = fmt.Sprintf("%.1000s", a.Get("description").Str)
	list, err := embedded(first(a, "panelsJSON", "panels"))
	panels := list.Array()
	if err != nil || len(panels) > maxPanelsRead || len(dashboard.references) > 10*maxPanelsRead {
		return d, cmp.Or(err, fmt.Errorf("it has over %d panels", maxPanelsRead))
	}
	shared := v.newConversion(v.now)
	condition, everyPanel, unshared := shared.boardCondition(&d.spec.BoardDefinition, a)
	grid := newLayout(a.Get("sections"), panels)
	d.report.Panels = []PanelReport{}
	for _, panel := range panels {
		c := v.newConversion(v.now)
		title, charts, err := c.panel(panel, dashboard.references)
		if slices.ContainsFunc(charts, func(ch chart) bool { return ch.Kind != models.MarkdownPanel }) {
			err = unshared
			for _, note := range everyPanel {
				c.Note("%s", note)
			}
		}
		for _, control := range c.controls {
			chosen, failure := c.addControl(&d.spec.BoardDefinition, control)
			if err = cmp.Or(err, failure); failure == nil {
				condition = syntax.AllOf(condition, chosen)
			}
		}
		var made []models.Panel
		if err == nil {
			made, err = v.place(charts, grid.of(panel), c.Notes, dashboards.MaxPanels-len(d.spec.Panels))
		}
		d.add(PanelReport{Title: title, Type: c.kind, Map: isMap(c.kind) || errors.Is(err, errMap), Changes: c.Notes}, made, err)
		shared.guessed = append(shared.guessed, c.guessed...)
	}
	d.spec.Panels = append(d.spec.Panels, grid.headings[:min(len(grid.headings), dashboards.MaxPanels-len(d.spec.Panels))]...)
	closeGaps(d.spec.Panels)
	d.spec.Query, err = esquery.Text(condition)
	d.finish(shared, a)
	return d, err
}

// boardCondition is what narrows all of a dashboard's panels, and the changes that they all share. If it has no equal, none of them has.
func (c *conversion) boardCondition(board *models.BoardDefinition, dashboard gjson.Result) (condition syntax.Node, changes []string, err error) {
	source, err := sourceOf(dashboard)
	if err == nil {
		condition, err = c.condition(source)
	}
	changes = slices.Clone(c.Notes)
	controls, unread := controlsOf(dashboard)
	for _, control := range controls[:min(len(controls), maxPanelsRead)] {
		var chosen syntax.Node
		if err == nil {
			chosen, err = c.addControl(board, control)
			condition = syntax.AllOf(condition, chosen)
		}
	}
	var text string
	if err = cmp.Or(err, unread); err == nil {
		text, err = esquery.Text(condition)
	}
	if err != nil {
		return syntax.All{}, nil, fmt.Errorf("the dashboard's own filter has no equal: %w", err)
	}
	fields := c.newConversion(c.now)
	fields.noteFields(models.Panel{Query: text})
	return condition, append(changes, fields.Notes...), nil
}

// place gives a panel's charts their tables, and shares its room among them. Each tells its viewers what was changed.
func (v converter) place(charts []chart, room models.Place, changes []string, free int) (panels []models.Panel, err error) {
	if len(charts) > free {
		return nil, fmt.Errorf("a board has at most %d panels", dashboards.MaxPanels)
	}
	for i, ch := range charts {
		if ch.Kind != models.MarkdownPanel {
			if ch.Table = v.tableFor(ch.index); ch.Table == "" {
				return nil, fmt.Errorf("no table was chosen for the index pattern %.100q", ch.index)
			}
			if len(changes) > 0 {
				ch.Description = strings.TrimSpace(ch.Description + "\n\nChanged from Kibana: " + strings.Join(changes, " "))
			}
		}
		if ch.Grid = room; len(charts) > 1 && room.H > 0 {
			ch.Grid.H = max(room.H/len(charts), leastHeight)
			ch.Grid.Y += i * (room.H / len(charts))
		}
		panels = append(panels, ch.Panel)
	}
	return panels, nil
}

func (d *draft) add(report PanelReport, made []models.Panel, err error) {
	report.Status = Converted
	if err != nil {
		report.Status, report.Reason, report.Changes = Skipped, sentence(err), nil
	} else if len(report.Changes) > 0 {
		report.Status = Changed
	}
	for _, panel := range made {
		report.Kinds = append(report.Kinds, panel.Kind)
	}
	report.Title = cmp.Or(report.Title, fmt.Sprint("Panel ", len(d.made)+1))
	d.report.Panels, d.made, d.spec.Panels = append(d.report.Panels, report), append(d.made, made), append(d.spec.Panels, made...)
}

// finish reads the dashboard's settings, and makes the first panel's table the board's.
func (d *draft) finish(c *conversion, dashboard gjson.Result) {
	if dashboard.Get("timeRestore").Type != gjson.False {
		d.spec.From, d.spec.To = c.timeRange(dashboard.Get("timeFrom").Str, dashboard.Get("timeTo").Str)
		if every := dashboard.Get("refreshInterval.value").Int(); every > 0 && !dashboard.Get("refreshInterval.pause").Bool() {
			d.spec.Refresh = fmt.Sprint(min(max(every/1000, int64(dashboards.MinRefresh.Seconds())), 86400), "s")
		}
	}
	for i := range d.spec.Panels {
		panel := &d.spec.Panels[i]
		if d.spec.Table = cmp.Or(d.spec.Table, panel.Table); panel.Table == d.spec.Table {
			panel.Table = ""
		}
	}
	if d.spec.Table == "" {
		d.spec.Variables = nil
	}
	if guessed := slices.Compact(slices.Sorted(slices.Values(c.guessed))); len(guessed) > 0 {
		c.Note("These fields are taken for keywords, which match only as a whole: %s. If one was text, change the = after it to a colon.", listed(guessed))
	}
	d.report.Name, d.report.Notes = d.spec.Name, c.Notes
}

func listed(names []string) string {
	const most = 12
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
