package syntax

import "strings"

// Want is what can be typed at a caret.
type Want uint8

// What a caret wants.
const (
	WantsNothing Want = iota
	WantsTerm         // a field and its operator, or a keyword
	WantsName         // a field alone, as its operator is there already
	WantsValue
)

// Caret is the place in a half-typed query at which the next key goes. Its places are byte offsets.
type Caret struct {
	Wants Want
	// Start and End are what a completion replaces, and Typed is the part of it before the caret, unquoted.
	Start, End int
	Typed      string
	// Field is the one whose value is wanted, or else the one that the word at or before the caret would name.
	Field Field
	// TakesOperator says that an operator for Field could replace the text from OperatorStart to End.
	TakesOperator bool
	OperatorStart int
	// TakesNot says that NOT could stand here, and TakesLogic that AND and OR could.
	TakesNot, TakesLogic bool
	// Rest is what the query asks of a line besides the value that is wanted. It is All where that cannot be read.
	Rest Node

	op Op
	// prefix is the str., num. or bool. before the name that is wanted.
	prefix Type
}

// CaretAt says what is being typed at a byte offset of text. It fails only for text that is too long or not UTF-8.
func CaretAt(text string, at int) (Caret, error) {
	if err := (&parser{scanner: scanner{text: text}}).checkText(); err != nil {
		return Caret{}, err
	}
	var before, current token
	for t := range tokens(text) {
		if t.start >= at {
			break
		}
		if t.end > at || t.end == at && t.isTypedOn(text) {
			current = t
			break
		}
		before = t
	}
	c := Caret{Start: at, End: at, Rest: All{}}
	depth := before.depth
	switch {
	case current.named && at <= current.nameEnd:
		c.Wants, c.Start, c.End = WantsName, current.start, current.nameEnd
		c.readName(text[c.Start:at])
	case current.kind != noToken && at < current.operatorEnd, current.kind == logicToken && !current.isTypedOn(text):
	case current.kind == noToken && before.kind == closeToken && before.end == at:
	case current.named || current.operatorEnd > current.start:
		c.inValue(text, at, current, current)
	case before.lacksValue():
		c.inValue(text, at, before, current)
	default:
		c.atTerm(text, at, before, current)
	}
	if c.Wants == WantsValue {
		c.Rest = restAround(text[:c.Start], text[c.End:], depth)
	}
	return c, nil
}

// isTypedOn reports whether a key at the token's end would add to it. The keyword "or" may be the start of order_id.
func (t token) isTypedOn(text string) bool {
	return t.kind == termToken || t.kind == logicToken && nameLength(text[t.start:t.end]) > 0
}

// inValue handles a caret after the operator of owner.
func (c *Caret) inValue(text string, at int, owner, current token) {
	if c.wantValue(owner.about); !c.cover(text, at, current) {
		c.Wants = WantsNothing
	} else if c.Wants == WantsName {
		c.readName(text[c.Start:at])
	}
	if c.Wants == WantsValue && owner.named && c.Start == c.End {
		c.TakesOperator, c.OperatorStart = true, owner.nameEnd
	}
}

func (c *Caret) wantValue(about subject) {
	c.Field, c.op = about.field, about.op
	if about.op == Exists {
		c.Wants = WantsName
	} else if about.op != Regexp && about.field.Scope == Named {
		c.Wants = WantsValue
	}
}

// atTerm handles a caret in or before a term that has no field of its own.
func (c *Caret) atTerm(text string, at int, before, current token) {
	if !c.cover(text, at, current) || current.about.op == Regexp {
		return
	}
	if !strings.HasPrefix(text[c.Start:c.End], `"`) {
		c.TakesNot = before.kind != logicToken || before.end < c.Start
		c.TakesLogic = before.kind == termToken || before.kind == closeToken
	}
	if before.group.field.Scope != Default {
		c.wantValue(before.group)
		return
	}
	c.Wants = WantsTerm
	c.readName(text[c.Start:at])
	word := current
	if word.kind == noToken && before.kind == termToken && !before.named {
		word = before
	}
	name := scanner{text: text[:word.end], at: word.start}
	if field, _, found := name.field(); found && word.end <= at && (name.done() || name.rest() == "!") {
		c.Field, c.TakesOperator, c.OperatorStart = field, true, name.at
	}
}

// cover sets Start, End and Typed to the token's value, if the caret is in it. It reports false for a finished one.
func (c *Caret) cover(text string, at int, t token) bool {
	if t.kind == noToken || at < t.valueStart {
		return true
	}
	if t.kind == openToken {
		return false
	}
	c.Start, c.End = t.valueStart, t.end
	typed := scanner{text: text[:at], at: c.Start}
	if !typed.sees(`"`) {
		parts, err := typed.bare(endsWord)
		c.Typed = strings.Join(parts, "")
		return err == nil && len(parts) == 1 // a wildcard is meant to stay
	}
	if _, err := typed.quoted(); err == nil {
		return false
	}
	// The next quote may well open a later term, which is not to be replaced.
	whole := scanner{text: text, at: c.Start}
	if _, err := whole.quoted(); err != nil || !whole.atWordEnd() {
		c.End = at
	}
	c.Typed = unclosed(text[c.Start:at])
	return true
}

// unclosed is the text after an opening quote.
func unclosed(text string) string {
	// The space keeps a last backslash from escaping the quote.
	inside, _ := (&scanner{text: text + ` "`}).quoted()
	return strings.TrimSuffix(inside, " ")
}

func (c *Caret) readName(typed string) {
	if c.prefix, typed = cutType(typed); strings.HasPrefix(typed, `"`) {
		typed = unclosed(typed)
	}
	c.Typed = typed
}
