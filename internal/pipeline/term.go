package pipeline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// term tests one value as package query has the engine test it.
type term struct {
	syntax.Term
	// literal is set for a value without wildcards, whose text and number these are.
	literal bool
	text    string
	number  number
	// pattern is nil where the whole text is compared.
	pattern *regexp.Regexp
	// needle is lower-case ASCII that every match holds, in some letter case.
	needle string
	bounds []bound
	// bySeverity is set for a range of the known levels.
	bySeverity bool
}

type bound struct {
	*syntax.Bound
	// side is 1 for the lower, and -1 for the upper.
	side   int
	number number
}

func (b bound) allows(order int) bool { return order == b.side || order == 0 && b.Inclusive }

func newTerm(source syntax.Term) (t *term, err error) {
	t = &term{Term: source, literal: source.Op != syntax.Regexp && len(source.Value.Parts) == 1}
	isLevel := t.Field.Scope == syntax.Named && t.Field.Name == record.Level
	if t.Field.Name == record.ID {
		return t, fault.New(fault.Invalid, "A line has no _id until it is stored.")
	}
	if t.literal {
		if t.text = t.Value.Parts[0]; isLevel {
			t.text = record.NormalLevel(t.text)
		}
		t.Value.Parts, t.number = []string{t.text}, typedNumber(t.text)
	}
	t.bySeverity = isLevel
	for _, b := range []bound{{Bound: t.Low, side: 1}, {Bound: t.High, side: -1}} {
		if b.Bound != nil {
			if !b.Quoted {
				b.number = typedNumber(b.Text)
			}
			t.bounds, t.bySeverity = append(t.bounds, b), t.bySeverity && severity(b.Text) >= 0
		}
	}
	switch {
	case t.Op == syntax.Regexp:
		t.pattern, err = regexp.Compile(t.Value.Parts[0])
	case t.Op == syntax.Has:
		t.pattern, err = regexp.Compile(t.Value.WordPattern())
		t.needle = needleOf(t.Value.Parts)
	case t.Op == syntax.Equals && !t.literal:
		t.pattern, err = regexp.Compile(t.Value.WholePattern())
	}
	if err != nil {
		return t, fault.Wrap(err, fault.Invalid, "A term is too large.")
	}
	return t, nil
}

func severity(level string) int { return slices.Index(record.Levels(), record.NormalLevel(level)) }

func (t *term) test(value record.Value) bool {
	kind := [record.KindCount]syntax.Type{syntax.Str, syntax.Num, syntax.Num, syntax.Bool, syntax.Str}[value.Kind]
	switch {
	case t.Field.Type != syntax.AnyType && t.Field.Type != kind:
		return false
	case t.Op == syntax.Exists:
		return true
	case t.Op == syntax.Range:
		return !slices.ContainsFunc(t.bounds, func(b bound) bool { return !t.within(b, value) })
	case t.literal && kind == syntax.Num:
		return t.number.valid && numberOf(value).compare(t.number) == 0
	case t.literal && kind == syntax.Bool:
		return value.String() == t.text || t.Op == syntax.Has && value.String() == strings.ToLower(t.text)
	case t.pattern == nil:
		return value.Text == t.text
	}
	text := value.String()
	return holdsFolded(text, t.needle) && t.pattern.MatchString(text)
}

func (t *term) within(b bound, value record.Value) bool {
	switch {
	case t.bySeverity:
		return severity(value.Text) >= 0 && b.allows(cmp.Compare(severity(value.Text), severity(b.Text)))
	case b.number.valid:
		own := numberOf(value)
		return own.valid && b.allows(own.compare(b.number))
	}
	return b.allows(strings.Compare(value.String(), b.Text))
}

// testTime compares instants where the term names them, and else the time's text. A time without a zone is in UTC, as in a search.
func (t *term) testTime(r *Runner, nanos int64) bool {
	instant := func(text string) (int64, bool) { return query.ParseInstant(text, time.UTC, r.setting.Now) }
	if t.Field.Type != syntax.AnyType && t.Field.Type != syntax.Str {
		return false
	}
	if t.Op == syntax.Range {
		return !slices.ContainsFunc(t.bounds, func(b bound) bool {
			if at, ok := instant(b.Text); ok {
				return !b.allows(cmp.Compare(nanos, at))
			}
			return !t.within(b, record.Text(timeText(nanos)))
		})
	}
	if at, ok := instant(t.text); ok && t.literal {
		return at == nanos
	}
	return t.test(record.Text(timeText(nanos)))
}

// needleOf leaves out k and s, each of which has a third case beyond ASCII.
func needleOf(parts []string) (longest string) {
	for run := range strings.FieldsFuncSeq(strings.Join(parts, " "), func(r rune) bool { return r <= ' ' || r >= 0x7F || strings.ContainsRune("kKsS", r) }) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return strings.ToLower(longest)
}

// holdsFolded spares most lines the pattern, which is many times slower.
func holdsFolded(text, needle string) bool {
	for at := 0; needle != "" && at+len(needle) <= len(text); at++ {
		if text[at]|0x20 == needle[0]|0x20 && strings.EqualFold(text[at:at+len(needle)], needle) {
			return true
		}
	}
	return needle == ""
}
