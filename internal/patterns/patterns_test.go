package patterns_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/patterns"
	"github.com/logbay/logbay/internal/syntax"
)

func each(format string, values ...string) (messages []string) {
	for _, value := range values {
		messages = append(messages, fmt.Sprintf(format, value))
	}
	return messages
}

func TestMessagesAreGroupedIntoTemplates(t *testing.T) {
	for name, tc := range map[string]struct{ messages, want []string }{
		"numbers, ids and addresses": {
			[]string{"job 12 sent to 10.0.0.1:80 (try=1)", "job a9f3 sent to db.example.com:5432 (try=20)"},
			[]string{"job <*> sent to <*> (try=<*>)"},
		},
		"paths and URLs": {
			[]string{"read /etc/hosts from https://a.example/x?y=z", `read C:\Users\ann from https://b.example/`},
			[]string{"read <*> from https:<*>"},
		},
		"dates":                   {each("last seen %s, closing", "Mon Jan  4 10:00:00 2027", "Tue Feb 16 09:30:01 2027"), []string{"last seen <*> <*> <*> <*> <*>, closing"}},
		"units":                   {each("freed %s of cache", "12 KB", "3.5 MB"), []string{"freed <*> <*> of cache"}},
		"a unit that stays":       {each("flush took %s ms", "1", "20"), []string{"flush took <*> ms"}},
		"lists of any length":     {each("replicas are on %s now", "n1", "n1, n2", "n1, n2, n3"), []string{"replicas are on <*> now"}},
		"many words in one place": {each("rebuilt index %s in 3 ms", "books", "films", "songs", "games"), []string{"rebuilt index <*> in <*> ms"}},
		"two users":               {each("locked user %s for 5 min", "ann", "bob"), []string{"locked user <*> for <*> min"}},
		"a name among numbers":    {each("route chosen via=%s now", "eth0", "loopback"), []string{"route chosen via=<*> now"}},
		"several names at once": {
			each("denied %s", "role=ops verb=get", "role=dev verb=put", "role=qa verb=list", "role=web verb=watch"),
			[]string{"denied role=<*> verb=<*>"},
		},
		"two words are two events": {each("cache %s for key 7", "hit", "miss"), []string{"cache hit for key <*>", "cache miss for key <*>"}},
		"outcomes stay apart": {
			each("job 7 %s today", "started", "failed", "paused", "resumed"),
			each("job <*> %s today", "failed", "paused", "resumed", "started"),
		},
		"only the first line": {[]string{"boom in 1\n\tat a.B", "\n boom in 2\r\n\tat c.D\n\tat e.F", "boom in 3"}, []string{"boom in <*>"}},
		"Chinese":             {[]string{"用户123登录失败，重试2次", "用户77登录失败，重试5次", "用户9登录成功"}, []string{"用户<*>登录失败，重试<*>次", "用户<*>登录成功"}},
		"no message":          {[]string{"", " \n", "-"}, []string{"", "-"}},
		"a long line":         {each(strings.Repeat("la ", 100)+"%s", "end", "fin"), []string{strings.Repeat("la ", 60) + "…"}},
	} {
		t.Run(name, func(t *testing.T) {
			set, numbers := patterns.Find(tc.messages)
			var got []string
			for _, number := range numbers {
				got = append(got, set.Text(number))
			}
			slices.Sort(got)
			assert.Equal(t, tc.want, slices.Compact(got))
			requireExactQueries(t, tc.messages, nil)
		})
	}
}

func TestAQueryExcludesOnlyWhatItOverlaps(t *testing.T) {
	set, numbers := patterns.Find([]string{"lease for 12 expired", "lease for nobody expired", "lease for 12 renewed"})
	printed := func(message int, withWords bool) string {
		query, _ := set.Query(numbers[message], withWords)
		return syntax.Print(query)
	}
	assert.Equal(t, `message~"^lease for \S+ expired$" NOT message~"^lease for nobody expired$"`, printed(0, false))
	assert.Equal(t, `message:renewed message:lease message:for message~"^lease for \S+ renewed$"`, printed(2, true))
	assert.Equal(t, numbers[0], set.Match("lease for anybody expired"))
	assert.Equal(t, patterns.None, set.Match("lease for 12 lost"))
}

func TestAPatternThatOverlapsTooManyHasNoQuery(t *testing.T) {
	messages := []string{"got 1 here", "got 1 2 3 here"}
	for i := range 600 {
		name := string([]rune{'a' + rune(i%26), 'a' + rune(i/26)})
		messages = append(messages, fmt.Sprintf("got x%s y%[1]s z%[1]s here", name))
	}
	set, numbers := patterns.Find(messages)
	_, ok := set.Query(numbers[0], false)
	assert.False(t, ok)
}

// FuzzFind takes messages separated by §. Those after ¶ are only matched, as the lines beyond a sample are.
func FuzzFind(f *testing.F) {
	for _, seed := range []string{
		"a 1§a b§a  2\t§ a 3\nb¶a c§a 1 2", "x=1,y=(2)§x=a,y=()§x=,y=(b c)¶x=,y=(", `"q" 1§"r s" 2§[*]§\§§ ¶§"`,
		"连接1超时§连接 a 超时§é\x00\u00a0ß 1:2:x¶连接2超时", "1§1 2§/a/b§fe80::1§a.b:80 up§c:d up¶9 up",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip("stored text is valid")
		}
		messages, others, _ := strings.Cut(text, "¶")
		requireExactQueries(t, strings.Split(messages, "§"), strings.Split(others, "§"))
	})
}

// requireExactQueries checks that each message is found by its own pattern's query alone, and each other by at most one.
func requireExactQueries(t *testing.T, messages, others []string) {
	t.Helper()
	set, numbers := patterns.Find(messages)
	queries := map[int]syntax.Node{}
	for _, number := range numbers {
		query, ok := set.Query(number, true)
		require.True(t, ok)
		var err error
		queries[number], err = syntax.Parse(syntax.Print(query))
		require.NoError(t, err)
	}
	for i, message := range slices.Concat(messages, others) {
		want := set.Match(message)
		if i < len(messages) {
			require.Equal(t, numbers[i], want, "%q", message)
		}
		for number, query := range queries {
			require.Equal(t, number == want, finds(query, message), "%s on %q", syntax.Print(query), message)
		}
	}
}

func finds(query syntax.Node, message string) bool {
	switch query := query.(type) {
	case syntax.And:
		return !slices.ContainsFunc(query, func(part syntax.Node) bool { return !finds(part, message) })
	case syntax.Not:
		return !finds(query.Node, message)
	}
	term := query.(syntax.Term)
	expression := term.Value.Parts[0]
	if term.Op == syntax.Has {
		expression = term.Value.WordPattern()
	}
	return message != "" && regexp.MustCompile(expression).MatchString(message)
}
