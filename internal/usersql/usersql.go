// Package usersql turns a user's SELECT into one that is safe to send.
//
// The text is parsed to a tree, and only nodes that this package knows are printed, so none of the text reaches ClickHouse
// as it was typed. Functions and types come from allow-lists. Every table is replaced by the SELECT that its Table gives.
// Every name is printed with a mark, so the user can neither read nor redefine any name in that SELECT.
//
// What a Table lets its reader see is left to query.
package usersql

import (
	"strconv"
	"strings"
	"time"

	"github.com/AfterShip/clickhouse-sql-parser/parser"

	"github.com/logbay/logbay/internal/syntax"
)

// Limits of one statement.
const (
	MaxBytes      = 256 << 10
	maxDepth      = 200
	maxReferences = 64
	maxStarWidth  = 1000
)

// Table is what a name in FROM stands for.
type Table interface {
	// Columns are what * stands for.
	Columns() []string
	// Has reports whether a name gives a column, be it one of Columns or not.
	Has(name string) bool
	// HoldsLines is true of a log table. Of any other, the Part is always all its Columns, with no searches and no times.
	HoldsLines() bool
	// Select gives the SQL for a part of the table, with each column named by Name.
	Select(part Part) (string, error)
}

// Part is as much of a table as one mention of it needs.
type Part struct {
	Columns []string
	// Arguments are the names that are given to functions, other than aggregate ones.
	Arguments map[string]bool
	// Tests are further columns, each true of the lines that match a search.
	Tests []Test
	// Filter must hold for every line.
	Filter syntax.Node
	// The statement keeps no line outside Times, so those need not be read.
	Times Times
}

// Test is a search, as a column.
type Test struct {
	Column string
	Filter syntax.Node
}

// Options are what a statement is rewritten against.
type Options struct {
	// Table gives each of the query's Tables.
	Table func(name string) Table
	// Now is the value of now().
	Now time.Time
	// Limit, if set, is given to a statement that has none of its own.
	Limit int
}

// Parser reads statements. It is safe for concurrent use.
type Parser struct{ functions functions }

// NewParser returns a Parser.
func NewParser() *Parser { return &Parser{newFunctions()} }

// Query is a user's SELECT, found to be made only of what is allowed.
type Query struct {
	// Tables are the names that it reads, each once.
	Tables []string
	// Volatile says that the same lines may give another answer next time.
	Volatile bool

	source    source
	tree      *parser.SelectQuery
	functions functions
	// places has the offset at which each table is first named.
	places map[string]int
}

// Parse refuses, with the reason, any text that is not one SELECT made of what is allowed.
func (p *Parser) Parse(text string) (*Query, error) {
	source, tree, err := parse(text)
	if err != nil {
		return nil, err
	}
	q := &Query{source: source, tree: tree, functions: p.functions, places: map[string]int{}}
	r := q.walk(Options{Table: func(string) Table { return anyTable{} }})
	for _, ref := range r.references {
		if _, named := q.places[ref.name]; !named {
			q.Tables, q.places[ref.name] = append(q.Tables, ref.name), int(ref.node.Pos())
		}
	}
	q.Volatile = r.volatile
	return q, r.err
}

// Statement is a Query as ClickHouse is to run it.
type Statement struct {
	SQL string

	source source
	// mentions has the offset at which each name is first used.
	mentions map[string]int
}

// Rewrite prints the query against its tables.
func (q *Query) Rewrite(options Options) (Statement, error) {
	r := q.walk(options)
	if r.Limit > 0 && q.tree.InnerQuery == nil && q.tree.Limit == nil && q.tree.Top == nil && nextInSet(q.tree).query == nil {
		r.SQL += " LIMIT " + strconv.Itoa(r.Limit)
	}
	// The gaps are the odd pieces. No literal or name is printed with a zero byte.
	pieces := strings.Split(r.SQL, gapMark)
	for i := 1; i < len(pieces) && r.err == nil; i += 2 {
		number, _ := strconv.Atoi(pieces[i])
		pieces[i] = r.gaps[number]()
	}
	if r.err != nil {
		return Statement{}, r.err
	}
	r.SQL = strings.Join(pieces, "")
	return r.Statement, nil
}
