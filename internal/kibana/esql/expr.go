package esql

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The levels of precedence that have more than their operators.
const negation, comparison = 2, 3

func (p *parser) binary(level int) Expr {
	levels := [][]string{{"or"}, {"and"}, negation: nil, comparison: {"==", "!=", "<", "<=", ">", ">="}, {"+", "-"}, {"*", "/", "%"}}
	if level == len(levels) {
		return p.cast()
	}
	if level == negation && p.take("not") != "" {
		return Expr{Op: "not", Args: []Expr{p.binary(level)}}
	}
	left := p.binary(level + 1)
	for op := p.take(levels[level]...); op != ""; op = p.take(levels[level]...) {
		left = Expr{Op: op, Args: []Expr{left, p.binary(level + 1)}}
	}
	if level == comparison {
		return p.test(left)
	}
	return left
}

// test reads IS NULL, IN, LIKE and RLIKE, each with or without NOT.
func (p *parser) test(subject Expr) Expr {
	is, negated := p.take("is") != "", p.take("not") != ""
	test := Expr{Op: p.take("null", "in", "like", "rlike"), Args: []Expr{subject}}
	switch {
	case test.Op == "" && !is && !negated:
		return subject
	case test.Op == "" || is != (test.Op == "null"):
		p.fail()
	case test.Op != "null" && p.take("(") != "":
		test.Args = append(test.Args, p.arguments()...)
	case test.Op != "null":
		test.Args = append(test.Args, p.operand())
	}
	if negated {
		return Expr{Op: "not", Args: []Expr{test}}
	}
	return test
}

func (p *parser) arguments() (all []Expr) {
	if p.take(")") != "" {
		return nil
	}
	for more := true; more; more = p.take(",") != "" {
		all = append(all, p.binary(0))
	}
	p.expect(")")
	return all
}

func (p *parser) cast() Expr {
	value := p.operand()
	for p.take("::") != "" {
		value = Expr{Op: "to_" + strings.ToLower(p.next()), Args: []Expr{value}}
	}
	return value
}

func (p *parser) operand() Expr {
	word := p.next()
	switch start, _ := utf8.DecodeRuneInString(word); {
	case word == "(":
		inner := p.binary(0)
		p.expect(")")
		return inner
	case word == "-":
		negative := p.operand()
		if negative.Op != Number || strings.HasPrefix(negative.Value, "-") {
			return Expr{Op: "negative", Args: []Expr{negative}}
		}
		return Expr{Op: Number, Value: "-" + negative.Value}
	case start == '"' && len(word) > 1:
		return Expr{Op: Text, Value: unquote(word)}
	case unicode.IsDigit(start):
		return p.number(word)
	case word != "*" && !unicode.IsLetter(start) && !strings.ContainsRune("_@?`", start):
		if word != "" {
			p.at--
		}
		p.fail()
		return Expr{}
	case p.take("(") != "":
		return Expr{Op: strings.ToLower(word), Args: p.arguments()}
	}
	return Expr{Op: Name, Value: strings.ReplaceAll(word, "`", "")}
}

// number reads a length of time, such as 5 minutes, as the text 5m.
func (p *parser) number(digits string) Expr {
	unit, isTime := map[string]string{
		"second": "s", "sec": "s", "": "s", "minute": "m", "min": "m", "m": "m", "hour": "h", "h": "h", "day": "d", "d": "d",
		"week": "w", "w": "w", "month": "M", "mo": "M", "year": "y", "y": "y",
	}[strings.TrimSuffix(strings.ToLower(p.peek()), "s")]
	if !isTime || p.peek() == "" {
		return Expr{Op: Number, Value: digits}
	}
	p.at++
	return Expr{Op: "interval", Value: digits + unit}
}
