// Package esql parses Elasticsearch's piped query language into commands and their expressions. It gives them no meaning.
package esql

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const maxBytes, maxTokens = 64 << 10, 4000

// The Ops of an Expr that are no operator or function.
const (
	Name   = "\x00name"
	Text   = "\x00text"
	Number = "\x00number"
)

// Expr is a leaf with a Value, or an operator or function, in lower case, with its Args.
type Expr struct {
	Op, Value string
	Args      []Expr
}

// Item is one of a command's list, such as errors = COUNT(*) WHERE level == "error", or errors DESC.
type Item struct {
	// Name is the one given, or else the expression's text.
	Name string
	Expr
	Where      *Expr
	Descending bool
}

// Command is one step of a query. FROM has its index as the Name of its one item, and RENAME has each old name as an Expr.
type Command struct {
	Verb      string
	Items, By []Item
}

type token struct {
	text  string
	start int
}

type parser struct {
	source string
	tokens []token
	at     int
	err    error
}

// Parse reads a whole query.
func Parse(text string) (commands []Command, err error) {
	if len(text) > maxBytes {
		return nil, errors.New("it is too long")
	}
	p := &parser{source: text}
	name := "(?:`(?:[^`]|``)*`|[\\pL_@?][\\pL\\d_@?]*)"
	pattern := `(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:[^"\\]|\\.)*"|\d+(?:\.\d+)?(?:[eE]-?\d+)?|` + name + `(?:\.(?:` + name + `|\d+))*|[=!<>]=|::|\S`
	for _, span := range regexp.MustCompile(pattern).FindAllStringIndex(text, -1) {
		if word := text[span[0]:span[1]]; !strings.HasPrefix(word, "//") && !strings.HasPrefix(word, "/*") {
			p.tokens = append(p.tokens, token{word, span[0]})
		}
	}
	if len(p.tokens) > maxTokens {
		return nil, errors.New("it is too long")
	}
	for more := true; more && p.err == nil; more = p.take("|") != "" {
		commands = append(commands, p.command())
	}
	if p.peek() != "" {
		p.fail()
	}
	return commands, p.err
}

func (p *parser) peek() string {
	if p.at >= len(p.tokens) || p.err != nil {
		return ""
	}
	return p.tokens[p.at].text
}

func (p *parser) next() string {
	word := p.peek()
	if word == "" {
		p.fail()
		return ""
	}
	p.at++
	return word
}

// take reads the next token if it is one of some, in any case, and returns it in lower case.
func (p *parser) take(words ...string) string {
	if word := strings.ToLower(p.peek()); slices.Contains(words, word) {
		p.at++
		return word
	}
	return ""
}

func (p *parser) expect(word string) {
	if p.take(word) == "" {
		p.fail()
	}
}

func (p *parser) fail() {
	if word := p.peek(); word != "" {
		p.err = fmt.Errorf("%.40q is not understood there", word)
	} else if p.err == nil {
		p.err = errors.New("it ends too early")
	}
}

// since is the text from a token up to the present one.
func (p *parser) since(first int) string {
	if p.at <= first {
		return ""
	}
	last := p.tokens[p.at-1]
	return p.source[p.tokens[first].start : last.start+len(last.text)]
}

func (p *parser) command() Command {
	c := Command{Verb: strings.ToLower(p.next())}
	switch start := p.at; c.Verb {
	case "from":
		for p.peek() != "" && p.peek() != "|" && !strings.EqualFold(p.peek(), "metadata") {
			p.at++
		}
		c.Items = []Item{{Name: strings.Trim(p.since(start), `"`)}}
		if p.take("metadata") != "" {
			p.items()
		}
	case "stats":
		if !strings.EqualFold(p.peek(), "by") {
			c.Items = p.items()
		}
		if p.take("by") != "" {
			c.By = p.items()
		}
	case "where", "eval", "keep", "drop", "rename", "sort", "limit":
		c.Items = p.items()
	default:
		if p.err == nil {
			p.err = fmt.Errorf("it uses the command %.20s", strings.ToUpper(c.Verb))
		}
	}
	return c
}

func (p *parser) items() (items []Item) {
	for more := true; more; more = p.take(",") != "" {
		start := p.at
		item := Item{Expr: p.binary(0)}
		if item.Name = p.since(start); item.Op == Name {
			item.Name = item.Value
		}
		if p.take("=") != "" {
			item.Expr = p.binary(0)
		} else if p.take("as") != "" {
			item.Name = p.operand().Value
		}
		if p.take("where") != "" {
			item.Where = new(p.binary(0))
		}
		if item.Descending = p.take("asc", "desc") == "desc"; p.take("nulls") != "" {
			p.next()
		}
		items = append(items, item)
	}
	return items
}

func unquote(word string) string {
	if inner, triple := strings.CutPrefix(word, `"""`); triple {
		return strings.TrimSuffix(inner, `"""`)
	}
	if text, err := strconv.Unquote(word); err == nil {
		return text
	}
	return word[1 : len(word)-1]
}
