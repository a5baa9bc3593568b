package syntax

import "strings"

// Print writes a tree as text that Parse reads as the same tree.
func Print(node Node) string {
	switch node := node.(type) {
	case And:
		return printParts(node, " ")
	case Or:
		return printParts(node, " OR ")
	case Not:
		return printNot(node)
	case Term:
		return printTerm(node)
	}
	return "*"
}

func printParts(parts []Node, separator string) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = Print(part)
		if _, looser := part.(Or); looser {
			texts[i] = "(" + texts[i] + ")"
		}
	}
	return strings.Join(texts, separator)
}

func printNot(not Not) string {
	switch inner := not.Node.(type) {
	case And, Or:
		return "NOT (" + Print(inner) + ")"
	case Term:
		if inner.Op == Equals {
			return printField(inner.Field) + "!=" + printValue(inner.Value)
		}
	}
	return "NOT " + Print(not.Node)
}

func printTerm(term Term) string {
	field := printField(term.Field)
	switch {
	case term.Op == Equals:
		return field + "=" + printValue(term.Value)
	case term.Op == Regexp:
		return field + "~" + quote(term.Value.Parts[0])
	case term.Op == Exists:
		return field + ":*"
	case term.Op == Range:
		return field + printRange(term.Low, term.High)
	case term.Field.Scope == Default:
		return printLoneValue(term.Value)
	}
	value := printValue(term.Value)
	if strings.HasPrefix(value, "//") { // or it would read as a URL
		value = `\` + value
	}
	return field + ":" + value
}

func printField(field Field) string {
	switch field.Scope {
	case Default:
		return ""
	case Anywhere:
		return "*"
	}
	plain := field.Type.prefix() + field.Name
	probe := scanner{text: plain + ":x"}
	if about := probe.subject(); about != nil && *about == (subject{field: field}) {
		return plain
	}
	return field.Type.prefix() + quote(field.Name)
}

func printRange(low, high *Bound) string {
	switch {
	case high == nil:
		return low.mark(">=", ">") + low.print()
	case low == nil:
		return high.mark("<=", "<") + high.print()
	}
	// A closing bracket in the first word would make it a value, so a space keeps the two apart.
	open := low.mark("[", "{")
	if !low.Quoted && strings.ContainsAny(low.Text, "]}") {
		open += " "
	}
	return ":" + open + low.print() + " TO " + high.print() + high.mark("]", "}")
}

func (b *Bound) mark(inclusive, exclusive string) string {
	if b.Inclusive {
		return inclusive
	}
	return exclusive
}

func (b *Bound) print() string { return printValue(Value{Parts: []string{b.Text}, Quoted: b.Quoted}) }

func printValue(value Value) string {
	if value.Quoted {
		return quote(value.Parts[0])
	}
	var text strings.Builder
	for i, part := range value.Parts {
		if i > 0 {
			text.WriteByte('*')
		}
		for _, r := range part {
			extendsOperator := text.Len() == 0 && strings.ContainsRune(":=<>~[{", r)
			if extendsOperator || endsWord(r) || strings.ContainsRune(`\*"]}`, r) {
				text.WriteByte('\\')
			}
			text.WriteRune(r)
		}
	}
	return text.String()
}

// printLoneValue also escapes what would read as logic, or as a field, where none comes before it.
func printLoneValue(value Value) string {
	probe := scanner{text: printValue(value)}
	text := probe.text
	switch {
	case probe.keywordAhead() != "", strings.ContainsAny(text[:1], "-+!") && !probe.sees("--"):
		return `\` + text
	case probe.subject() != nil:
		operator := strings.IndexAny(text, ":=<>~!")
		return text[:operator] + `\` + text[operator:]
	}
	return text
}

// quote doubles a backslash only where it must, which keeps paths and regular expressions readable.
func quote(text string) string {
	out := []byte{'"'}
	for i := range len(text) {
		beforeEscapable := i+1 == len(text) || text[i+1] == '"' || text[i+1] == '\\'
		if text[i] == '"' || text[i] == '\\' && beforeEscapable {
			out = append(out, '\\')
		}
		out = append(out, text[i])
	}
	return string(append(out, '"'))
}
