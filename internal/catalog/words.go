package catalog

import (
	"fmt"
	"strings"

	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// The expressions in this file are stored in the tables' indexes and keys.
// A query can only use those if it repeats them to the letter.

// IsError is the first part of the tuned sort key. Errors are few, and most of what is searched
// for in an incident, so keeping them together lets those searches read a hundredth of the table.
const IsError = "multiSearchAny(level, ['error', 'fatal'])"

// Fold returns SQL for a text in upper case, with everything that ends a word turned into ASCII
// separators. ClickHouse's splitByNonAlpha tokenizer then finds exactly the words of the word rule.
func Fold(text string) string {
	// Upper-casing these would make ASCII letters, and so an ASCII word that the line does not have.
	guarded := fmt.Sprintf("replaceRegexpAll(%s, '[ßẞıﬀ-ﬆ]', 'Ð')", text)
	separators := logdb.Quote(`([` + syntax.SpacelessScripts + `])|[^\x00-\x7F\pL\pM\pN]`)
	return fmt.Sprintf(`if(length(%[1]s) = lengthUTF8(%[1]s), upper(%[1]s), upperUTF8(lowerUTF8(replaceRegexpAll(%s, %s, ' \\1 '))))`,
		text, guarded, separators)
}

// Tokens returns SQL for the array of a text's folded words.
func Tokens(text string) string { return "tokens(" + Fold(text) + ")" }

// WordIndex is a skip index that can narrow a search for words.
type WordIndex struct {
	Kind WordIndexKind
	// SQL is the indexed expression.
	SQL string
}

// WordIndexKind says which words a WordIndex knows, and how to ask for them.
type WordIndexKind uint8

// The kinds of word index.
const (
	// LetterPostings knows the very lines that hold a word without digits, or a run of letters.
	// Numbers and ids would make it several times larger, and slow to merge.
	LetterPostings WordIndexKind = iota
	// DigitBloom knows roughly where the words are that LetterPostings leaves out.
	DigitBloom
	// WordBloom knows roughly where any word is.
	WordBloom
	// The indexes that an owner can ask for.
	OwnTokenBF
	OwnNgramBF
	OwnText
)

// searchText is the message and the default search fields as one text.
func (g *Generation) searchText() string {
	parts := []string{record.Message, "arrayStringConcat(mapValues(" + causeMap + "), ' ')"}
	for _, column := range g.Columns {
		if column.inSearchText() {
			parts = append(parts, "ifNull("+column.Name+", '')")
		}
	}
	return "concat(" + strings.Join(parts, ", ' ', ") + ")"
}

func (c Column) inSearchText() bool {
	return (c.Type == models.StringColumn || c.Type == models.LabelColumn) && syntax.IsDefaultSearchField(c.Field)
}

// SearchIndexes are the indexes that cover every Source with InSearchText, all together.
func (g *Generation) SearchIndexes() []WordIndex {
	text := g.searchText()
	// A run of digits is replaced, not removed, so that order66 does not become the word ORDER.
	return []WordIndex{{LetterPostings, "replaceRegexpAll(" + Fold(text) + ", '[0-9]+', '0 0')"}, {DigitBloom, Tokens(text)}}
}

// wordBloom is the index that a promoted column gets if it holds ids rather than labels.
func (c Column) wordBloom() (WordIndex, bool) {
	return WordIndex{WordBloom, Tokens(plainText(c.Name))}, c.Promoted && c.Type == models.StringColumn
}

// ownWordIndex is the index on column that an owner's choice stands for, if that is one for words.
func ownWordIndex(column string, choice models.IndexType) (WordIndex, bool) {
	kind, ok := map[models.IndexType]WordIndexKind{
		models.TokenBFIndex: OwnTokenBF, models.NgramBFIndex: OwnNgramBF, models.TextIndex: OwnText,
	}[choice]
	return WordIndex{kind, Fold(plainText(column))}, ok
}

func plainText(column string) string { return "CAST(ifNull(" + column + ", ''), 'String')" }

func (i WordIndex) definition() string {
	return i.SQL + " TYPE " + map[WordIndexKind]string{
		LetterPostings: "text(tokenizer = splitByNonAlpha, posting_list_codec = 'bitpacking')",
		DigitBloom:     "bloom_filter(0.005) GRANULARITY 1",
		WordBloom:      "bloom_filter(0.001) GRANULARITY 1",
		OwnTokenBF:     "tokenbf_v1(32768, 3, 0) GRANULARITY 1",
		OwnNgramBF:     "ngrambf_v1(3, 32768, 3, 0) GRANULARITY 1",
		OwnText:        "text(tokenizer = splitByNonAlpha)",
	}[i.Kind]
}
