package syntax

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/record"
)

// caretIn reads text in which ‸ is the caret.
func caretIn(t *testing.T, marked string) (string, Caret) {
	before, after, _ := strings.Cut(marked, "‸")
	caret, err := CaretAt(before+after, len(before))
	require.NoError(t, err)
	return before + after, caret
}

// carets has what is wanted, «what would be replaced», and what was typed of it.
func carets() map[string]string {
	return map[string]string{
		`‸`:                      `term «» `,
		`lev‸`:                   `term «lev» lev`,
		`a -lev‸x b`:             `term «levx» lev`,
		`-‸`:                     `term «» `,
		`a or‸`:                  `term «or» or`,
		`(a OR ‸`:                `term «» `,
		`"user n‸`:               `term «"user n» user n`,
		`str.co‸`:                `term «str.co» co`,
		`le‸vel:error`:           `name «level» le`,
		`level‸ = error`:         `name «level» level`,
		`_exists_:us‸`:           `name «us» us`,
		`level:‸`:                `value of level «» `,
		`level: ‸`:               `value of level «» `,
		`level:‸ timeout`:        `value of level «» `,
		`level:‸error`:           `value of level «error» `,
		`state: or‸`:             `value of state «or» or`,
		`(host=W‸eb) x`:          `value of host «Web» W`,
		`status:>=5‸`:            `value of status «5» 5`,
		`msg:连‸`:                 `value of message «连» 连`,
		`host.keyword:a\ b‸`:     `value of host «a\ b» a b`,
		`"a b":"Mac \"O‸S" x`:    `value of a b «"Mac \"OS"» Mac "O`,
		`agent:"Mac‸ host="web"`: `value of agent «"Mac» Mac`,
		`level:(‸`:               `value of level «» `,
		`level:(warn OR (e‸))`:   `value of level «e» e`,
		`level:(warn) h‸`:        `term «h» h`,
		`status>‸=5`:             `nothing`,
		`path~"^/a‸`:             `nothing`,
		`~"a‸`:                   `nothing`,
		`status:[500 TO ‸`:       `nothing`,
		`host=web-*‸`:            `nothing`,
		`*:a‸`:                   `nothing`,
		`"a b"‸`:                 `nothing`,
		`(a)‸`:                   `nothing`,
		`a N‸OT b`:               `term «NOT» N`,
	}
}

func TestWhatIsAtTheCaret(t *testing.T) {
	for marked, want := range carets() {
		text, caret := caretIn(t, marked)
		got := [...]string{"nothing", "term", "name", "value of " + caret.Field.Name}[caret.Wants]
		if caret.Wants != WantsNothing {
			got += fmt.Sprintf(" «%s» %s", text[caret.Start:caret.End], caret.Typed)
		}
		assert.Equal(t, want, got, marked)
	}
}

func TestValuesAreNarrowedByWhatMustHoldWithThem(t *testing.T) {
	for marked, want := range map[string]string{
		`a host:‸ b`:               `a b`,
		`a OR b host:w‸`:           `b`,
		`a (b OR c -host="w‸`:      `a c`,
		`a host:(x OR ‸`:           `a`,
		`a status>=‸ b`:            `a b`,
		`a host:‸ b AND`:           `a`,
		`a AND AND host:‸`:         `*`,
		`NOT (a host:‸) level:bad`: `a level:bad`,
	} {
		_, caret := caretIn(t, marked)
		assert.Equal(t, want, Print(caret.Rest), marked)
	}
}

func TestASpeltValueReadsBackAsItself(t *testing.T) {
	for _, marked := range []string{`f:‸`, `f: ‸`, `f="‸`, `f:(‸)`, `f=x‸y`} {
		for _, value := range []string{"web-1", "or", "Not", "a b", `say "hi"\`, "*", "", "[1 TO 2]", ">5", "-x", "//x", "~x", "(", "200", "é连"} {
			text, caret := caretIn(t, marked)
			spelt, ok := caret.SpellValue(record.Text(value))
			require.True(t, ok)
			term := mustParse(t, text[:caret.Start]+spelt+text[caret.End:]).(Term)
			assert.Equal(t, []string{"f", value}, append([]string{term.Field.Name}, term.Value.Parts...), marked)
		}
	}
	_, caret := caretIn(t, `f>=‸`)
	spelt, _ := caret.SpellValue(record.Text("200"))
	assert.Equal(t, "200", spelt, "quotes would make it compare as text")
	_, ok := caret.SpellValue(record.Text("two\nlines"))
	assert.False(t, ok)
}

func checkCarets(t require.TestingT, text string) {
	if !utf8.ValidString(text) || len(text) > 200 {
		return
	}
	require.Equal(t, text, Skim(text).Quoting(func(Mention) bool { return false }))
	require.GreaterOrEqual(t, len(Skim(text).Quoting(func(Mention) bool { return true })), len(text))
	for at := range text + " " {
		caret, err := CaretAt(text, at)
		require.NoError(t, err)
		require.True(t, 0 <= caret.Start && caret.Start <= at && at <= caret.End && caret.End <= len(text), "%q at %d: %+v", text, at, caret)
		require.True(t, utf8.ValidString(text[caret.Start:caret.End]) && caret.OperatorStart <= at, "%q at %d: %+v", text, at, caret)
		mustParse(t, Print(caret.Rest))
	}
}

func FuzzCaret(f *testing.F) {
	for marked := range carets() {
		f.Add(strings.ReplaceAll(marked, "‸", ""))
	}
	f.Fuzz(func(t *testing.T, text string) { checkCarets(t, text) })
}

func TestAnyTextHasACaretEverywhere(t *testing.T) {
	pieces := strings.Split(`a,b,5,é, , ,(,),",",\,*,:,:,=,!,~,<,>,-,+,[,], TO ,or,NOT,&&,str.,_exists_`, ",")
	random := rand.New(rand.NewPCG(3, 4))
	for range 10_000 {
		checkCarets(t, randomText(random, pieces, 10))
	}
}
