package syntax

import (
	"regexp"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
)

func TestPatternsFollowTheWordRule(t *testing.T) {
	for _, tc := range []struct {
		query       string
		hit, missed []string
	}{
		{`user`, []string{"USER", "user_id", "com.user.Store", "连接user了"}, []string{"username", "éuser", "user\u0301", "user2"}},
		{`10.0.0.1`, []string{"by 10.0.0.1:5432"}, []string{"10.0.0.15", "10a0b0c1"}},
		{`连接超时`, []string{"网关连接超时，请", "a连接超时b"}, []string{"连接 超时"}},
		{`café`, []string{"“CAFÉ”"}, []string{"cafe", "cafés"}},
		{`50%`, []string{"50%full"}, []string{"150%", "500"}},
		{`conn*`, []string{"conn", "a Connection"}, []string{"reconnect"}},
		{`*out`, []string{"timeout!"}, []string{"outer"}},
		{`con*ion`, []string{"connection", "con-ion", "conions-ion"}, []string{"con ion", "con\u00a0ion", "connections"}},
		{`"null  at"`, []string{"null at", "null\n\t\u3000at"}, []string{"nullat", "null, at"}},
		{`"a*b"`, []string{"a*b"}, []string{"ab", "axb"}},
		{"a\x00b", []string{"a\x00b"}, []string{"a", "ab"}},
		{`f=web-*`, []string{"web-", "web-1 a\nb"}, []string{"WEB-1", "a web-1", "a\nweb-1"}},
		{`f=*.a`, []string{"b.a"}, []string{"bxa", "b.a\n"}},
	} {
		term := mustParse(t, tc.query).(Term)
		pattern := regexp.MustCompile(term.Value.WordPattern())
		if term.Op == Equals {
			pattern = regexp.MustCompile(term.Value.WholePattern())
		}
		for _, text := range tc.hit {
			assert.True(t, pattern.MatchString(text), "%s should find %q", tc.query, text)
		}
		for _, text := range tc.missed {
			assert.False(t, pattern.MatchString(text), "%s should not find %q", tc.query, text)
		}
	}
}

func TestClassesAgreeWithTheirFunctions(t *testing.T) {
	notWord, space := regexp.MustCompile(notWordRune), regexp.MustCompile("["+spaceRunes+"]")
	for r := range rune(0x32000) {
		if notWord.MatchString(string(r)) == IsWordRune(r) || space.MatchString(string(r)) != unicode.IsSpace(r) {
			t.Fatalf("they differ on %U", r)
		}
	}
}
