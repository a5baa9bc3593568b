package syntax

import "strings"

// comparison reads the value after >, >=, < or <=.
func (p *parser) comparison(about subject) (Node, error) {
	start := p.at
	bound, err := p.bound(endsWord)
	if err != nil {
		return nil, err
	}
	if bound == nil {
		return nil, p.fail(start, "%s cannot compare with *. Give it a value, or write name:* to find where a field is present.", about.comparison)
	}
	bound.Inclusive = strings.HasSuffix(about.comparison, "=")
	if strings.HasPrefix(about.comparison, ">") {
		return Term{Field: about.field, Op: Range, Low: bound}, nil
	}
	return Term{Field: about.field, Op: Range, High: bound}, nil
}

// bound reads one end of a range. It is nil for *, which leaves that end open.
func (p *parser) bound(ends func(rune) bool) (*Bound, error) {
	start := p.at
	value, err := p.value(ends)
	switch {
	case err != nil || value.isLoneWildcard():
		return nil, err
	case p.at == start:
		return nil, p.fail(start, "a single value to compare with is missing. Write it as in status>=500 or status:[500 TO 599].")
	case len(value.Parts) > 1:
		return nil, p.fail(start, "a comparison cannot use a wildcard. Give a whole value, or put it in quotes if the * is meant literally.")
	}
	return &Bound{Text: value.Parts[0], Quoted: value.Quoted}, nil
}

// seesInterval tells [500 TO 599] from a value in brackets, such as [main] or [::1]:80.
func (p *parser) seesInterval() bool {
	return (p.sees("[") || p.sees("{")) && !strings.ContainsAny(p.rawWord(), "]}") || p.sees(`["`) || p.sees(`{"`)
}

func (p *parser) interval(field Field) (Node, error) {
	open, includesLow := p.at, p.sees("[")
	p.at++
	low, err := p.intervalEnd()
	if err != nil {
		return nil, err
	}
	if !p.takeKeyword("TO") {
		return nil, p.fail(p.at, "a range needs TO here, as in [500 TO 599]. To look for text that starts with a bracket, put it in quotes.")
	}
	high, err := p.intervalEnd()
	if err != nil {
		return nil, err
	}
	includesHigh := p.take("]")
	if !includesHigh && !p.take("}") {
		return nil, p.fail(open, "this range is not closed after its second value. Add a ], and put a value that has spaces in quotes.")
	}
	if low == nil && high == nil {
		return present(field), nil
	}
	if low != nil {
		low.Inclusive = includesLow
	}
	if high != nil {
		high.Inclusive = includesHigh
	}
	return Term{Field: field, Op: Range, Low: low, High: high}, nil
}

func (p *parser) intervalEnd() (*Bound, error) {
	p.skipSpace()
	defer p.skipSpace()
	return p.bound(func(r rune) bool { return r == ']' || r == '}' || endsWord(r) })
}
