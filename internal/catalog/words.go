package catalog

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// The expressions in this file are stored in the tables' indexes and keys, and a query can only use
// those if it repeats them to the letter. ClickHouse does not recognise an index inside indexHint
// if its expression holds a constant, so those that are asked that way have none.

// IsError is the first part of the tuned sort key. Errors are few, and most of what is searched
// for in an incident, so keeping them together lets those searches read a hundredth of the table.
const IsError = "multiSearchAny(level, ['error', 'fatal'])"

// WordsColumn holds what ClickHouse cannot find in the message alone: the text of the other default
// search fields, and the words of any text that is not ASCII. For most lines it is empty.
const WordsColumn = "_words"

// searchText splits at ASCII separators into exactly the folded words of the default search fields,
// and some longer tokens that are no word and that no search asks for.
const searchText = "upper(concat(message, " + WordsColumn + "))"

// AppendMessageWords appends to a value of WordsColumn the words that ClickHouse's tokenizer,
// which takes every byte beyond ASCII for a letter, would miss in text.
func AppendMessageWords(out []byte, text string) []byte {
	if isASCII(text) {
		return out
	}
	separates := func(r rune) bool { return r < utf8.RuneSelf && !syntax.IsWordRune(r) }
	for token := range strings.FieldsFuncSeq(text, separates) {
		if isASCII(token) {
			continue
		}
		for start, end := range syntax.Words(token) {
			out = syntax.AppendFolded(append(out, ' '), token[start:end])
		}
	}
	return out
}

// isASCII has no branch for each byte, which makes it several times faster than counting runes.
func isASCII(text string) bool {
	var bits byte
	for ; len(text) >= 8; text = text[8:] {
		bits |= text[0] | text[1] | text[2] | text[3] | text[4] | text[5] | text[6] | text[7]
	}
	for i := range len(text) {
		bits |= text[i]
	}
	return bits < utf8.RuneSelf
}

// AppendCauseWords appends the text of a default search field other than the message to a value of WordsColumn.
func AppendCauseWords(out []byte, text string) []byte {
	return AppendMessageWords(append(append(out, ' '), text...), text)
}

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
	// The rest are on one column. They know the words of ASCII values, and have NotASCII for any other.
	ColumnBloom
	ColumnTokenBF
	ColumnNgramBF
	ColumnText
)

// NotASCII is the token that stands for a value whose words a column's index does not know.
// It is in lower case, which no folded word is.
const NotASCII = "false"

// SearchIndexes are the indexes that cover every Source with InSearchText, all together.
func SearchIndexes() []WordIndex {
	// A run of digits is replaced, not removed, so that order66 does not become the word ORDER.
	return []WordIndex{{LetterPostings, "replaceRegexpAll(" + searchText + ", '[0-9]+', '0 0')"}, {DigitBloom, "tokens(" + searchText + ")"}}
}

// wordBloom is the index that a promoted column gets if it holds ids rather than labels.
func (c Column) wordBloom() (WordIndex, bool) {
	return WordIndex{ColumnBloom, "tokens(" + columnText(c.Name) + ")"}, c.Promoted && c.Type == models.StringColumn && !c.inSearchText()
}

func (c Column) inSearchText() bool {
	return (c.Type == models.StringColumn || c.Type == models.LabelColumn) && syntax.IsDefaultSearchField(c.Field)
}

// ownWordIndex is the index on column that an owner's choice stands for, if that is one for words.
func ownWordIndex(column string, choice models.IndexType) (WordIndex, bool) {
	kind, ok := map[models.IndexType]WordIndexKind{
		models.TokenBFIndex: ColumnTokenBF, models.NgramBFIndex: ColumnNgramBF, models.TextIndex: ColumnText,
	}[choice]
	return WordIndex{kind, columnText(column)}, ok
}

func columnText(column string) string {
	text := "assumeNotNull(" + column + ")"
	ascii := fmt.Sprintf("length(%[1]s) = lengthUTF8(%[1]s)", text)
	return fmt.Sprintf("if(%[1]s, upper(%s), toString(toBool(%[1]s)))", ascii, text)
}

func (i WordIndex) definition() string {
	return i.SQL + " TYPE " + map[WordIndexKind]string{
		LetterPostings: "text(tokenizer = splitByNonAlpha, posting_list_codec = 'bitpacking')",
		DigitBloom:     "bloom_filter(0.005) GRANULARITY 1",
		ColumnBloom:    "bloom_filter(0.001) GRANULARITY 1",
		ColumnTokenBF:  "tokenbf_v1(32768, 3, 0) GRANULARITY 1",
		ColumnNgramBF:  "ngrambf_v1(3, 32768, 3, 0) GRANULARITY 1",
		ColumnText:     "text(tokenizer = splitByNonAlpha)",
	}[i.Kind]
}
