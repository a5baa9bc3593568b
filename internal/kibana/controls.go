package kibana

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/internal/kibana/esquery"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// asControls converts a panel into no panel, and leaves its controls for the board.
func (c *conversion) asControls(controls ...gjson.Result) ([]chart, error) {
	c.controls = controls
	c.Note("Its controls are the board's variables, above the panels.")
	return nil, nil
}

// controlsOf lists the controls above a dashboard, in their order.
func controlsOf(dashboard gjson.Result) (controls []gjson.Result, err error) {
	all, err := embedded(first(dashboard, "controlGroupInput.panelsJSON", "pinned_panels.panels"))
	all.ForEach(func(_, control gjson.Result) bool {
		controls = append(controls, control)
		return true
	})
	slices.SortStableFunc(controls, func(a, b gjson.Result) int { return cmp.Compare(a.Get("order").Int(), b.Get("order").Int()) })
	return controls, err
}

// addControl makes a variable. What was chosen in it, and a variable cannot hold, is returned as a condition.
func (c *conversion) addControl(board *models.BoardDefinition, control gjson.Result) (syntax.Node, error) {
	input := first(control, "explicitInput", "config", "@this")
	name := first(input, "fieldName", "field_name").Str
	variable := models.BoardVariable{Field: field(name), Label: line(first(input, "title", "label").Str)}
	if name == "" {
		c.Note("The control %.60q is not of a field's values, and is left out.", cmp.Or(variable.Label, control.Get("type").Str))
		return syntax.All{}, nil
	}
	chosen, err := c.chosen(name, input)
	if err != nil {
		return nil, fmt.Errorf("the control for %.60s cannot be translated: %w", name, err)
	}
	values := first(input, "selectedOptions", "selected_options").Array()
	switch {
	case slices.ContainsFunc(board.Variables, func(other models.BoardVariable) bool { return other.Field == variable.Field }):
	case len(board.Variables) == dashboards.MaxVariables || variable.Field != line(variable.Field):
		c.Note("There is no room for the control for %.60s.", name)
	case len(values) > 0 && len(values) <= 100 && !input.Get("exclude").Bool():
		for _, value := range values {
			variable.Default = append(variable.Default, value.String())
		}
		chosen = syntax.All{}
		fallthrough
	default:
		board.Variables = append(board.Variables, variable)
	}
	return chosen, nil
}

func (c *conversion) chosen(name string, input gjson.Result) (node syntax.Node, err error) {
	var tests []syntax.Node
	keep := func(test syntax.Node, failure error) { tests, err = append(tests, test), cmp.Or(err, failure) }
	for _, value := range first(input, "selectedOptions", "selected_options").Array() {
		keep(esquery.Equal(name, value.String()))
	}
	if first(input, "existsSelected", "exists_selected").Bool() {
		keep(esquery.Exists(name))
	}
	if len(tests) > 0 && input.Get("exclude").Bool() {
		return esquery.Negate(esquery.AnyOf(tests...)), err
	} else if len(tests) > 0 {
		return esquery.AnyOf(tests...), err
	}
	for i, operator := range []string{">=", "<="} {
		if bound := input.Get(fmt.Sprint("value.", i)).String(); bound != "" {
			keep(c.Compare(name, operator, bound))
		}
	}
	return syntax.AllOf(tests...), err
}
