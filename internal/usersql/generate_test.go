package usersql_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// generator writes statements about TABLE whose rows, in any order, depend only on its lines.
type generator struct{ *rand.Rand }

// fill replaces each capital word of a form by something of that kind. Columns get a qualifier.
func (g generator) fill(qualifier string, depth int, forms ...string) string {
	form := pick(g.Rand, forms...)
	for _, kind := range []struct {
		word string
		make func(string, int) string
	}{{"TEXT", g.text}, {"NUMBER", g.number}, {"TEST", g.test}} {
		for strings.Contains(form, kind.word) {
			form = strings.Replace(form, kind.word, kind.make(qualifier, depth-1), 1)
		}
	}
	return form
}

func (g generator) text(q string, depth int) string {
	if depth <= 0 {
		return q + pick(g.Rand, "domain", "level", "host", "message", "path", "client.ip", "str.user.id", "str.card", "str.bytes", "url", "tags[1]", "host", "path")
	}
	return g.fill(q, depth, "TEXT", "upper(TEXT)", "ifNull(TEXT, '-')", "if(TEST, TEXT, TEXT)", "substring(TEXT, 2, 5)", "toString(NUMBER)", "assumeNotNull(TEXT)")
}

func (g generator) number(q string, depth int) string {
	if depth <= 0 {
		return q + pick(g.Rand, "status", "bytes", "duration_ms", "num.status", "int.bytes", "num.duration_ms")
	}
	return g.fill(q, depth, "NUMBER", "length(TEXT)", "(NUMBER + NUMBER)", "floor(NUMBER / 100)", "coalesce(NUMBER, -1)", "toHour("+q+"timestamp)", "assumeNotNull(NUMBER)")
}

func (g generator) test(q string, depth int) string {
	if depth > 0 && g.IntN(2) == 0 {
		return g.fill(q, depth, "(TEST AND TEST)", "(TEST OR TEST)", "(NOT TEST)")
	}
	table := ""
	if q != "" {
		table = strings.TrimSuffix(q, ".") + ", "
	}
	search := pick(g.Rand, "timeout", "status>=500", "user.id:u1*", "NOT host:web-1", "*:beta", "card:*", "bytes<9000 OR level:warn", "path=/pay")
	return g.fill(q, depth, "(NUMBER > 300)", "(TEXT LIKE '%e%')", "(TEXT IS NULL)", "(TEXT = '')", q+"cached", "has("+q+"tags, 'beta')",
		fmt.Sprintf("search(%s'%s')", table, search), fmt.Sprintf("search(%s'%s')", table, search),
		fmt.Sprintf("(%stimestamp %s '2026-03-05 0%d:45:00')", q, pick(g.Rand, "<", ">="), g.IntN(3)))
}

func (g generator) statement() string {
	if g.IntN(4) == 0 {
		return fmt.Sprintf("SELECT %s AS k, count(), sum(%s) FROM TABLE a %s JOIN TABLE b ON a.trace_id = b.trace_id WHERE %s AND %s GROUP BY k",
			g.text("a.", 1), g.number("b.", 1), pick(g.Rand, "INNER", "LEFT", "RIGHT", "FULL"), g.test("a.", 1), g.test("b.", 1))
	}
	return g.fill("", 3,
		"SELECT TEXT, NUMBER FROM TABLE WHERE TEST",
		"SELECT TEXT AS k, count(), uniqExact(TEXT), max(NUMBER), countIf(TEST) FROM TABLE WHERE TEST AND TEST GROUP BY k",
		"SELECT DISTINCT TEXT FROM TABLE",
		"SELECT * FROM TABLE WHERE TEST ORDER BY timestamp DESC LIMIT 20",
		"WITH some AS (SELECT * FROM TABLE WHERE TEST) SELECT path, min(num.bytes), max(host) FROM some GROUP BY path",
		"SELECT count() FROM TABLE WHERE TEXT IN (SELECT TEXT FROM TABLE WHERE TEST)",
		"SELECT TEXT FROM TABLE WHERE TEST UNION DISTINCT SELECT TEXT FROM TABLE WHERE TEST",
		"SELECT timestamp, sum(NUMBER) OVER (PARTITION BY TEXT ORDER BY timestamp ROWS 3 PRECEDING) FROM TABLE WHERE TEST",
		"SELECT tag, avg(NUMBER) - (SELECT avg(NUMBER) FROM TABLE) FROM TABLE ARRAY JOIN tags AS tag GROUP BY tag",
		"SELECT user.id, count() FROM TABLE WHERE TEST GROUP BY user.id",
	)
}
