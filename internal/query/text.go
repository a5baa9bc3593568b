package query

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/syntax"
)

// leastPlain is the length, in bytes, from which a plain search rules out enough lines to pay.
const leastPlain = 3

// matches tests the source's text.
func matches(term term, source catalog.Source) string {
	text := textOf(source)
	switch {
	case len(term.anyWord) > 1:
		return matchesBounded(text, syntax.AnyWord(term.anyWord), always)
	case term.Op == syntax.Regexp:
		return match(text, "(?-s)"+term.Value.Parts[0]) // ClickHouse lets a dot match a newline, and RE2 does not
	case term.Op == syntax.Has:
		return has(text, term.Value)
	case len(term.Value.Parts) > 1:
		return match(text, term.Value.WholePattern())
	default:
		return text + " = " + logdb.Quote(term.Value.Parts[0])
	}
}

func match(text, pattern string) string { return "match(" + text + ", " + logdb.Quote(pattern) + ")" }

// has first looks for a part of the value with a plain search, which is several times faster than any pattern.
func has(text string, value syntax.Value) string {
	bounded := value.Bounded()
	whole := fold(strings.Join(value.Parts, " "))
	part := longestRun(whole, isPlain)
	if len(part) < leastPlain {
		return matchesBounded(text, bounded, always)
	}
	search := "position"
	if strings.ContainsFunc(part, isUpper) {
		search = "positionCaseInsensitive"
	}
	found := fmt.Sprintf("%s(%s, %s) > 0", search, text, logdb.Quote(part))
	if part == whole && bounded.Exact() == bounded.AmongASCII() {
		return found
	}
	return matchesBounded(text, bounded, found)
}

// isPlain holds for the folded characters that a search which knows only ASCII's cases finds in every spelling.
// K and S each have a third case beyond ASCII, and a space stands for any run of white space.
func isPlain(r rune) bool {
	if r < utf8.RuneSelf {
		return r > ' ' && r != 'K' && r != 'S'
	}
	return unicode.SimpleFold(r) == r && !unicode.IsSpace(r)
}

// matchesBounded tests the lines for which likely holds. ClickHouse compiles a pattern anew for each block that
// needs it, and the exact one takes milliseconds, so that is kept for the lines that nothing cheaper decides.
// AND would not do: it runs the pattern on every line.
func matchesBounded(text string, bounded syntax.Bounded, likely string) string {
	var cases []string
	if likely != always {
		cases = append(cases, not(likely), never)
	}
	if bounded.AmongASCII() != bounded.Exact() {
		cases = append(cases, match(text, bounded.AmongASCII()), always, "isASCII("+text+")", never)
	}
	if len(cases) == 0 {
		return match(text, bounded.Exact())
	}
	return "multiIf(" + strings.Join(cases, ", ") + ", " + match(text, bounded.Exact()) + ")"
}
