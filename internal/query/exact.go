package query

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// test is the exact test of a term on one source. It alone decides what matches; indexes only narrow.
func (c *filterCompiler) test(term term, source catalog.Source) string {
	switch {
	case source.Type == catalog.ArrayType:
		return c.testArray(term, source)
	case term.Op == syntax.Exists:
		return present(source)
	case source.Core == record.Level && term.Field.Scope == syntax.Named:
		return c.testLevel(term, source)
	case term.Op == syntax.Range:
		return and(presentIfCore(source), c.bound(source, term.Low, ">"), c.bound(source, term.High, "<"))
	case term.Op != syntax.Regexp && len(term.Value.Parts) == 1:
		return c.testLiteral(term, source)
	default:
		return and(presentIfCore(source), matches(term, source))
	}
}

func (c *filterCompiler) testLiteral(term term, source catalog.Source) string {
	if words := term.anyWord; len(words) > 0 && source.Type != models.StringColumn && source.Type != models.LabelColumn {
		conditions := make([]string, len(words))
		for i, word := range words {
			term.Value.Parts, term.anyWord = []string{word}, nil
			conditions[i] = c.testLiteral(term, source)
		}
		return or(conditions...)
	}
	text := term.Value.Parts[0]
	switch source.Type {
	case models.IntColumn, models.FloatColumn:
		if number, ok := numberLiteral(text); ok {
			return and(c.withinExtremes(source, "=", text), source.SQL+" = "+number)
		}
		return never
	case models.BoolColumn:
		if term.Op == syntax.Has {
			text = strings.ToLower(text)
		}
		if text == "true" || text == "false" {
			return source.SQL + " = " + text
		}
		return never
	case models.TimeColumn:
		if at, ok := ParseInstant(text, c.zone, c.now); ok {
			return source.SQL + " = " + logdb.Time(at)
		}
	case models.IPColumn:
		if address, err := netip.ParseAddr(text); err == nil && address.Zone() == "" && term.Op == syntax.Equals {
			return and(c.hint(source.SQL+" = toIPv6("+logdb.Quote(address.String())+")"), matches(term, source))
		}
	}
	if text == "" {
		return and(presentIfCore(source), matches(term, source))
	}
	if source.Among != "" && term.Op == syntax.Equals {
		return and(c.hint("has("+source.Among+", "+logdb.Quote(text)+")"), matches(term, source))
	}
	return matches(term, source)
}

// bound compares a source with one end of a range. The operator is > or <.
func (c *filterCompiler) bound(source catalog.Source, bound *syntax.Bound, operator string) string {
	if bound == nil {
		return always
	}
	if bound.Inclusive {
		operator += "="
	}
	compare := func(left, right string) string { return left + " " + operator + " " + right }
	if source.Type == models.TimeColumn {
		if at, ok := ParseInstant(bound.Text, c.zone, c.now); ok {
			return compare(source.SQL, logdb.Time(at))
		}
		if source.Core != "" {
			c.err = &UnreadableTime{fault.InField("q", "%q is not a time. %s", bound.Text, TimeForms), bound.Text}
		}
	}
	number, numeric := numberLiteral(bound.Text)
	switch {
	case !numeric || bound.Quoted:
		return compare(textOf(source), logdb.Quote(bound.Text))
	case source.Type == models.IntColumn || source.Type == models.FloatColumn:
		return and(c.withinExtremes(source, operator[:1]+"=", bound.Text), compare(source.SQL, number))
	case source.Type == models.StringColumn || source.Type == models.LabelColumn:
		integer := integerIn(source.SQL)
		return fmt.Sprintf("if(%s IS NULL, %s, %s)", integer, compare(floatIn(source.SQL), number), compare(integer, number))
	default:
		return never
	}
}

// withinExtremes lets an index skip the lines that are far from a number. That may be rounded, so the operator must include it.
func (c *filterCompiler) withinExtremes(source catalog.Source, operator, number string) string {
	rounded, err := strconv.ParseFloat(number, 64)
	if source.Extremes == "" || err != nil {
		return always
	}
	return c.hint(source.Extremes + " " + operator + " " + strconv.FormatFloat(rounded, 'e', -1, 64))
}

// UnreadableTime is the error for a comparison of the timestamp with Text.
type UnreadableTime struct {
	Fault *fault.Error
	Text  string
}

func (e *UnreadableTime) Error() string { return e.Fault.Error() }
func (e *UnreadableTime) Unwrap() error { return e.Fault }

// testLevel reads the term's values as stored levels were read, and orders the known ones by severity.
func (c *filterCompiler) testLevel(term term, source catalog.Source) string {
	source.Core = ""
	// wanted are texts of which a matching level holds one, where that is known.
	var wanted []string
	var condition string
	if term.Op == syntax.Range {
		wanted, condition = c.levelRange(term, source)
	} else {
		if term.Op != syntax.Regexp && len(term.Value.Parts) == 1 {
			term.Value.Parts = []string{record.NormalLevel(term.Value.Parts[0])}
			wanted = term.Value.Parts
		}
		condition = c.test(term, source)
	}
	onlyErrors := len(wanted) > 0 && !slices.ContainsFunc(wanted, func(level string) bool { return level != "error" && level != "fatal" })
	if onlyErrors {
		if c.generation.GroupsErrors() {
			return and(c.hint(catalog.IsError+" = 1"), condition)
		}
		return condition
	}
	return and(source.SQL+" != ''", condition)
}

func (c *filterCompiler) levelRange(term term, source catalog.Source) (levels []string, condition string) {
	levels = record.Levels()
	first, last := 0, len(levels)-1
	for _, end := range []struct {
		bound *syntax.Bound
		index *int
		step  int
	}{{term.Low, &first, 1}, {term.High, &last, -1}} {
		if end.bound == nil {
			continue
		}
		if *end.index = slices.Index(levels, record.NormalLevel(end.bound.Text)); *end.index < 0 {
			return nil, c.test(term, source)
		}
		if !end.bound.Inclusive {
			*end.index += end.step
		}
	}
	if first > last {
		return nil, never
	}
	levels = levels[first : last+1]
	return levels, source.SQL + " IN (" + logdb.QuoteAll(levels) + ")"
}

// testArray matches if any element does.
func (c *filterCompiler) testArray(term term, source catalog.Source) string {
	if term.Op == syntax.Exists && term.Field.Type == syntax.AnyType {
		return present(source)
	}
	var conditions []string
	for _, element := range elementSources("e", term.Field.Type) {
		conditions = append(conditions, c.test(term, element))
	}
	if term.Op == syntax.Has && covers(term.Field.Type, models.StringColumn) {
		conditions = append(conditions, c.test(term, unescapedStrings("e")))
	}
	return anyOf("e", elementsOf(source.SQL), or(conditions...))
}
