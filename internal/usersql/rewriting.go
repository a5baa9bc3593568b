package usersql

import (
	"strconv"

	"github.com/AfterShip/clickhouse-sql-parser/parser"
)

// rewriting is the state of one walk over a tree. Its methods return SQL, which is of no use once err is set.
type rewriting struct {
	Options
	Statement
	functions functions

	scope      *scope
	depth      int
	references []*reference
	// aliases are the names that AS has given to expressions, anywhere.
	aliases map[string]bool
	// arguments are the names that are mentioned inCall, which is within a call of any but an aggregate function.
	arguments map[string]bool
	inCall    bool
	gaps      []func() string
	volatile  bool
	err       error
}

func (q *Query) walk(options Options) *rewriting {
	r := &rewriting{Options: options, functions: q.functions, Statement: Statement{source: q.source, mentions: map[string]int{}}, aliases: map[string]bool{}}
	r.arguments = map[string]bool{}
	r.SQL, _ = r.query(q.tree, true)
	return r
}

// anyTable stands in on the first walk, which finds the mistakes and the names of the tables.
type anyTable struct{}

func (anyTable) Columns() []string           { return nil }
func (anyTable) Has(string) bool             { return false }
func (anyTable) HoldsLines() bool            { return true }
func (anyTable) Select(Part) (string, error) { return "", nil }

const gapMark = "\x00"

// later leaves a gap for SQL that depends on parts of the statement that are yet to be seen.
func (r *rewriting) later(fill func() string) string {
	r.gaps = append(r.gaps, fill)
	return gapMark + strconv.Itoa(len(r.gaps)-1) + gapMark
}

func (r *rewriting) refuse(at parser.Expr, format string, args ...any) string {
	if r.err == nil {
		r.err = r.source.mistake(int(at.Pos()), format, args...)
	}
	return ""
}

// descend counts a level of nesting, and reports whether to go on. The caller defers ascend.
func (r *rewriting) descend(node parser.Expr) bool {
	if r.depth++; r.depth > maxDepth {
		r.refuse(node, tooDeep, maxDepth)
	}
	return r.err == nil
}

func (r *rewriting) ascend() { r.depth-- }
