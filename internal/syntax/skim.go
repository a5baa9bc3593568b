package syntax

import (
	"slices"
	"strings"
)

// Skimmed is what can be told of text that may be a query, or something pasted from a log.
type Skimmed struct {
	text     string
	Mentions []Mention
	// Words counts the terms.
	Words int
	// Deliberate says that it uses the language as a log line hardly would: a capital AND or OR, or a sign at the start.
	Deliberate bool
	// Joined says that it has an "and" or "or" in any letter case.
	Joined bool
}

// Mention is a place where text reads as a field and its operator.
type Mention struct {
	Field Field
	// Prose says that a colon, a space and more text follow the name, as in "IOException: disk full".
	Prose bool

	start, end int
}

// Skim reads any text, however wrong it is as a query.
func Skim(text string) Skimmed {
	trimmed := strings.TrimSpace(text)
	skimmed := Skimmed{text: text, Deliberate: strings.IndexAny(trimmed, `"~*`) == 0}
	for t := range tokens(text) {
		typed := text[t.start:t.end]
		switch {
		case t.kind == logicToken:
			skimmed.Deliberate = skimmed.Deliberate || slices.Contains([]string{"AND", "OR", "&&", "||"}, typed)
			skimmed.Joined = skimmed.Joined || strings.EqualFold(typed, "and") || strings.EqualFold(typed, "or")
		case t.named && t.about.field.Scope == Named && t.about.op != Exists:
			after := text[t.nameEnd:]
			prose := strings.HasPrefix(after, ": ") && strings.TrimSpace(after) != ":"
			mention := Mention{Field: t.about.field, Prose: prose, start: t.start, end: t.end}
			if t.kind == openToken {
				mention.end = t.operatorEnd
			}
			skimmed.Mentions = append(skimmed.Mentions, mention)
		}
		if t.kind == termToken {
			skimmed.Words++
		}
	}
	return skimmed
}

// Quoting is the text with the chosen mentions in quotes, just as they were typed.
func (s Skimmed) Quoting(chosen func(Mention) bool) string {
	var out strings.Builder
	done := 0
	for _, mention := range s.Mentions {
		if chosen(mention) {
			out.WriteString(s.text[done:mention.start] + quote(s.text[mention.start:mention.end]))
			done = mention.end
		}
	}
	return out.String() + s.text[done:]
}

// AsPhrase is the query that finds text as it stands.
func AsPhrase(text string) string { return quote(strings.Join(strings.Fields(text), " ")) }
