package pipeline

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

func compileDate(_ *Pipeline, s models.Step) (action, error) {
	format, err := decode.NewTimeFormat(s.Format)
	if err != nil {
		return nil, fault.InField("format", "The format %s.", err)
	}
	var zone *time.Location
	if s.TimeZone != "" {
		if zone, err = record.ParseZone(s.TimeZone); err != nil {
			return nil, fault.InField("time_zone", "%s", fault.From(err).Message)
		}
	}
	return func(r *Runner) string {
		at := r.find(s.Field)
		if r.missing(at) {
			return s.Field + " is missing"
		}
		when, cause := r.readTime(format, cmp.Or(zone, r.setting.Zone), r.fields[at].String())
		if cause != "" {
			return s.Field + " " + cause
		}
		r.time = when
		r.cut(at)
		return ""
	}, checkName("field", s.Field)
}

func compileRename(p *Pipeline, s models.Step) (action, error) {
	if s.Field == record.Timestamp {
		return nil, fault.InField("field", "Every line keeps its timestamp.")
	}
	p.Extractions = appendExtraction(p.Extractions, models.Extraction{Source: s.Field, Field: s.To, Whole: true})
	return func(r *Runner) string {
		r.found = r.found[:0]
		for at := len(r.fields) - 1; at >= 0; at-- {
			if name := r.fields[at].Name; isUnder(name, s.Field) && !r.missing(at) {
				field := record.Field{Name: s.To + name[len(s.Field):], Value: r.cut(at)}
				e := models.Extraction{Source: name, Field: field.Name, Whole: true, Array: field.Kind == record.Array, FromLine: name != s.Field}
				r.lineage.note(e)
				r.noteOverlaps(piece{name: field.Name, text: field.Text}, r.horizon(), e)
				r.found = append(r.found, field)
			}
		}
		for _, field := range slices.Backward(r.found) {
			r.put(field.Name, field.Value)
		}
		return ""
	}, errors.Join(checkName("field", s.Field), checkName("to", s.To))
}

func compileConvert(_ *Pipeline, s models.Step) (action, error) {
	switch {
	case !slices.Contains([]string{"int", "float", "bool", "string"}, s.To):
		return nil, fault.InField("to", "Convert to int, float, bool or string.")
	case slices.Contains(record.CSVCore(), s.Field):
		return nil, fault.InField("field", "The type of %s cannot change.", s.Field)
	}
	return func(r *Runner) string {
		at := r.find(s.Field)
		if at < 0 {
			return ""
		}
		value, ok := convert(r.fields[at].Value, s.To)
		if !ok {
			return s.Field + " is no " + s.To
		}
		value.Text = cmp.Or(value.Text, r.fields[at].Text) // for noteOverlaps
		r.fields[at].Value = value
		return ""
	}, checkName("field", s.Field)
}

// convert never rounds: 1.5 is no int.
func convert(value record.Value, to string) (record.Value, bool) {
	text := strings.TrimSpace(value.String())
	switch to {
	case "string":
		return record.Text(value.String()), true
	case "bool":
		truth, known := map[string]bool{"true": true, "yes": true, "1": true, "false": false, "no": false, "0": false}[strings.ToLower(text)]
		return record.Value{Kind: record.Bool, Bool: truth}, known
	}
	if integer, err := strconv.ParseInt(text, 10, 64); err == nil {
		return record.Integer(integer), true
	}
	number, err := strconv.ParseFloat(text, 64)
	isDecimal := strings.Trim(text, "+-.0123456789eE") == "" && strings.ContainsAny(text, ".eE")
	return record.Value{Kind: record.Number, Number: number}, err == nil && isDecimal && (to == "float" || number == math.Trunc(number))
}

func compileSet(p *Pipeline, s models.Step) (action, error) {
	// The value tells that the condition held, so it counts as extracted from what that tests.
	if condition, err := syntax.Parse(s.If); err == nil {
		for term := range syntax.Terms(condition) {
			p.Extractions = appendExtraction(p.Extractions, models.Extraction{Source: cmp.Or(term.Field.Name, record.Message), Field: s.Field})
		}
	}
	var value record.Value
	text, err := json.Marshal(s.Value)
	if err == nil {
		err = value.UnmarshalJSON(text)
	}
	if number, isFloat := s.Value.(float64); err != nil || text[0] == '{' || isFloat && math.Abs(number) >= record.MaxExact {
		return nil, fault.InField("value", "Give a value: text, a number below 2^53, a boolean or a list.")
	}
	return func(r *Runner) string {
		r.put(s.Field, value)
		return ""
	}, checkName("field", s.Field)
}

func compileRemove(_ *Pipeline, s models.Step) (action, error) {
	if s.Field == record.Timestamp {
		return nil, fault.InField("field", "Every line keeps its timestamp.")
	}
	return func(r *Runner) string {
		for at := len(r.fields) - 1; at >= 0; at-- {
			if isPartOf(r.fields[at].Name, s.Field) {
				r.cut(at)
			}
		}
		return ""
	}, checkName("field", s.Field)
}

func compileDrop(_ *Pipeline, s models.Step) (action, error) {
	if strings.TrimSpace(s.Query+s.If) == "" {
		return nil, fault.InField("query", "Write the search that finds the lines to drop, as in level:debug.")
	}
	finds, err := compileCondition("query", s.Query)
	return func(r *Runner) string {
		r.dropped = finds == nil || finds(r)
		return ""
	}, err
}
