package esquery

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/internal/syntax"
)

func translate(language, text string) (string, []string, error) {
	t := &Translator{IsText: func(field string) bool { return field == "message" }}
	parse := map[string]func(string) (syntax.Node, error){
		"kql": t.KQL, "lucene": t.Lucene,
		"filters": func(text string) (syntax.Node, error) { return t.Filters(gjson.Parse(text)) },
		"query":   func(text string) (syntax.Node, error) { return t.Query(gjson.Parse(text)) },
	}[language]
	node, err := parse(text)
	if err != nil {
		return "", nil, err
	}
	text, err = Text(node)
	return text, t.Notes, err
}

type example struct{ language, text, want, note string }

func examples() []example {
	return []example{
		{"kql", ` `, ``, ""},
		{"kql", `*`, ``, ""},
		{"kql", `event.action : logon`, `event.action=logon`, ""},
		{"kql", `a:1 or b:2 AND not c:3`, `a=1 OR b=2 c!=3`, ""},
		{"kql", `os: Mac OS X and v:(1 or (2 and not 3))`, `os="Mac OS X" (v=1 OR v=2 v!=3)`, ""},
		{"kql", `"user name":"a \"b\"" and path:C\:\\x*`, `"user name"="a \"b\"" path=C:\\x*`, ""},
		{"kql", `user:* and not(tag:"*")`, `user:* tag!="*"`, ""},
		{"kql", `status >= "400" and @timestamp < now-1h`, `status>=400 timestamp<"now-1h"`, ""},
		{"kql", `@timestamp >= now-1d/d`, `timestamp>="now-1d"`, "without rounding"},
		{"kql", `message.keyword:Done`, `message=Done`, ""},
		{"kql", `message:disk ful*`, `message:disk OR message:ful*`, "Logbay's rule"},
		{"kql", `url.text:"a b"`, `url:"a b"`, "Logbay's rule"},
		{"kql", `timeout`, `*:timeout`, "any field"},
		{"kql", `ip:"10.4.0.0/15"`, `ip~"^10\.(4|5)\.\d+\.\d+(/15)?$"`, ""},
		{"kql", `items:{ id:1 }`, `items.id=1`, "Objects in an array"},
		{"lucene", `a:1 b:2`, `a=1 OR b=2`, ""},
		{"lucene", `a:1 AND b:2 OR c:3`, `a=1 b=2`, ""},
		{"lucene", `a:1 OR NOT b:2`, `a=1 b!=2`, ""},
		{"lucene", `+a:x\-y -b:(1 OR 2) c:3`, `a="x-y" NOT (b=1 OR b=2)`, ""},
		{"lucene", `s:[200 TO 300} && t:{* TO 5] && u:>=-1`, `s:[200 TO 300} t<=5 u>=-1`, ""},
		{"lucene", `_exists_:user AND host:web-?`, `user:* host~"(?s)^(?:web[\-].)$"`, ""},
		{"lucene", `path:/\/v[12].*/`, `path~"(?s)^(?:\/v[12].*)$"`, ""},
		{"lucene", `name:bob~2^3`, `name=bob`, "Fuzzy"},
		{"query", `{"query":{"query_string":{"query":"1 2","default_field":"a","default_operator":"AND"}},"language":"lucene"}`, `a=1 a=2`, ""},
		{"query", `{"geo_bounding_box":{"p":{"top_left":[170,9],"bottom_right":{"lat":1,"lon":-170}}}}`, `(p.lon>=170 OR p.lon<=-170) p.lat<=9 p.lat>=1`, "p.lat and p.lon"},
		{"query", `{"match_all":{}}`, ``, ""},
		{"filters", `[{"meta":{"negate":true},"query":{"match_phrase":{"a":"x y"}}},{"meta":{"disabled":true},"query":{"script":{}}}]`, `a!="x y"`, ""},
		{"filters", `[{"meta":{},"exists":{"field":"a"}},{"meta":{},"range":{"b":{"gte":1,"lt":"5"}}}]`, `a:* b:[1 TO 5}`, ""},
		{"filters", `[{"query":{"match":{"a":{"query":true,"type":"phrase"}}}}]`, `a=true`, ""},
		{"filters", `[{"query":{"bool":{"must":{"term":{"a":1}},"should":[{"term":{"b":1}}]}}}]`, `a=1`, ""},
		{"filters", `[{"query":{"bool":{"filter":[{"prefix":{"a":"x*"}}],"should":[{"terms":{"b":[1,2]}}],"minimum_should_match":1}}}]`, `a=x\** (b=1 OR b=2)`, ""},
		{"filters", `[{"meta":{"type":"combined","relation":"OR","negate":true,"params":[{"query":{"term":{"a":1}}},{"meta":{"negate":true},"query":{"term":{"b":1}}}]},"query":{}}]`, `NOT (a=1 OR b!=1)`, ""},
	}
}

func TestTranslations(t *testing.T) {
	for _, e := range examples() {
		got, notes, err := translate(e.language, e.text)
		require.NoError(t, err, e.text)
		assert.Equal(t, e.want, got, e.text)
		assert.Contains(t, strings.Join(notes, " "), e.note, e.text)
		assert.Equal(t, e.note == "", len(notes) == 0, e.text)
	}
}

func TestWhatCannotBeTranslatedIsRefusedWhole(t *testing.T) {
	for _, e := range []example{
		{"kql", `a:1 and`, "ends too early", ""},
		{"kql", `a:1 b:2`, "out of place", ""},
		{"kql", `a:"x`, "not closed", ""},
		{"kql", `a.*:1`, "one field", ""},
		{"kql", `ip:"fe80::/10"`, "IPv6", ""},
		{"kql", `ip > 10.0.0.1`, "by order", ""},
		{"kql", strings.Repeat("(", 100) + "a", "nested", ""},
		{"kql", strings.Repeat("a:1 or ", 2000) + "b", "does not fit", ""},
		{"lucene", `a:/x<1-9>/`, "only Lucene", ""},
		{"lucene", `AND a`, "out of place", ""},
		{"query", `{"language":"eql","query":"any"}`, "eql", ""},
		{"filters", `[{"meta":{},"geo_shape":{}}]`, "geo_shape", ""},
		{"filters", `[{"meta":{"key":"a"}}]`, "no single query", ""},
		{"filters", `[{"query":{"bool":{"should":[{"term":{"a":1}},{"script":{}}]}}}]`, "script", ""},
		{"filters", `[{"query":{"bool":{"should":[],"minimum_should_match":2}}}]`, "2 of several", ""},
	} {
		_, _, err := translate(e.language, e.text)
		assert.ErrorContains(t, err, e.want, "%.80s", e.text)
	}
}

// FuzzTranslate holds that whatever is translated prints as a search that reads back the same.
func FuzzTranslate(f *testing.F) {
	for _, e := range examples() {
		f.Add(e.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, language := range []string{"kql", "lucene", "filters", "query"} {
			if got, _, err := translate(language, text); err == nil && got != "" {
				tree, err := syntax.Parse(got)
				require.NoError(t, err)
				require.Equal(t, got, syntax.Print(tree))
			}
		}
	})
}
