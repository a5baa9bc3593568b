package syntax

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/fault"
)

func mustParse(t require.TestingT, text string) Node {
	node, err := Parse(text)
	require.NoError(t, err, text)
	return node
}

func named(name string) Field { return Field{Scope: Named, Name: name} }

func bare(parts ...string) Value { return Value{Parts: parts} }

func phrase(text string) Value { return Value{Parts: []string{text}, Quoted: true} }

func word(parts ...string) Term { return Term{Value: bare(parts...)} }

func trees() map[string]Node {
	return map[string]Node{
		``:                    All{},
		" \t\n":               All{},
		`*`:                   All{},
		`*:*`:                 All{},
		`timeout`:             word("timeout"),
		`*a**b`:               word("", "a", "b"),
		`a\*b\ c`:             word("a*b c"),
		`12:30:45`:            word("12:30:45"),
		`--verbose`:           word("--verbose"),
		`https://a.example/x`: word("https://a.example/x"),
		`std::vector`:         word("std::vector"),
		`~/.ssh`:              word("~/.ssh"),
		`!important`:          word("!important"),
		`+0800`:               word("+0800"),
		`[main]`:              word("[main]"),
		`a&&b`:                word("a&&b"),
		`nothing`:             word("nothing"),
		`it's`:                word("it's"),
		`a - b`:               And{word("a"), word("-"), word("b")},
		`"a*b \"c\" \\ \d"`:   Term{Value: phrase(`a*b "c" \ \d`)},
		`a b OR NOT c d`:      Or{And{word("a"), word("b")}, And{Not{word("c")}, word("d")}},
		`(a || b) && -c`:      And{Or{word("a"), word("b")}, Not{word("c")}},
		`a (b c)`:             And{word("a"), word("b"), word("c")},
		`a ~"\d"`:             And{word("a"), Term{Op: Regexp, Value: phrase(`\d`)}},
		`path:orders`:         Term{Field: named("path"), Value: bare("orders")},
		`url:https://a/x?y=1`: Term{Field: named("url"), Value: bare("https://a/x?y=1")},
		`ip:::1`:              Term{Field: named("ip"), Value: bare("::1")},
		`thread:[main]`:       Term{Field: named("thread"), Value: bare("[main]")},
		`state:OR`:            Term{Field: named("state"), Value: bare("OR")},
		`not:x`:               Term{Field: named("not"), Value: bare("x")},
		`delta:-5`:            Term{Field: named("delta"), Value: bare("-5")},
		`城市:北京`:               Term{Field: named("城市"), Value: bare("北京")},
		`*:abc`:               Term{Field: Field{Scope: Anywhere}, Value: bare("abc")},
		`host=web-*`:          Term{Field: named("host"), Op: Equals, Value: bare("web-", "")},
		`host!=a`:             Not{Term{Field: named("host"), Op: Equals, Value: bare("a")}},
		`user=""`:             Term{Field: named("user"), Op: Equals, Value: phrase("")},
		`user:*`:              Term{Field: named("user"), Op: Exists},
		`path~"^/v[12]"`:      Term{Field: named("path"), Op: Regexp, Value: phrase("^/v[12]")},
		`num.code=2`:          Term{Field: Field{Named, "code", Num}, Op: Equals, Value: bare("2")},
		`str."a b":c`:         Term{Field: Field{Named, "a b", Str}, Value: bare("c")},
		`"msg":a`:             Term{Field: named("msg"), Value: bare("a")},
		`"str.a.keyword":b`:   Term{Field: named("str.a.keyword"), Value: bare("b")},
		`"_exists_":a`:        Term{Field: named("_exists_"), Value: bare("a")},
		`n>=5`:                Term{Field: named("n"), Op: Range, Low: &Bound{Text: "5", Inclusive: true}},
		`v<"1.2"`:             Term{Field: named("v"), Op: Range, High: &Bound{Text: "1.2", Quoted: true}},
		`n:{1 TO 5]`:          Term{Field: named("n"), Op: Range, Low: &Bound{Text: "1"}, High: &Bound{Text: "5", Inclusive: true}},
	}
}

func TestParseBuildsTheTree(t *testing.T) {
	for text, want := range trees() {
		assert.Equal(t, want, mustParse(t, text), text)
	}
}

func spellings() map[string]string {
	return map[string]string{
		`a and b Or not c`:                `a b OR NOT c`,
		`NOT NOT a`:                       `a`,
		`not(a)and"b"`:                    `NOT a "b"`,
		`"a"&&"b"||(c)`:                   `"a" "b" OR c`,
		`-(a b)`:                          `NOT (a b)`,
		`-level:info`:                     `NOT level:info`,
		`+level:error !(a OR b) !"c d"`:   `level:error NOT (a OR b) NOT "c d"`,
		`level : "error" and status >= 5`: `level:"error" status>=5`,
		`msg:a @timestamp>2027-01-04`:     `message:a timestamp>2027-01-04`,
		`msg.keyword:"a b"`:               `message="a b"`,
		`host==a host:=b`:                 `host=a host=b`,
		`p=~"a" p:~"b" p ~ "c" p~^d\.`:    `p~"a" p~"b" p~"c" p~"^d\."`,
		`p!~"a"`:                          `NOT p~"a"`,
		`p~("a" or "b")`:                  `p~"a" OR p~"b"`,
		`user=* user:** user:[* TO *]`:    `user:* user:* user:*`,
		`user!=*`:                         `NOT user:*`,
		`user:""`:                         `user=""`,
		`_exists_:user.keyword`:           `user:*`,
		`_exists_:(msg OR "a b")`:         `message:* OR "a b":*`,
		`status:>=500 status: < 600`:      `status>=500 status<600`,
		`n:[ 1 to * ]`:                    `n>=1`,
		`t:["a b" TO "c]"}`:               `t:["a b" TO "c]"}`,
		`level:(error or warn) a`:         `(level:error OR level:warn) a`,
		`host=(a or b*)`:                  `host=a OR host=b*`,
		`host.keyword:(a or (b c))`:       `host=a OR host=b host=c`,
		`status!=(200 or 404)`:            `NOT (status=200 OR status=404)`,
		`tags:(NOT a -b)`:                 `NOT tags:a NOT tags:b`,
		`n:(>1 <5 OR [7 TO 9] OR -5)`:     `n>1 n<5 OR n:[7 TO 9] OR n:-5`,
		`url:(http://a OR db:5432)`:       `url:http://a OR url:db:5432`,
		`\not a\:b \-c`:                   `\not a\:b \-c`,
		`"C:\\Temp\\"`:                    `"C:\Temp\\"`,
	}
}

func TestOtherSpellingsPrintPlainly(t *testing.T) {
	for text, want := range spellings() {
		assert.Equal(t, want, Print(mustParse(t, text)), text)
	}
}

func TestMalformedQueriesGiveThePositionAndCause(t *testing.T) {
	for _, tc := range []struct {
		text     string
		position int
		cause    string
	}{
		{`"unclosed`, 1, "quote is never closed"},
		{`连接 a:"b`, 6, "quote is never closed"},
		{`(a OR b`, 1, "never closed"},
		{`a (`, 3, "never closed"},
		{`a)`, 2, "closes nothing"},
		{`)`, 1, "closes nothing"},
		{`()`, 1, "parentheses are empty"},
		{`a:( )`, 3, "parentheses are empty"},
		{`a AND`, 3, "AND needs a term after"},
		{`a or and b`, 3, "or needs a term after"},
		{`(a ||)`, 4, "|| needs a term after"},
		{`OR a`, 1, "OR needs a term before"},
		{`NOT`, 1, "NOT needs a term after"},
		{`status>=`, 8, "status>= needs a value"},
		{`status:>=`, 9, ">= needs a value"},
		{`level:`, 6, "level: needs a value"},
		{`level: OR a`, 6, "level: needs a value"},
		{`(level:)`, 7, "level: needs a value"},
		{`~"("`, 2, "missing closing )"},
		{`a~"(?=b)"`, 3, "RE2"},
		{`a~b(c|d)`, 3, "needs quotes"},
		{`a~(c|d)e`, 3, "needs quotes"},
		{`""`, 1, "quotes are empty"},
		{`"a"b`, 4, "b follows the end"},
		{`"a b"*`, 6, "* follows the end"},
		{`a\`, 2, "backslash"},
		{`n>5*`, 3, "wildcard"},
		{`n>*`, 3, "cannot compare"},
		{`n>(1 or 2)`, 3, "single value"},
		{`n:[1 5]`, 6, "needs TO"},
		{`n:[1 TO ]`, 9, "single value"},
		{`n:[1 TO 5`, 3, "not closed"},
		{`n:[1 TO 5]x`, 11, "x follows the end"},
		{`_exists_:5`, 10, "name of a field"},
		{"é\xff", 2, "UTF-8"},
		{strings.Repeat("a", maxBytes+1), maxBytes + 1, "64 KiB"},
		{strings.Repeat("(", maxNesting+1) + "a", maxNesting + 1, "64 deep"},
		{strings.Repeat("a ", maxTerms+1), 2*maxTerms + 1, "1000 terms"},
		{`~"` + strings.Repeat("a{1000}", 70) + `"`, 2, "repeat too much"},
	} {
		_, err := Parse(tc.text)
		require.Error(t, err, excerpt(tc.text))
		problem := fault.From(err)
		assert.Equal(t, fault.Invalid, problem.Code)
		assert.Equal(t, "q", problem.Field)
		assert.Equal(t, tc.position, problem.Position, excerpt(tc.text))
		assert.Contains(t, problem.Message, fmt.Sprintf("position %d ", tc.position))
		assert.Contains(t, problem.Message, tc.cause)
	}
}

func TestQueriesAtTheLimitsAreRead(t *testing.T) {
	assert.Equal(t, word(strings.Repeat("a", maxBytes)), mustParse(t, strings.Repeat("a", maxBytes)))
	assert.Equal(t, word("a"), mustParse(t, strings.Repeat("(", maxNesting)+"a"+strings.Repeat(")", maxNesting)))
	assert.Len(t, mustParse(t, strings.Repeat("(a) ", maxTerms)), maxTerms)
	assert.Equal(t, word("a"), mustParse(t, strings.Repeat("NOT ", 10_000)+"a"))
}

func TestTermsComeInOrderAndCanStop(t *testing.T) {
	tree := mustParse(t, `a (b OR NOT c) *`)
	assert.Equal(t, []Term{word("a"), word("b"), word("c")}, slices.Collect(Terms(tree)))
	for term := range Terms(tree) {
		assert.Equal(t, word("a"), term)
		break
	}
}

func checkRoundTrip(t require.TestingT, text string) {
	tree, err := Parse(text)
	if err != nil {
		problem := fault.From(err)
		require.Equal(t, fault.Invalid, problem.Code)
		require.GreaterOrEqual(t, problem.Position, 1)
		require.LessOrEqual(t, problem.Position, utf8.RuneCountInString(text)+1)
		return
	}
	if printed := Print(tree); len(printed) <= maxBytes { // spreading a group repeats its field's name
		require.Equal(t, tree, mustParse(t, printed), "%q printed as %q", text, printed)
	}
	var joined strings.Builder
	for _, part := range NewHighlighter(tree).Split("message", text) {
		joined.WriteString(part.Text)
	}
	require.Equal(t, text, joined.String())
}

func FuzzParse(f *testing.F) {
	for text := range trees() {
		f.Add(text)
	}
	for text := range spellings() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkRoundTrip(t, text) })
}

// Random bytes seldom form operators, so this strings together the pieces that mean something.
func TestPrintedQueriesParseToTheSameTree(t *testing.T) {
	pieces := strings.Split(`a,b,5,é,连, , , ,(,),",",\,\,*,:,:,=,!,~,<,>,-,+,[,],{,}, TO ,or,NOT,&&,||,//,str.,.keyword,msg,_exists_`, ",")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		checkRoundTrip(t, randomText(random, pieces, 10))
	}
}

func randomText(random *rand.Rand, pieces []string, most int) string {
	var text strings.Builder
	for range 1 + random.IntN(most) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}
