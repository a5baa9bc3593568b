package usersql

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/AfterShip/clickhouse-sql-parser/parser"
	"github.com/dustin/go-humanize"

	"github.com/logbay/logbay/internal/fault"
)

const tooDeep = "The statement is nested more than %d deep. Name some of its parts with WITH."

func parse(text string) (s source, tree *parser.SelectQuery, err error) {
	switch {
	case len(text) > MaxBytes:
		return s, nil, fault.InField("sql", "The statement is over %s long.", humanize.IBytes(MaxBytes))
	case !utf8.ValidString(text):
		return s, nil, fault.InField("sql", "The statement is not UTF-8 text.")
	}
	s = newSource(text)
	if err := s.check(); err != nil {
		return s, nil, err
	}
	defer func() {
		if recover() != nil { // the parser trips over some unfinished statements
			tree, err = nil, s.unreadable(len(s.respelt))
		}
	}()
	statements, err := parser.NewParser(s.respelt).ParseStmts()
	if failure, ok := errors.AsType[*parser.ParseError](err); ok {
		return s, nil, s.unreadable(int(failure.Pos))
	} else if err != nil || len(statements) != 1 {
		return s, nil, s.unreadable(0)
	}
	return s, statements[0].(*parser.SelectQuery), nil
}

// check refuses what the tokens alone show, so that the parser only ever meets one SELECT of a bounded depth.
func (s source) check() error {
	switch first := s.tokens.at(0); {
	case first.text == "":
		return fault.InField("sql", "Write a statement, such as: SELECT level, count() FROM my_table GROUP BY level")
	case !first.is("SELECT") && !first.is("WITH") && !first.is("("):
		return s.mistake(0, "Only SELECT can be run, and this statement starts with %.40q.", first.text)
	}
	depth := 0
	for i, token := range s.tokens {
		var problem string
		switch next := s.tokens.at(i + 1); {
		case token.is("(") || token.is("["):
			if depth++; depth > maxDepth {
				problem = fmt.Sprintf(tooDeep, maxDepth)
			}
		case token.is(")") || token.is("]"):
			depth--
		case token.is(";") && next.text != "" && !next.is(";"):
			problem = "Only one statement can be run at a time. Remove what follows the semicolon."
		case token.is("INTO") && next.is("OUTFILE"):
			problem = "INTO OUTFILE is not allowed. Export the answer instead."
		case token.is("SETTINGS") && s.tokens.at(i+2).is("=") && next.text != "" && isWordRune(rune(next.text[0])):
			problem = noSettings
		case token.isString() || token.isQuotedName():
			if _, closed := quotedLength(token.text); !closed {
				problem = "This quote is never closed."
			}
		}
		if problem != "" {
			return s.mistake(s.starts[i], "%s", problem)
		}
	}
	return nil
}

const noSettings = "SETTINGS is not allowed: the limits of a query are set by an administrator."

// unreadable explains why the parser stopped at an offset.
func (s source) unreadable(offset int) error {
	at := s.tokenAt(offset)
	problem := fmt.Sprintf("The statement cannot be read at %.40q.", s.tokens.at(at).text)
	if at == len(s.tokens) {
		problem = "The statement ends too soon."
	}
	return s.mistake(offset, "%s", strings.TrimSpace(problem+" "+s.tokens.cure(at)))
}

// cure knows the forms that the parser lacks. It may stop a few tokens past the one at fault.
func (all tokens) cure(at int) string {
	near := func(words ...string) bool {
		return slices.ContainsFunc(all[max(0, at-2):min(at+1, len(all))], func(t token) bool { return slices.ContainsFunc(words, t.is) })
	}
	switch this := all.at(at); {
	case all.at(at - 1).is("UNION"):
		return "Write UNION ALL or UNION DISTINCT."
	case near("NULLS"):
		return "NULLS FIRST is not supported. Write ORDER BY x IS NULL DESC, x."
	case near("QUALIFY"):
		return "QUALIFY is not supported. Put the window function in a subquery, and filter that with WHERE."
	case near("FILTER"):
		return "FILTER is not supported. Add If to the function, as in countIf(level = 'error')."
	case near("RECURSIVE"):
		return "WITH RECURSIVE is not supported."
	case this.is("-"), this.is("@"), this.text != "" && this.text[0] >= utf8.RuneSelf:
		return "A name with characters other than letters, digits, _ and . needs backticks, as in `my-table`."
	case this.is(":"):
		return "The search language goes inside search(), as in WHERE search('level:error')."
	}
	return ""
}
