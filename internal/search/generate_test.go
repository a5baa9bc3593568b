package search_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/syntax"
)

// generator makes lines and queries from one small vocabulary, so that they often meet, and meet at its edges.
type generator struct{ *rand.Rand }

func pick[T any](g generator, from ...T) T { return from[g.IntN(len(from))] }

func (g generator) word() string {
	return pick(g, "timeout", "Timeout", "TIMEOUT30", "time", "out", "order", "order66", "reorder", "conn", "connection", "refused",
		"10.0.0.1", "10.0.0.15", "48213377", "u4711", "a3f9c0", "café", "CAFÉ", "cafe", "cafe\u0301", "straße", "STRASSE", "ſtrasse", "\u212aelvin", "kelvin",
		"ﬁle", "file", "ıd", "İd", "id", "ΟΔΟΣ", "οδος", "Ошибка", "ошибка", "连接", "连接超时", "超", "タイムアウト", "ー", "ไทย", "한국", "😀",
		"50%", "a_b", "a*b", `a\b`, "it's", `"q"`, "(x)", "[1]", "a|b", "^", "$", ".", "?", "{a:b}", "\x00", "true", "200", "-5", "1.5", "1e3", "error", "not")
}

func (g generator) text() string {
	var text strings.Builder
	for i := range g.IntN(5) {
		if i > 0 {
			text.WriteString(pick(g, " ", " ", " ", "  ", "\n\t", "\u3000", "-", "_", "，", "“", ""))
		}
		text.WriteString(g.word())
	}
	return text.String()
}

func (g generator) number() string {
	return pick(g, "0", "1", "-5", "200", "404", "1.5", "0.1", "1000", "1e21", "1e-7", "9007199254740992", "9007199254740993",
		"-9223372036854775808", "9223372036854775807")
}

func (g generator) scalar() any {
	switch g.IntN(8) {
	case 0, 1:
		return json.Number(g.number())
	case 2:
		return pick(g, g.number(), "18446744073709551615", "007", "inf", "10.0.0.1", "2001:db8::1", "2001:DB8::1")
	case 3:
		return g.IntN(2) == 0
	case 4:
		return g.word()
	}
	return g.text()
}

func fieldNames() []string {
	return []string{"a", "b", "c", "d", "e", "f", "a.x", "user name", "it's", "error", "err.stack", "msg", "num.a"}
}

func (g generator) line(n int, at time.Time) map[string]any {
	line := map[string]any{
		"n": json.Number(jsonOf(n)), "timestamp": at.Format(time.RFC3339Nano), "message": "." + g.text(),
		"level":  pick(g, "debug", "info", "info", "warn", "error", "fatal", "error-x", "audit", ""),
		"domain": pick(g, "pay", "search", "PAY", ""), "host": pick(g, "web-1", "web-10", "WEB-1", ""),
	}
	for _, name := range fieldNames() {
		switch g.IntN(9) {
		case 0, 1, 2, 3:
			line[name] = g.scalar()
		case 4:
			line[name] = []any{g.scalar(), g.scalar()}[:g.IntN(3)]
		}
	}
	return line
}

func (g generator) query(depth int) syntax.Node {
	if depth > 0 {
		switch g.IntN(5) {
		case 0:
			return syntax.And{g.query(depth - 1), g.query(depth - 1)}
		case 1:
			return syntax.Or{g.query(depth - 1), g.query(depth - 1)}
		case 2:
			return syntax.Not{Node: g.query(depth - 1)}
		}
	}
	term := syntax.Term{Field: syntax.Field{Scope: syntax.Named, Name: pick(g, append(fieldNames(), "message", "level", "level", "host", "domain", "nosuch")...)}}
	switch g.IntN(10) {
	case 0, 1, 2:
		return syntax.Term{Value: g.value()}
	case 3:
		return syntax.Term{Field: syntax.Field{Scope: syntax.Anywhere}, Value: g.value()}
	case 4:
		term.Field = syntax.Field{Scope: syntax.Named, Name: pick(g, "a", "b", "c"), Type: pick(g, syntax.Str, syntax.Num, syntax.Bool)}
	}
	switch term.Op = pick(g, syntax.Has, syntax.Has, syntax.Equals, syntax.Equals, syntax.Range, syntax.Range, syntax.Regexp, syntax.Exists); term.Op {
	case syntax.Regexp:
		term.Value = syntax.Value{Quoted: true, Parts: []string{pick(g, `^time`, `(?i)timeout\d`, `t.*o`, `\d+$`, `^$`, `é|ß`, `(?i:CAF)é`, `conn(ection)?\s`, `.`, `[[:upper:]]{3}`, `\x41|\.0`,
			`(?i)(ſtrasse)+`, `imeout(30)?`, `10\.0\.0\.1`, `(?i)\.kelvin ?`, `接超`, `(order)*caf[eé]`, `(?i)[ .]time out[^a]`)}}
	case syntax.Range:
		if term.Low, term.High = g.bound(), g.bound(); g.IntN(3) > 0 {
			*pick(g, &term.Low, &term.High) = nil
		}
	case syntax.Has, syntax.Equals:
		term.Value = g.value()
	}
	return term
}

func (g generator) bound() *syntax.Bound {
	return &syntax.Bound{Text: pick(g, g.number(), g.number(), "18446744073709551614", "warn", "error", "m"), Quoted: g.IntN(6) == 0, Inclusive: g.IntN(2) == 0}
}

func (g generator) value() syntax.Value {
	word := []rune(g.word())
	cut := g.IntN(len(word))
	switch g.IntN(10) {
	case 0:
		return syntax.Value{Parts: []string{string(word[:cut+1]), ""}}
	case 1:
		return syntax.Value{Parts: []string{"", string(word[cut:]), ""}}
	case 2:
		return syntax.Value{Parts: []string{pick(g, "", g.word()), g.word()}}
	case 3:
		return syntax.Value{Parts: []string{pick(g, g.text()+g.word(), g.word()+" "+g.word())}, Quoted: true}
	case 4:
		return syntax.Value{Parts: []string{pick(g, g.number(), "web-1", "pay", "WARNING", "fatal", "false", "2001:db8::1")}}
	}
	return syntax.Value{Parts: []string{string(word)}}
}

func jsonOf(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
