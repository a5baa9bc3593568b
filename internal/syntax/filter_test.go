package syntax

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/record"
)

func TestFilterWritesWhatAPersonWould(t *testing.T) {
	array := func(text string) record.Value { return record.Value{Kind: record.Array, Text: text} }
	for _, tc := range []struct {
		field   string
		value   record.Value
		in, out string
	}{
		{"host", record.Text("web-1"), `host=web-1`, `host!=web-1`},
		{"host", record.Text(""), `NOT host:*`, `host:*`},
		{"user", record.Text(""), `user=""`, `user!=""`},
		{"v", record.Text("1.10"), `v="1.10"`, `v!="1.10"`},
		{"v", record.Text("true"), `v="true"`, `v!="true"`},
		{"user name", record.Text(`a* "b"`), `"user name"="a* \"b\""`, `"user name"!="a* \"b\""`},
		{"msg", record.Integer(-5), `"msg"=-5`, `"msg"!=-5`},
		{"id", record.Integer(9007199254740993), `id=9007199254740993`, `id!=9007199254740993`},
		{"ok", record.Value{Kind: record.Bool}, `ok=false`, `ok!=false`},
		{"timestamp", record.Text("2027-01-04T10:00:00.5Z"), `timestamp="2027-01-04T10:00:00.5Z"`, `timestamp!="2027-01-04T10:00:00.5Z"`},
		{"stack", record.Text("a.\n\tb"), `stack~"^a\.\n\tb$"`, `NOT stack~"^a\.\n\tb$"`},
		{"tags", array(`["a b",2,true,null,{}]`), `tags="a b" tags=2 tags=true`, `NOT (tags="a b" tags=2 tags=true)`},
		{"tags", array(`[{"a":1}]`), `tags:*`, `NOT tags:*`},
		{"tags", array(`{}`), `tags:*`, `NOT tags:*`},
	} {
		assert.Equal(t, tc.in, Filter(tc.field, tc.value, true))
		assert.Equal(t, tc.out, Filter(tc.field, tc.value, false))
	}
}

func TestFilterFindsAnyNameAndText(t *testing.T) {
	pieces := []string{"a", "5", "é", " ", `"`, `\`, "*", ":", "=", "(", "\n", "\x00", "or", "num.", ".keyword", "msg", "_exists_", strings.Repeat("连", 400)}
	random := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		name, text := randomText(random, pieces, 3), randomText(random, pieces, 5)
		term := mustParse(t, Filter(name, record.Text(text), true)).(Term)
		require.Equal(t, named(name), term.Field)
		if term.Op == Regexp {
			require.Regexp(t, regexp.MustCompile(term.Value.Parts[0]), text)
		} else {
			require.Equal(t, Equals, term.Op)
			require.Equal(t, []string{text}, term.Value.Parts)
		}
		require.Equal(t, Not{term}, mustParse(t, Filter(name, record.Text(text), false)))
	}
}

func TestRefine(t *testing.T) {
	for _, tc := range []struct{ query, filter, want string }{
		{``, `a=1`, `a=1`},
		{` * `, `a=1`, `a=1`},
		{`x and y `, `a=1`, `x and y a=1`},
		{`x or y`, `a=1`, `(x or y) a=1`},
		{`level:(x or y)`, `a=1`, `level:(x or y) a=1`},
		{`x\ `, `a=1`, `(x\ ) a=1`},
		{`a = 1 x`, `a=1`, `a = 1 x`},
		{`a=1 OR x`, `a=1`, `(a=1 OR x) a=1`},
		{`x a=1 y`, `a!=1`, `x y a!=1`},
		{`-a=1`, `a=1`, `a=1`},
		{`t=a t=b x`, `NOT (t=a t=b)`, `x NOT (t=a t=b)`},
		{`NOT (t=a t=b)`, `t=a t=b`, `t=a t=b`},
		{`"open`, `a=1`, `"open a=1`},
	} {
		assert.Equal(t, tc.want, Refine(tc.query, tc.filter), "%s + %s", tc.query, tc.filter)
	}
}
