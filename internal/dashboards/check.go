package dashboards

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// The limits of a board.
const (
	MaxPanels    = 100
	MaxVariables = 20
	// MaxName bounds, in characters, a name, a title or a label.
	MaxName = 200
	// MinRefresh is the floor under every refresh rate.
	MinRefresh = 10 * time.Second

	maxChosen     = 100
	maxBoardBytes = 512 << 10
)

// Previous is the comparison with the period that ends where the range starts.
const Previous = "previous"

// Check finds what is wrong with a Spec, whatever its tables hold. The error's field is a path, such as panels[2].metrics[0].query.
func Check(spec Spec, now time.Time) error {
	switch text, err := json.Marshal(spec); {
	case strings.TrimSpace(spec.Name) == "":
		return fault.InField("name", "Give the board a name.")
	case len(spec.Panels) > MaxPanels:
		return fault.InField("panels", "A board has at most %d panels. Divide this one.", MaxPanels)
	case len(spec.Variables) > MaxVariables:
		return fault.InField("variables", "A board has at most %d variables.", MaxVariables)
	case err != nil || len(text) > maxBoardBytes:
		return fault.InField("panels", "A board can have up to %d KiB as JSON, and its numbers must be finite.", maxBoardBytes>>10)
	}
	err := cmp.Or(checkLine("name", spec.Name), checkQuery("query", spec.Query, now), checkRange(spec.From, spec.To, now),
		checkCompare(spec.Compare), checkRefresh(spec.Refresh))
	for i, variable := range spec.Variables {
		err = cmp.Or(err, within(fmt.Sprintf("variables[%d]", i), fmt.Sprint("Variable ", i+1), checkVariable(variable, spec, i)))
	}
	for i, panel := range spec.Panels {
		mistake := CheckPanel(panel, now)
		switch {
		case mistake != nil:
		case len(panel.ID) > 64 || strings.Trim(strings.ToLower(panel.ID), "abcdefghijklmnopqrstuvwxyz0123456789_-") != "":
			mistake = fault.InField("id", "An id has up to 64 letters, digits, hyphens and underscores.")
		case panel.ID != "" && slices.ContainsFunc(spec.Panels[:i], func(other models.Panel) bool { return other.ID == panel.ID }):
			mistake = fault.InField("id", "Another panel has the id %q.", panel.ID)
		default:
			mistake = checkTable(panel, spec.Table)
		}
		name := fmt.Sprint("Panel ", i+1)
		if panel.Title != "" {
			name = fmt.Sprintf("Panel %.60q", panel.Title)
		}
		err = cmp.Or(err, within(fmt.Sprintf("panels[%d]", i), name, mistake))
	}
	return err
}

func checkTable(panel models.Panel, usual string) error {
	if panel.Table+usual == "" && panel.Kind != models.SQLPanel && panel.Kind != models.MarkdownPanel {
		return fault.InField("table", "Name the table to read, for the panel or for the whole board.")
	}
	return nil
}

// within says in which part of a larger thing a mistake lies.
func within(path, name string, err error) error {
	if err == nil {
		return nil
	}
	mistake := *fault.From(err)
	mistake.Field, mistake.Message = strings.TrimSuffix(path+"."+mistake.Field, "."), name+": "+mistake.Message
	return &mistake
}

func checkVariable(variable models.BoardVariable, spec Spec, at int) error {
	switch {
	case strings.TrimSpace(variable.Field) == "":
		return fault.InField("field", "Name the field whose values it offers.")
	case slices.ContainsFunc(spec.Variables[:at], func(other models.BoardVariable) bool { return other.Field == variable.Field }):
		return fault.InField("field", "The board already has a variable for %.60q.", variable.Field)
	case variable.Table+spec.Table == "":
		return fault.InField("table", "Name the table that has its values, for the variable or for the whole board.")
	case len(variable.Default) > maxChosen:
		return fault.InField("default", "Choose at most %d values.", maxChosen)
	}
	return cmp.Or(checkLine("field", variable.Field), checkLine("label", variable.Label))
}

func checkLine(key, text string) error {
	if utf8.RuneCountInString(text) > MaxName || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return fault.InField(key, "The %s must be one line of up to %d characters.", key, MaxName)
	}
	return nil
}

func checkQuery(key, text string, now time.Time) error {
	node, err := syntax.Parse(text)
	if err == nil {
		err = query.Check(node, now)
	}
	if err == nil {
		return nil
	}
	mistake := *fault.From(err)
	mistake.Field = key
	return &mistake
}

func checkRange(from, to string, now time.Time) error {
	start, startOK := query.ParseInstant(cmp.Or(from, "0"), time.UTC, now)
	end, endOK := query.ParseInstant(cmp.Or(to, "now"), time.UTC, now)
	switch {
	case !startOK:
		return fault.InField("from", "The start of the range, %.60q, is not a time. %s", from, query.TimeForms)
	case !endOK:
		return fault.InField("to", "The end of the range, %.60q, is not a time. %s", to, query.TimeForms)
	case start > end:
		return fault.InField("from", "The range ends before it starts. Swap from and to.")
	}
	return nil
}

func checkCompare(text string) error {
	if length, ok := query.ParseDuration(text); text != "" && text != Previous && (!ok || length < time.Second) {
		return fault.InField("compare", "Compare with %q, or with a length of time ago such as 1d or 7d.", Previous)
	}
	return nil
}

func checkRefresh(text string) error {
	if every, ok := query.ParseDuration(text); text != "" && (!ok || every < MinRefresh || every > 24*time.Hour) {
		return fault.InField("refresh", "The refresh must be a length of time from %s to 1d, such as 1m.", MinRefresh)
	}
	return nil
}
