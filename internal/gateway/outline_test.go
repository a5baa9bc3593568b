package gateway

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/syntax"
)

func outlineOf(t *testing.T, text string) Outline {
	if strings.HasPrefix(strings.ToUpper(text), "SELECT") {
		return Subject{Ask: Ask{Kind: SQL, Text: text}}.Outline()
	}
	filter, err := syntax.Parse(text)
	require.NoError(t, err)
	return Subject{Ask: Ask{Kind: "search", Text: text, Filter: filter}}.Outline()
}

func TestAFingerprintIgnoresValuesButNotForm(t *testing.T) {
	seen := map[string]bool{}
	for shape, texts := range map[string][]string{
		"*":                {"", "*"},
		"?":                {"timeout", `"a phrase"`},
		"*?*":              {"*time*"},
		"host=? status>=?": {"status>=500 host=a", "host=(b OR c OR d) AND status>=404"},
		"host!=?":          {"host!=a"},
		"SELECT count() FROM web WHERE host IN (?) LIMIT ?": {
			"select count() from web where host in ('a', 'it''s') limit 5;", "SELECT count( ) /* why */ FROM web\nWHERE host IN ('\\'') LIMIT 1e3 -- note",
		},
		"SELECT * FROM web WHERE search('host=?')": {"SELECT * FROM web WHERE search('host=a')"},
	} {
		fingerprint := outlineOf(t, texts[0]).Fingerprint
		assert.False(t, seen[fingerprint], shape)
		seen[fingerprint] = true
		for _, text := range texts {
			assert.Equal(t, shape, outlineOf(t, text).Shape)
			assert.Equal(t, fingerprint, outlineOf(t, text).Fingerprint, text)
		}
	}
}

func TestOnlyTestsThatEveryLinePassesArePinned(t *testing.T) {
	for text, want := range map[string][]Use{
		"a=(1 OR 2) b:x level>=error": {{"a", Equal}, {"b", Word}, {"level", Errors}},
		"a=1 OR b=2":                  {{"a", Read}, {"b", Read}},
		"NOT a=1 b=x* word":           {{"a", Read}, {"b", Read}, {"message", Read}},
		"SELECT avg(c) FROM t WHERE str.a = 'x' AND search('b:y')": {{"a", Equal}, {"b", Word}, {"c", Read}, {"t", Read}},
		"SELECT 1 FROM t WHERE a = 1 OR b = 2":                     {{"a", Read}, {"b", Read}, {"t", Read}},
	} {
		assert.Equal(t, want, outlineOf(t, text).Uses, text)
	}
}

func FuzzOutlineSQL(f *testing.F) {
	for _, seed := range []string{"SELECT search('", "a IN (1, 2) /*", "`a``b` = $$x", "search('a:\"') \xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		literal := "'" + strings.NewReplacer(`\`, `\\`, "'", "''").Replace(text) + "'"
		shape, _ := outlineSQL("SELECT " + literal + " FROM t")
		assert.Equal(t, "SELECT ? FROM t", shape)
		outlineSQL(text)
	})
}
