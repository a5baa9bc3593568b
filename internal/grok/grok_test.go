package grok

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const accessLine = `203.0.113.9 - bob [04/Jan/2027:10:00:00 +0000] "GET /a?b=c HTTP/1.1" 200 512 "https://example.com/" "Mozilla/5.0 (X11; \"Linux\") Gecko/20100101"`

func captured(p *Pattern, text string) map[string]string {
	var m Matcher
	if !m.Match(p, text) {
		return nil
	}
	found := map[string]string{}
	for _, capture := range p.Captures {
		if value := m.Text(capture); value != "" {
			found[capture.Name] = value
		}
	}
	return found
}

func TestLibraryPatternsTakeTheirWholeExample(t *testing.T) {
	for name, examples := range map[string][]string{
		"IP":                {"10.0.0.255", "::1", "2001:db8::8a2e:370:7334", "1:2:3:4:5:6:7:8", "::ffff:10.0.0.1", "fe80::1%eth0"},
		"IPORHOST":          {"web-1.example.com", "10.0.0.1", "2001:db8::1"},
		"TIMESTAMP_ISO8601": {"2027-01-04T10:00:00.123Z", "2027-11-24 23:59:59,747", "2027-01-04T10:00:00+05:45"},
		"LOGLEVEL":          {"WARNING", "info", "Error"}, "NUMBER": {"-1.5", ".5"}, "QS": {`"a \" b"`}, "SYSLOGTIMESTAMP": {"Jan  4 10:00:00"},
		"URI": {"https://bob@example.com:8443/a/b?c=d"}, "EMAILADDRESS": {"a.b+c@example.com"}, "COMBINEDAPACHELOG": {accessLine},
	} {
		p, err := Compile("%{"+name+":all}", nil)
		require.NoError(t, err)
		for _, example := range examples {
			assert.Equal(t, example, captured(p, example)["all"], name)
		}
	}
	for name := range Library() {
		p, err := Compile("%{"+name+"}", nil)
		require.NoError(t, err, name)
		assert.NotNil(t, p.quick, name)
	}
}

func TestNamesAndDefinitions(t *testing.T) {
	p, err := Compile(`%{ID:[user][id]:int} (?<a.b>\w+) (?P<c>.*)`, map[string]string{"ID": `u%{INT}`})
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"user.id": "u7", "a.b": "x", "c": "y\nz"}, captured(p, "> u7 x y\nz"))
}

func TestMistakesAreNamed(t *testing.T) {
	for pattern, want := range map[string]string{
		"%{NOPE:a}": `no pattern "NOPE"`, "%{INT:a:date}": "use int or float", "%{INT:a": "not closed", "(?<=a)b": "lookbehind", "(?!a)": "lookahead",
		"(a": "missing closing )", "%{SELF}": "refer to themselves", "%{INT:}": "no name", strings.Repeat("%{IP}", 200): "too large", "[(?<a>)]": "inside brackets",
	} {
		_, err := Compile(pattern, map[string]string{"SELF": "%{SELF}"})
		assert.ErrorContains(t, err, want, pattern)
	}
}

func TestBacktrackingGivesWayToRegexp(t *testing.T) {
	p, err := CompileRegexp(`^(?:(?:a+)+b|(?<all>a*)!)`)
	require.NoError(t, err)
	var m Matcher
	require.True(t, m.Match(p, strings.Repeat("a", 5000)+"!"))
	assert.Negative(t, m.budget)
	assert.Len(t, m.Text(p.Captures[0]), 5000)
}

func agreesWithRegexp(t *testing.T, pattern string, texts ...string) {
	t.Helper()
	p, err := Compile(pattern, nil)
	if err != nil {
		return
	}
	var m Matcher
	for _, text := range texts {
		want := p.linear.FindStringSubmatchIndex(text)
		require.Equal(t, want != nil, m.Match(p, text), "%q on %q", pattern, text)
		if want != nil {
			require.Equal(t, want[2:], m.spans[2:], "%q on %q", pattern, text)
		}
	}
}

func TestGeneratedExpressionsAgreeWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	var expression func(depth int) string
	expression = func(depth int) (out string) {
		for range 1 + random.IntN(3) {
			atom := pick("a", "b", "é", ".", "[^a]", `\w`, `\pL`, " ", `\b`, "^", "$", "(?i:k)", "(?-s:.)", "ab")
			if depth > 0 && random.IntN(3) == 0 {
				atom = "(" + expression(depth-1) + pick("", "|", "|"+expression(depth-1)) + ")"
			}
			out += atom + pick("", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{0,2}?", "{2,}")
		}
		return out
	}
	for range 2000 {
		texts := make([]string, 8)
		for i := range texts {
			for range random.IntN(9) {
				texts[i] += pick("a", "a", "b", "é", " ", "\n", "K", "\u212a", "世")
			}
		}
		agreesWithRegexp(t, "("+expression(2)+")", texts...)
	}
}

func FuzzMatchAgreesWithRegexp(f *testing.F) {
	f.Add("%{COMBINEDAPACHELOG}", accessLine)
	f.Add(`(?<a>é+?)(b|\b)*[^x]{1,3}$`, "éébb c")
	f.Fuzz(func(t *testing.T, pattern, text string) { agreesWithRegexp(t, pattern, text) })
}

func BenchmarkAccessLine(b *testing.B) {
	p, err := Compile("%{COMBINEDAPACHELOG}", nil)
	require.NoError(b, err)
	b.Run("grok", func(b *testing.B) {
		var m Matcher
		for b.Loop() {
			m.Match(p, accessLine)
		}
	})
	b.Run("regexp", func(b *testing.B) {
		for b.Loop() {
			p.linear.FindStringSubmatchIndex(accessLine)
		}
	})
}
