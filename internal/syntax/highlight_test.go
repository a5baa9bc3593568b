package syntax

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSplitMarksWhatPositiveTermsMatch(t *testing.T) {
	for _, tc := range []struct{ query, field, want string }{
		{`a`, "message", "«a» «a» «A» aa «a»"},
		{`连`, "message", "«连连»接"},
		{`-x \-a`, "message", "x b«-a-a» -ab"},
		{`user`, "err.stack", "username «user»_id"},
		{`user`, "path", "user"},
		{`path:user`, "path", "/«user»/1"},
		{`path:user`, "message", "user"},
		{`*:user`, "path", "«user»"},
		{`conn*`, "message", "«Connection»=1 reconnect"},
		{`*nect*`, "message", "a «reconnected», «nect»"},
		{`"b c" "a b"`, "message", "«a  b\nc» d"},
		{`a NOT (b NOT c)`, "message", "«a» b «c»"},
		{`~"\d+/\d+"`, "message", "retry «2/5», «3/5»"},
		{`~"x*"`, "message", "abc"},
		{`host=web-*`, "host", "«web-1»"},
		{`host=web`, "host", "web-1"},
		{`n>1 n:*`, "n", "2"},
		{`a`, "message", ""},
	} {
		var got strings.Builder
		for _, part := range NewHighlighter(mustParse(t, tc.query)).Split(tc.field, strings.NewReplacer("«", "", "»", "").Replace(tc.want)) {
			if part.Match {
				part.Text = "«" + part.Text + "»"
			}
			got.WriteString(part.Text)
		}
		assert.Equal(t, tc.want, got.String(), tc.query)
	}
}

func TestATextIsMarkedExactlyWhenTheTermFindsIt(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		term, ok := mustParse(t, "message:"+randomText(random, []string{"a", "B", ".", "连", "*"}, 4)).(Term)
		if !ok || term.Op != Has {
			continue
		}
		pattern, highlighter := regexp.MustCompile(term.Value.WordPattern()), NewHighlighter(term)
		for range 50 {
			text := randomText(random, []string{"a", "b", ".", "连", " "}, 8)
			marked := slices.ContainsFunc(highlighter.Split("message", text), func(part Part) bool { return part.Match })
			require.Equal(t, pattern.MatchString(text), marked, "%s in %q", Print(term), text)
		}
	}
}

func BenchmarkSplitLongestLine(b *testing.B) {
	for _, tc := range []struct{ query, unit string }{{`a`, "a "}, {`a*b`, "a."}, {`*a*`, "a"}, {`~"a*b|a"`, "a"}} {
		highlighter, text := NewHighlighter(mustParse(b, tc.query)), strings.Repeat(tc.unit, 4<<20/len(tc.unit))
		b.Run(tc.query, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				highlighter.Split("message", text)
			}
		})
	}
}
