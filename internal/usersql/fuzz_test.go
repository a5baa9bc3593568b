package usersql_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/usersql"
)

// standIn is a log table that has every name, and whose SELECT is one word.
type standIn struct{ parts *[]usersql.Part }

func (standIn) Columns() []string { return []string{"timestamp", "message"} }
func (standIn) Has(name string) bool {
	return !strings.Contains(name, ".") || strings.HasPrefix(name, "user.")
}
func (standIn) HoldsLines() bool { return true }

func (s standIn) Select(part usersql.Part) (string, error) {
	*s.parts = append(*s.parts, part)
	return "GRANTED", nil
}

func rewrite(parser *usersql.Parser, text string, now time.Time) (sql string, parts []usersql.Part, err error) {
	query, err := parser.Parse(text)
	if err != nil {
		return "", nil, err
	}
	statement, err := query.Rewrite(usersql.Options{Table: func(string) usersql.Table { return standIn{&parts} }, Now: now, Limit: 10})
	return statement.SQL, parts, err
}

// FuzzRewrite reads what would be sent as ClickHouse's lexer does. Outside of strings and marked names,
// it may hold only numbers, operators, the keywords of a SELECT, and calls of allowed functions.
func FuzzRewrite(f *testing.F) {
	for _, sql := range analyses(f) {
		f.Add(sql)
	}
	for _, refusal := range refusals() {
		f.Add(refusal.sql)
	}
	parser := usersql.NewParser()
	var functions []string
	for _, function := range parser.Functions() {
		functions = append(functions, function.Name)
	}
	var (
		quoted   = regexp.MustCompile(`(?s)'(?:[^'\\]|\\.)*'|` + "`ǂ(?:[^`\\\\]|\\\\x[0-9A-F]{2})*`")
		harmless = regexp.MustCompile(`\b(?:(?:` + strings.Join(functions, "|") + `)(?:If|Array|Map|ForEach|Distinct|OrNull|OrDefault|ArgMin|ArgMax)*\(|` +
			`(?:GRANTED|SELECT|DISTINCT|ON|TOP|TIES|AS|FROM|WHERE|GROUP|BY|ALL|CUBE|ROLLUP|GROUPING|SETS|WITH|HAVING|WINDOW|ORDER|DESC|FILL|TO|STEP|STALENESS|` +
			`INTERPOLATE|LIMIT|OFFSET|UNION|EXCEPT|INTERSECT|REPLACE|JOIN|INNER|LEFT|RIGHT|FULL|OUTER|CROSS|ANY|SEMI|ANTI|ASOF|ARRAY|USING|AND|OR|NOT|IN|IS|NULL|` +
			`I?LIKE|REGEXP|BETWEEN|CASE|WHEN|THEN|ELSE|END|INTERVAL|CAST|EXTRACT|extract|OVER|PARTITION|ROWS|RANGE|UNBOUNDED|PRECEDING|FOLLOWING|CURRENT|ROW|` +
			`BOTH|LEADING|TRAILING|FOR|MILLISECOND|SECOND|MINUTE|HOUR|DAY|WEEK|MONTH|QUARTER|YEAR|null|true|false|inf|nan|\d[\da-fA-Fx.]*)\b)`)
	)
	f.Fuzz(func(t *testing.T, text string) {
		sql, parts, err := rewrite(parser, text, time.Unix(1_772_668_800, 0))
		if err != nil {
			require.True(t, fault.Is(err, fault.Invalid), err)
			require.LessOrEqual(t, fault.From(err).Position, len([]rune(text))+1)
			return
		}
		bare := quoted.ReplaceAllString(sql, "0")
		require.NotRegexp(t, `--|/\*`, bare, "a comment could hide the rest")
		require.Equal(t, strings.Count(bare, "("), strings.Count(bare, ")"), sql)
		require.Len(t, parts, strings.Count(bare, "(GRANTED)"), sql)
		require.Empty(t, strings.Trim(harmless.ReplaceAllString(bare, " "), " ()[],.+-*/%<>=!|"), sql)
	})
}
