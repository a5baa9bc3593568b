package gateway

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/syntax"
)

// sqlToken is a comment, a string, a quoted name, a number, a name or a sign. An outline needs no more of SQL than that.
const sqlToken = `(?s)--[^\n]*|#[^\n]*|/\*.*?(?:\*/|$)|\$\$.*?(?:\$\$|$)|'(?:[^'\\]|\\.|'')*'?|"(?:[^"\\]|\\.|"")*"?|` + "`(?:[^`\\\\]|\\\\.|``)*`?" +
	`|\d(?:[eE][-+]|[\w.])*|[\pL_][\pL\pN_.]*|[<>!=]=|<>|->|::|\|\||\S`

// outlineSQL writes a statement in one way, whatever its spaces, comments, values and the case of its keywords.
func outlineSQL(text string) (shape string, uses []Use) {
	var tokens []string
	var searches []Use
	for _, token := range regexp.MustCompile(sqlToken).FindAllString(text, -1) {
		switch last := len(tokens) - 1; {
		case strings.HasPrefix(token, "--") || strings.HasPrefix(token, "/*") || token[0] == '#' || token == ";":
		case token[0] == '\'' && last > 0 && strings.EqualFold(tokens[last-1], "search") && tokens[last] == "(":
			filter, err := syntax.Parse(strings.NewReplacer("''", "'", `\'`, "'", `\\`, `\`).Replace(strings.TrimSuffix(token[1:], "'")))
			if err != nil {
				filter = syntax.All{}
			}
			tokens, searches = append(tokens, "'"+syntax.Print(blank(filter))+"'"), append(searches, usesOf(filter)...)
		case token[0] == '\'' || strings.HasPrefix(token, "$$") || token[0] >= '0' && token[0] <= '9':
			if last > 0 && tokens[last] == "," && tokens[last-1] == "?" { // a list of any length is one value
				tokens = tokens[:last]
			} else {
				tokens = append(tokens, "?")
			}
		case isKeyword(strings.ToUpper(token)):
			tokens = append(tokens, strings.ToUpper(token))
		default:
			tokens = append(tokens, token)
		}
	}
	uses = append(usesInSQL(tokens), searches...)
	// Without a tree, a test is known to hold for every line only where there is no logic but AND.
	if slices.Contains(tokens, "OR") || slices.Contains(tokens, "NOT") {
		for i := range uses {
			uses[i].How = Read
		}
	}
	return joinSQL(tokens), uses
}

func isKeyword(word string) bool {
	const keywords = " SELECT DISTINCT FROM WHERE GROUP ORDER BY HAVING LIMIT OFFSET AS AND OR NOT IN IS NULL LIKE ILIKE BETWEEN WITH UNION ALL " +
		"JOIN LEFT RIGHT INNER FULL CROSS OUTER ON USING ASC DESC CASE WHEN THEN ELSE END OVER PARTITION INTERVAL "
	return strings.Contains(keywords, " "+word+" ")
}

// usesInSQL takes every name for a field's. Those of tables and aliases match none, and so do no harm.
func usesInSQL(tokens []string) (uses []Use) {
	for i, token := range tokens {
		after := strings.Join(tokens[i+1:min(i+4, len(tokens))], " ")
		if !isName(token) || strings.HasPrefix(after, "(") {
			continue
		}
		use := Use{query.ParseField(strings.Trim(token, "`\"")).Name, Read}
		if i > 0 && (tokens[i-1] == "WHERE" || tokens[i-1] == "AND") && (strings.HasPrefix(after, "= ?") || after == "IN ( ?") {
			use.How = Equal
		}
		uses = append(uses, use)
	}
	return uses
}

func isName(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return (unicode.IsLetter(first) || strings.ContainsRune("_`\"", first)) && !isKeyword(token)
}

func joinSQL(tokens []string) string {
	var text strings.Builder
	for i, token := range tokens {
		if i > 0 && token != ")" && token != "," && tokens[i-1] != "(" && (token != "(" || !isName(tokens[i-1])) {
			text.WriteByte(' ')
		}
		text.WriteString(token)
	}
	return text.String()
}
